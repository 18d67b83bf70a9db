"""Undo and redo for the sheets, their reading and the choices."""

from pages.ui.controls import button
from pages.ui.server import workspace
from reliability_core.project.history import Redone, Setup, Track, Undone


def undo_buttons() -> None:
    history = workspace().current.history
    if history.can_undo(Track.SETUP):
        what = _difference(*history.setups[-2:])
        button("Undo", _walk, Undone, f"Took back {what}.", icon=":material/undo:", help=f"Take back {what}.")
    if history.can_redo(Track.SETUP):
        what = _difference(history.setups[-1], history.undone_setups[-1])
        button("Redo", _walk, Redone, f"Repeated {what}.", icon=":material/redo:", help=f"Repeat {what}.")


def _walk(step: type[Undone | Redone], notice: str) -> None:
    work = workspace()
    work.current.walk_setup(work.seen, step)
    work.notice = notice


def _difference(before: Setup, after: Setup) -> str:
    if before.study.sheets != after.study.sheets:
        return "a change of sheets"
    if before.study != after.study:
        return "a correction"
    return "a change to the earlier round" if before.earlier != after.earlier else "a choice for the analysis"
