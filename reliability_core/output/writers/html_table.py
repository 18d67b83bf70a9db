"""A table as HTML, for the dashboard, the notebook and the report."""

from collections.abc import Iterable
from html import escape

from reliability_core.output.document import Table


def html_table(table: Table) -> str:
    cells = table.cells()
    classes = [' class="number"' if is_number else "" for is_number in table.is_numeric()]
    header = "".join(f'<th scope="col"{kind}>{escape(name)}</th>' for name, kind in zip(cells, classes, strict=True))
    if table.is_matrix:  # the first column names the row, and has no shade
        attributes = [[""] + [_shaded(fill, is_dark) for fill, is_dark in row] for row in table.shades()]
    else:
        attributes = [classes] * len(cells)
    body = "".join(_row(texts, own) for texts, own in zip(cells.to_numpy(), attributes, strict=True))
    note = f'<p class="note"><i>Note.</i> {escape(table.note)}</p>' if table.note else ""
    return (
        f'<table aria-label="{escape(table.title)}"><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>{note}'
    )


def _row(texts: Iterable[str], attributes: list[str]) -> str:
    cells = "".join(f"<td{own}>{escape(text)}</td>" for text, own in zip(texts, attributes, strict=True))
    return f"<tr>{cells}</tr>"


def _shaded(fill: str, is_dark: bool) -> str:
    colour = "#fff" if is_dark else "#000"
    return f' class="number" style="background:#{fill};color:{colour}"'
