"""A user's studies, and a study's decisions, in words and tables."""

import numpy as np
import pandas as pd

from reliability_core.data.wording import counted, listing
from reliability_core.meeting.units import describe_units
from reliability_core.output.views.common import without_unnamed_item
from reliability_core.project.analysis import Analysis
from reliability_core.project.shelf import Entry


def study_title(entry: Entry, hides_names: bool = False) -> str:
    """Files are often named after their coders."""
    if entry.name:
        return entry.name
    if entry.damage:
        return "A damaged save"
    return "Unnamed study" if hides_names or entry.hides_names or not entry.files else listing(entry.files, 2)


def study_description(entry: Entry, hides_names: bool) -> str:
    when = f"Last changed on {entry.changed_at:%d %B %Y at %H:%M}."
    if entry.damage:
        return f"{when} {entry.damage}"
    is_counted = hides_names or entry.hides_names or not entry.files
    files = counted(len(entry.files), "file") if is_counted else listing(entry.files, 4)
    return f"{files}, with {counted(entry.n_decided, 'decision')}. {when}"


def decisions_frame(analysis: Analysis) -> pd.DataFrame:
    """Each unit with a decision or a note, with its text and the coders' labels."""
    standing = [each for each in analysis.project.standing.values() if each.today.label or each.decision.note]
    rows = pd.DataFrame([today for _, today in standing], columns=["item", "unit", "label", "status"])
    units = analysis.everything.units
    ids = [decision.id if today.unit < 0 else units[today.unit] for decision, today in standing]
    table = pd.DataFrame({"id": ids, "item": rows["item"]})
    present = rows[rows.unit >= 0]
    described = describe_units(analysis.everything, present).set_axis(present.index)
    table = table.join(described.drop(columns=["id", "item"]))
    table["decision"] = rows.label
    table["note"] = [decision.note for decision, _ in standing]
    times = [decision.made_at if today.label else None for decision, today in standing]
    table["decided_at"] = [time.isoformat() if time else "" for time in times]
    table["status"] = np.where(rows.label.isna(), "undecided", rows.status)
    return without_unnamed_item(table)
