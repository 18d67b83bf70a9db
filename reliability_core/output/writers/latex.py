"""Reports and tables as LaTeX. The tables need the packages booktabs, longtable, array and xcolor (with "table")."""

import re
import textwrap

import pandas as pd

from reliability_core.data.wording import printable
from reliability_core.output.document import Block, Code, Heading, Paragraph, Table, printed_blocks

SPECIAL = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    **{mark: "{" + mark + "}" for mark in "[]*"},  # after a line break these would be read as options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "−": "$-$",
}
PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[a4paper,margin=2.2cm]{geometry}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}
%s\else\usepackage{fontspec}\fi
\usepackage[table]{xcolor}
\usepackage{array,booktabs,longtable}
\setlength{\parindent}{0pt}\setlength{\parskip}{6pt}\setlength{\LTcapwidth}{\linewidth}\sloppy
\begin{document}
"""
LINE_CHARACTERS = 100
WIDEST_TEXT_COLUMN = 66  # characters
LEAST_ROOM_FOR_TEXT = 20  # characters
COLUMN_GAP = 2  # characters
LONGEST_UNBROKEN_WORD = 16
HEADER_WIDTH = 12  # characters on a line, above numbers
MOST_ROWS_KEPT_TOGETHER = 19
BEYOND_LATIN = re.compile("[^\x00-\xff“”‘’–—…€šŠžŽčČćĆłŁœŒőűřěğşıİńśźżąę]")


def _escaped(text: str) -> str:
    one_line = " ".join(printable(text).split())
    escaped = "".join(SPECIAL.get(mark, mark) for mark in one_line)
    return escaped.replace("--", "-{}-")  # two hyphens would become a dash


def _breakable(text: str) -> str:
    """Long words, such as checksums, may break anywhere."""
    words = [textwrap.wrap(word, LONGEST_UNBROKEN_WORD) for word in text.split()]
    return " ".join(r"\allowbreak{}".join(map(_escaped, pieces)) for pieces in words)


def _column_types(cells: pd.DataFrame, numeric: list[bool]) -> str:
    """Numbers get the room that they need; text shares the rest of the line, and wraps."""
    widths = []
    for (name, texts), is_number in zip(cells.items(), numeric, strict=True):
        width = max(map(len, [*name.split(), *texts, " "]))
        widths.append(width if is_number else min(width, WIDEST_TEXT_COLUMN))
    columns = list(zip(widths, numeric, strict=True))
    for_numbers = sum(width + COLUMN_GAP for width, is_number in columns if is_number)
    for_text = sum(width + COLUMN_GAP for width, is_number in columns if not is_number)
    room = max(LINE_CHARACTERS - for_numbers, LEAST_ROOM_FOR_TEXT)
    squeeze = min(1, room / max(for_text, 1))
    types = []
    for width, is_number in columns:
        share = (width + 1) * squeeze / LINE_CHARACTERS
        types.append("r" if is_number else rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}")
    return "".join(types)


def _column_title(name: str, is_number: bool) -> str:
    if not is_number:
        return _breakable(name)
    lines = map(_escaped, textwrap.wrap(name, HEADER_WIDTH))
    return r"\shortstack[r]{" + r"\\".join(lines) + "}"


def _shaded(cell: str, fill: str, is_dark: bool) -> str:
    colour = "white" if is_dark else "black"
    return rf"\cellcolor[HTML]{{{fill}}}\textcolor{{{colour}}}{{{cell}}}"


def latex_table(table: Table) -> str:
    cells = table.cells()
    numeric = table.is_numeric()
    rows = [
        [_escaped(cell) if is_number else _breakable(cell) for cell, is_number in zip(row, numeric, strict=True)]
        for row in cells.itertuples(index=False)
    ]
    if table.is_matrix:
        for row, shades in zip(rows, table.shades(), strict=True):
            row[1:] = [_shaded(cell, fill, is_dark) for cell, (fill, is_dark) in zip(row[1:], shades, strict=True)]
    titles = [_column_title(name, is_number) for name, is_number in zip(cells.columns, numeric, strict=True)]
    head = "\\toprule\n" + " & ".join(titles) + " \\\\\n\\midrule"
    row_end = r" \\*" if len(rows) <= MOST_ROWS_KEPT_TOGETHER else r" \\"
    note = rf"\vspace{{-8pt}}\textit{{Note.}} {_escaped(table.note)}\par" if table.note else ""
    lines = [
        r"{\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\begin{{longtable}}{{{_column_types(cells, numeric)}}}",
        rf"\caption{{{_escaped(table.title)}}}\\",
        head,
        r"\endfirsthead",
        head,
        r"\endhead",
        *(" & ".join(row) + row_end for row in rows),
        r"\bottomrule",
        r"\end{longtable}",
        note + "}",
    ]
    return "\n".join(lines) + "\n"


def _code(text: str) -> str:
    lines = []
    for line in text.splitlines():
        indent = "~" * (len(line) - len(line.lstrip()))
        lines.append(r"\mbox{}" + indent + _escaped(line).replace("'", r"\textquotesingle{}"))
    return r"{\footnotesize\ttfamily\raggedright " + "\\\\\n".join(lines) + r"\par}"


def _stand_ins(body: str) -> str:
    """pdfLaTeX has no glyphs beyond Latin, and would stop; XeLaTeX and LuaLaTeX take the text as it is."""
    code_points = [f"{ord(mark):04X}" for mark in sorted(set(BEYOND_LATIN.findall(body)))]
    return "".join(rf"\DeclareUnicodeCharacter{{{point}}}{{(U+{point})}}" + "\n" for point in code_points)


def latex(title: str, blocks: list[Block]) -> str:
    """The whole report, apart from its figures."""
    parts = [rf"{{\LARGE\bfseries {title}\par}}"]
    for block, _ in printed_blocks(blocks):  # LaTeX numbers the tables itself
        if isinstance(block, Heading):
            parts.append(rf"\section*{{{block.text}}}")
        elif isinstance(block, Paragraph):
            indent = r"\hangindent=2em " if block.is_reference else ""
            parts.append(indent + _escaped(block.text))
        elif isinstance(block, Code):
            parts.append(_code(block.text))
        elif isinstance(block, Table):
            parts.append(latex_table(block))
    body = "\n\n".join(parts)
    return PREAMBLE % _stand_ins(body) + body + "\n\\end{document}\n"
