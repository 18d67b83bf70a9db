"""Reports and tables as Markdown."""

import re

from reliability_core.data.wording import printable
from reliability_core.output.document import Block, Code, Figure, Heading, Paragraph, Table, printed_blocks


def _escaped(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|$~&@#]", r"\\\g<0>", " ".join(printable(text).split()))
    return text.replace("://", "\\://").replace("www.", "www\\.")  # or they would become links


def markdown_table(table: Table, number: str = "") -> str:
    cells = table.cells()
    rules = ["---:" if is_numeric else "---" for is_numeric in table.is_numeric()]
    rows = [[_escaped(name) for name in cells.columns], rules]
    rows += [[_escaped(cell) for cell in row] for row in cells.itertuples(index=False)]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    note = f"\n\n*Note.* {_escaped(table.note)}" if table.note else ""
    prefix = f"**{number}.** " if number else ""
    return f"{prefix}*{_escaped(table.title)}*\n\n{grid}{note}\n"


def markdown(title: str, blocks: list[Block]) -> str:
    parts = [f"# {title}"]
    for block, number in printed_blocks([block for block in blocks if not isinstance(block, Figure)]):
        if isinstance(block, Heading):
            parts.append(f"## {block.text}")
        elif isinstance(block, Paragraph):
            parts.append(_escaped(block.text))
        elif isinstance(block, Code):
            parts.append("\n".join(f"    {line}".rstrip() for line in block.text.splitlines()))
        elif isinstance(block, Table):
            parts.append(markdown_table(block, number).rstrip())
    return "\n\n".join(parts) + "\n"
