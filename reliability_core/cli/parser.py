"""The ``intercoder`` command: its options. The work is in ``commands``."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

from reliability_core.about import __version__
from reliability_core.cli.flags import AddUp, add_reading_flags
from reliability_core.data.errors import InputError
from reliability_core.data.wording import names_in

FURTHER_TABLES = ("occasions", "within-coders", "measurement-error", "limits", "screening", "conflicts", "tree")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}. See “{self.prog} --help”.")


def _add_intervals(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("intervals").add_argument
    add("--interval", help="bayes (default), percentile, bca, analytic or wald")
    add("--conf-level", type=float, metavar="P", help="default 0.95")
    add("--bootstrap", type=int, metavar="N", help="draws, default 1000; 0 leaves out intervals")
    add("--seed", type=int, help="default 0")
    add("--group", metavar="COLUMN", help="resample whole groups of this column")


def _add_collapse(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", help="majority (default), unanimous, soft, median (default for measurements), mean or dawid_skene"
    )
    parser.add_argument("--target", metavar="LABEL", help="the label whose share a soft reference gives")


def _add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model against humans").add_argument
    add(
        "--model",
        dest="models",
        type=names_in,
        action=AddUp,
        metavar="A,B",
        help="the coders to score; default: those named like models",
    )
    add("--reference", metavar="CODER|FILE", help="a coder or a reference sheet, in place of the collapsed humans")
    add("--margin", type=float, help="the largest gap in alpha that still matches, default 0.1")
    add("--epsilon", type=float, help="for the alternative annotator test, default 0.2")
    add(
        "--blanks-wrong",
        action=argparse.BooleanOptionalAction,
        help="count the model's blanks as wrong everywhere, or nowhere",
    )
    add(
        "--random-sample",
        action="store_true",
        default=None,
        help="the humans' units were drawn at random from the corpus",
    )


def _add_scoring(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("scorecard").add_argument
    add("--against", help="reference (default, if there is one), others or decisions")
    add("--pass-mark", type=float, metavar="P", help="the least that passes, from 0 to 1")
    add("--pass-on", metavar="FIGURE", help="exact (default), within_tolerance or kappa")


def _add_scorecard(parser: argparse.ArgumentParser) -> None:
    _add_intervals(parser)
    parser.add_argument("--reference", metavar="CODER|FILE", help="the gold coding; default: the one named like it")
    parser.add_argument("--pages", metavar="FOLDER", help="also write each coder's own page, to a folder or a .zip")
    _add_output(parser, ("overall", "occasions"))


def _add_output(parser: argparse.ArgumentParser, tables: Sequence[str]) -> None:
    parser.add_argument("--table", choices=tables, default=tables[0], help=f"what to print, default {tables[0]}")
    parser.add_argument("--format", choices=("table", "csv", "json"), help="default: table, or the suffix of -o")
    parser.add_argument("-o", "--output", metavar="FILE", help="write a .csv, .json, .xlsx or .txt file")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="intercoder", description="Agreement among coders and models. Alone, it opens the dashboard.")
    parser.add_argument("--version", action="version", version=f"Intercoder {__version__}")
    commands = parser.add_subparsers(dest="command")
    dashboard = commands.add_parser("dashboard", help="open the dashboard")
    for each in (parser, dashboard):
        each.add_argument("--port", type=int, help="default: the first free one from 8501")
        each.add_argument("--no-browser", action="store_true")

    agreement = commands.add_parser("agreement", help="agreement among coders")
    reference = commands.add_parser("reference", help="collapse coders into a reference sheet")
    validate = commands.add_parser("validate", help="score a model against humans")
    report = commands.add_parser("report", help="write a report for a paper")
    scorecard = commands.add_parser("scorecard", help="each coder against a gold coding, decisions or the others")
    spans = commands.add_parser("spans", help="agreement on passages that each coder marked")
    for each in (agreement, reference, validate, report, scorecard, spans):
        add_reading_flags(each)
        flags = ["--humans", "--coders"] if each in (validate, report) else ["--coders"]
        each.add_argument(*flags, dest="coders", type=names_in, action=AddUp, metavar="A,B", help="only these coders")
        each.add_argument("--hide-names", action="store_true", default=None, help="show letters for the humans' names")
    for each in (agreement, validate, report):
        _add_intervals(each)
        each.add_argument("--weight", help="unweighted, linear or squared")
        each.add_argument(
            "--logarithms", action="store_true", default=None, help="compare measurements by their logarithms"
        )
    for each in (agreement, report, scorecard):
        each.add_argument("--tolerance", type=float, metavar="N", help="scores this close count as agreeing")
    for each in (agreement, report):
        each.add_argument("--icc", metavar="FORM", help="icc_2_1 (default), icc_2_k, icc_1_1 or icc_1_k")
    for each in (report, scorecard):
        _add_scoring(each)
    _add_scorecard(scorecard)
    for each in (report, spans):
        each.add_argument("--overlap", type=float, metavar="P", help="that two passages need to match, default 0.5")
    _add_intervals(spans)
    _add_output(spans, ("metrics", "disagreements", "confusion"))
    for each in (reference, validate, report):
        _add_collapse(each)
    for each in (validate, report):
        _add_model(each)
    agreement.add_argument(
        "--metrics", type=names_in, action=AddUp, metavar="A,B", help="such as cohen_kappa,gwet_ac, or all"
    )
    agreement.add_argument("--by", metavar="COLUMN", help="break the figures down by a context column")
    _add_output(agreement, ("metrics", "pairs", "categories", "indices", "confusion", *FURTHER_TABLES))
    _add_output(reference, ("reference", "blanks", "methods"))
    _add_output(
        validate,
        (
            "scores",
            "verdicts",
            "gap",
            "ceiling",
            "pairs",
            "failures",
            "alt-test",
            "ranking",
            "differences",
            "runs",
            "prevalence",
        ),
    )
    report.add_argument("--metric", help="the coefficient to report; default: the recommended one")
    report.add_argument("--part", metavar="NAME", help="one table (csv, md, tex) or figure (svg, png)")
    report.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help=".docx .html .xlsx .md .tex .csv .svg .png .bib .txt .zip .intercoder",
    )

    _add_sample(commands.add_parser("sample", help="draw units and write a blind workbook per coder"))
    return parser


def _add_sample(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs=1, metavar="CORPUS")
    add("-n", "--n", type=int, required=True, help="how many units to draw")
    add("--coders", type=names_in, action=AddUp, required=True, metavar="A,B")
    add("--overlap", type=float, default=1.0, help="the share of units that every coder gets, default 1")
    add("--by", metavar="COLUMN", help="draw in proportion to this column")
    add("--least-certain", metavar="COLUMN", help="draw by this column of the model's probabilities, to find errors")
    add("--id", dest="id_col", type=names_in, action=AddUp, metavar="A,B")
    add("--text", dest="text_col", metavar="COLUMN")
    add("--codebook", metavar="FILE", help="the items and their labels")
    add("--items", type=names_in, default=["label"], metavar="A,B", help="without a codebook: the items")
    add("--labels", type=names_in, default=[], metavar="A,B,C", help="without a codebook: their labels, default no,yes")
    add("--seed", type=int, default=0)
    add("-o", "--output", required=True, metavar="FOLDER", help="a folder, or a .zip file")
