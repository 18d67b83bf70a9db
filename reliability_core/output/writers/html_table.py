"""A table as HTML, for the dashboard, the notebook and the report."""

from html import escape

from reliability_core.output.document import Table


def html_table(table: Table) -> str:
    cells = table.cells()
    kinds = [' class="number"' if is_number else "" for is_number in table.is_numeric()]
    header = "".join(f'<th scope="col"{kind}>{escape(name)}</th>' for name, kind in zip(cells, kinds, strict=True))
    looks = [kinds] * len(cells)
    if table.is_matrix:
        looks = [["", *(_shaded(*shade) for shade in row)] for row in table.shades()]
    rows = (
        "".join(f"<td{look}>{escape(cell)}</td>" for cell, look in zip(row, own, strict=True))
        for row, own in zip(cells.to_numpy(), looks, strict=True)
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    note = f'<p class="note"><i>Note.</i> {escape(table.note)}</p>' if table.note else ""
    return (
        f'<table aria-label="{escape(table.title)}"><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>{note}'
    )


def _shaded(fill: str, is_dark: bool) -> str:
    return f' class="number" style="background:#{fill};color:{"#fff" if is_dark else "#000"}"'
