"""The command's flags for reading sheets, and the way back from options to flags."""

import argparse
import csv
import json
import shlex
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from reliability_core.data.wording import names_as_text, names_in


class AddUp(argparse.Action):
    """A flag that is given again adds to its list or its pairs. An empty value starts afresh."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, _added(getattr(namespace, self.dest), values))


def _added(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _added(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list) and new:
        return [*old, *(each for each in new if each not in old)]
    return new


def _pairs(text: str) -> dict[str, str]:
    pairs = [name.rpartition("=") for name in names_in(text)]
    if not all(old and new for old, _, new in pairs):
        raise argparse.ArgumentTypeError("write it as old=new, with commas between pairs")
    return {old: new for old, _, new in pairs}


def _filter(text: str) -> dict[str, list[str]]:
    column, is_equation, values = text.partition("=")
    if not column or not is_equation:
        raise argparse.ArgumentTypeError("write it as column=value,value")
    return {column: next(csv.reader([values], skipinitialspace=True), None) or [""]}


def _one(text: str) -> list[str]:
    return [text] if text else []


def _skipped(text: str) -> dict[str, Any]:
    return {text: {"skip": True}}


def _reading(text: str) -> dict[str, Any]:
    if not text.lstrip().startswith("{"):
        return {"reading": text}
    try:
        return json.loads(text)
    except ValueError:
        raise argparse.ArgumentTypeError("it must be a file, or a JSON object") from None


class Flag(NamedTuple):
    name: str
    parse: Callable[[str], Any]
    metavar: str
    help: str


LAYOUT_NAMES = (
    "wide, long, sheets, coder_item, item_coder, nameless, transposed, blocks, pairs, counts, crosstab, applied, "
    "passages"
)
# By the option of ``read_ratings`` that each one sets.
FLAGS = {
    "worksheet": Flag("--worksheet", _one, "NAME", "read only this worksheet of a workbook"),
    "tables": Flag("--skip", _skipped, "SHEET", "leave out a file, or “file [worksheet]”"),
    "encoding": Flag("--encoding", str, "NAME", "such as utf-8 or cp1252"),
    "delimiter": Flag("--delimiter", str, "MARK", "one character, or tab"),
    "records": Flag("--records", str, "FIELD", "the list in each JSON record whose entries are the rows"),
    "header_row": Flag("--header-row", int, "N", "counted from 1; 0 if there is none"),
    "first_row": Flag("--first-row", int, "N", "the first row of data"),
    "last_row": Flag("--last-row", int, "N", "the last row of data"),
    "where": Flag("--where", _filter, "COLUMN=A,B", "only the rows with one of these values"),
    "fill_down": Flag("--fill-down", names_in, "A,B", "columns in which an empty cell repeats the one above"),
    "layout": Flag("--layout", str, "NAME", LAYOUT_NAMES),
    "id_col": Flag("--id", names_in, "A,B", "the id column or columns"),
    "coder_col": Flag("--coder-col", str, "NAME", "the column that names the coder"),
    "item_col": Flag("--item-col", str, "NAME", "the column that names the item"),
    "occasion_col": Flag("--occasion-col", str, "NAME", "the column that names the session, week or round"),
    "label_col": Flag("--label-col", str, "NAME", "the column that holds the label"),
    "columns": Flag("--columns", names_in, "A,B", "all the columns that hold ratings"),
    "roles": Flag(
        "--role", _pairs, "COLUMN=ROLE", "id, coder, item, occasion, rating, reference, probability or context"
    ),
    "coder_of": Flag("--coder-of", _pairs, "COLUMN=CODER", "whose ratings a column holds"),
    "item_of": Flag("--item-of", _pairs, "COLUMN=ITEM", "the item that a column rates"),
    "unit_of": Flag("--unit-of", _pairs, "COLUMN=UNIT", "the unit that a column rates"),
    "occasion_of": Flag("--occasion-of", _pairs, "COLUMN=OCCASION", "the occasion of a column's ratings"),
    "order_by": Flag("--order-by", str, "COLUMN", "the times that say which repeated row is the last"),
    "duplicates": Flag("--duplicates", str, "WHICH", "first or last: which row of a repeated id counts"),
    "split": Flag("--split", _one, "MARK", "what separates several labels in a cell; '' for nothing"),
    "blanks": Flag("--blanks", str, "MEANING", "no or missing: what an empty cell means among ticks and lists"),
    "missing": Flag("--missing", names_in, "A,B", "further texts that mean not coded"),
    "merge": Flag("--merge", _pairs, "OLD=NEW", "merge or rename labels"),
    "decimal": Flag("--decimal", str, "MARK", "the decimal mark; the other one then marks thousands"),
    "rename": Flag("--rename", _pairs, "OLD=NEW", "rename coders"),
    "kinds": Flag("--kind", _pairs, "CODER=KIND", "human, model or reference"),
    "cut": Flag("--cut", str, "UNITS", "sentences or paragraphs: cut marked passages into such units"),
    "level": Flag("--level", str, "LEVEL", "nominal, ordinal, interval or ratio"),
    "levels": Flag("--levels", _pairs, "ITEM=LEVEL", "the level of single items"),
    "labels": Flag("--labels", names_in, "A,B,C", "all labels, from lowest to highest"),
}


def flag_of(keyword: str) -> str:
    return FLAGS[keyword].name if keyword in FLAGS else f"--{keyword}"


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="coding sheets, or one .intercoder project")
    add = parser.add_argument_group("reading the sheets (worked out or asked, unless given)").add_argument
    for option, flag in FLAGS.items():
        add(flag.name, dest=option, type=flag.parse, action=AddUp, metavar=flag.metavar, help=flag.help)
    add("--by-position", action="store_true", default=None, help="match the rows of sheets without ids by their order")
    add("--all-documents", action="store_true", default=None, help="of marked passages: everyone read every document")
    add("--codebook", metavar="FILE", help="a sheet with the columns item, label and definition")
    add(
        "--reading",
        type=_reading,
        action=AddUp,
        metavar="FILE|JSON",
        help="a saved reading, or options of read_ratings",
    )
    add("--save-reading", metavar="FILE", help="save how the sheets were read, for --reading")
    parser.add_argument("--items", type=names_in, action=AddUp, metavar="A,B", help="only these items")


def flags_for(options: Mapping[str, Any]) -> str:
    """For a POSIX shell. What no plain flag can say goes into --reading."""
    arguments, rest = [], {}
    for option, value in options.items():
        if option == "by_position":
            arguments.append("--by-position")
        elif option == "humans":
            arguments += ["--humans", names_as_text(value)]
        elif option in FLAGS and value is not None and (texts := _texts(FLAGS[option], value)):
            name = FLAGS[option].name
            for text in texts:
                arguments += [f"{name}={text}"] if text.startswith("-") else [name, text]
        else:
            rest[option] = value
    if rest:
        arguments += ["--reading", json.dumps(rest, ensure_ascii=False)]
    return shlex.join(arguments)


def _texts(flag: Flag, value: Any) -> list[str]:
    """What to write after the flag, once or several times, if that gives the value back."""
    if isinstance(value, Mapping) and flag.parse is _filter:
        texts = [f"{column}={_row(values)}" for column, values in value.items()]
    elif isinstance(value, Mapping):
        texts = list(value) if flag.parse is _skipped else [_row([f"{key}={each}" for key, each in value.items()])]
    elif isinstance(value, list):
        texts = (value or [""]) if flag.parse is _one else [_row(value)]
    else:
        texts = [str(value)]
    parsed = None
    for text in texts:
        parsed = _added(parsed, flag.parse(text))
    return texts if parsed == value else []


def _row(cells: list[str]) -> str:
    return names_as_text(cells) if any(cells) else ""
