"""Reports and tables as LaTeX. The tables need the packages booktabs, longtable, array and xcolor (with "table")."""

import re
import textwrap

from reliability_core.data.wording import printable
from reliability_core.output.document import Block, Code, Figure, Heading, Paragraph, Table, numbered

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


def _escaped(text: str) -> str:
    return "".join(SPECIAL.get(mark, mark) for mark in " ".join(printable(text).split())).replace("--", "-{}-")


def _breakable(text: str) -> str:
    """Long words, such as checksums, may break anywhere."""
    return " ".join(r"\allowbreak{}".join(map(_escaped, textwrap.wrap(word, 16))) for word in text.split())


def latex_table(table: Table) -> str:
    cells, numeric = table.cells(), table.is_numeric()
    widths = [
        max(*map(len, name.split() or [""]), *map(len, cells.iloc[:, index]), 1)
        for index, name in enumerate(cells.columns)
    ]
    fixed = sum(width + 2 for width, is_number in zip(widths, numeric, strict=True) if is_number)
    wanted = sum(min(width, 66) + 2 for width, is_number in zip(widths, numeric, strict=True) if not is_number)
    squeeze = min(1, max(LINE_CHARACTERS - fixed, 20) / max(wanted, 1))
    kinds = [
        "r"
        if is_number
        else rf">{{\raggedright\arraybackslash}}p{{{(min(width, 66) + 1) * squeeze / LINE_CHARACTERS:.2f}\linewidth}}"
        for width, is_number in zip(widths, numeric, strict=True)
    ]
    rows = [
        [(_escaped if is_number else _breakable)(cell) for cell, is_number in zip(row, numeric, strict=True)]
        for row in cells.itertuples(index=False)
    ]
    for row, shades in zip(rows, table.shades() if table.is_matrix else [], strict=False):
        row[1:] = [
            rf"\cellcolor[HTML]{{{fill}}}\textcolor{{{'white' if dark else 'black'}}}{{{cell}}}"
            for cell, (fill, dark) in zip(row[1:], shades, strict=True)
        ]
    titles = [
        r"\shortstack[r]{" + r"\\".join(map(_escaped, textwrap.wrap(name, 12))) + "}" if is_number else _breakable(name)
        for name, is_number in zip(cells.columns, numeric, strict=True)
    ]
    head = "\\toprule\n" + " & ".join(titles) + " \\\\\n\\midrule"
    lines = [
        r"{\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\begin{{longtable}}{{{''.join(kinds)}}}",
        rf"\caption{{{_escaped(table.title)}}}\\",
        *[head, r"\endfirsthead", head, r"\endhead"],
        *(" & ".join(row) + (r" \\*" if len(rows) < 20 else r" \\") for row in rows),
        r"\bottomrule",
        r"\end{longtable}",
        (rf"\vspace{{-8pt}}\textit{{Note.}} {_escaped(table.note)}\par" if table.note else "") + "}",
    ]
    return "\n".join(lines) + "\n"


def latex(title: str, blocks: list[Block]) -> str:
    parts = [rf"{{\LARGE\bfseries {title}\par}}"]
    for block, _ in numbered([block for block in blocks if not isinstance(block, Figure)]):
        if isinstance(block, Heading):
            parts.append(rf"\section*{{{block.text}}}")
        elif isinstance(block, Paragraph):
            parts.append(r"\hangindent=2em " * block.is_reference + _escaped(block.text))
        elif isinstance(block, Code):
            lines = (
                r"\mbox{}" + "~" * (len(line) - len(line.lstrip())) + _escaped(line).replace("'", r"\textquotesingle{}")
                for line in block.text.splitlines()
            )
            parts.append(r"{\footnotesize\ttfamily\raggedright " + "\\\\\n".join(lines) + r"\par}")
        elif isinstance(block, Table):
            parts.append(latex_table(block))
    body = "\n\n".join(parts)
    # pdfLaTeX has no glyphs beyond Latin, and would stop; XeLaTeX and LuaLaTeX take the text as it is.
    foreign = sorted(set(re.findall("[^\x00-\xff“”‘’–—…€šŠžŽčČćĆłŁœŒőűřěğşıİńśźżąę]", body)))
    stand_ins = "".join(
        rf"\DeclareUnicodeCharacter{{{ord(mark):04X}}}{{(U+{ord(mark):04X})}}" + "\n" for mark in foreign
    )
    return PREAMBLE % stand_ins + body + "\n\\end{document}\n"
