"""A collapsed reference as sentences and tables."""

import pandas as pd

from reliability_core.data.wording import counted, listing, quoted, sentence_case
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.measures.pools import OVERALL
from reliability_core.measures.result import Agreement
from reliability_core.output.document import Table
from reliability_core.output.views.common import item_column, without_unnamed_item
from reliability_core.output.views.headline import figure, how_many_reach, verdict, weak_rows
from reliability_core.project.analysis import Analysis
from reliability_core.reference.collapse import Reference
from reliability_core.reference.own import OwnReference
from reliability_core.reference.votes import METHODS

METHOD_TITLES = {
    "majority": "Majority",
    "unanimous": "Unanimous",
    "soft": "Soft",
    "median": "Median",
    "mean": "Mean",
    "dawid_skene": "Dawid-Skene",
}


def ceiling(result: Agreement) -> tuple[str, str]:
    """The coders' own alpha, and whether it is honest to collapse them."""
    rows = result.item_rows("krippendorff")
    minimum = KRIPPENDORFF.usable_from
    weak = [row.item for row in weak_rows(result, "krippendorff")]
    if result.unsettled_items:
        return verdict(result, "krippendorff")
    if not any(row.is_defined for row in rows):
        honesty = rows[0].note
    elif weak:
        where = f" on {listing(weak)}" if len(rows) > 1 else ""
        honesty = (
            f"Collapsing hides real disagreement{where}, where alpha does not reach {minimum}. Decide the split "
            "units in a meeting, or keep the doubt with a soft reference."
        )
    elif any(row.ci_lower < minimum for row in rows):
        honesty = f"Collapsing is defensible, though an interval reaches below {minimum}. Report alpha with it."
    else:
        honesty = f"Collapsing is honest: the coders clear the usual minimum of {minimum}."
    of_what = " on logarithms" if any(panel.scale.is_logarithmic for panel in result.panels.values()) else ""
    if len(rows) == 1:
        level = f"at the {result.pool(None).level} level"
        lead = f"The ceiling: the coders' own alpha{of_what} is {figure(result, rows[0])} {level}."
    else:
        lead = f"The ceiling: {how_many_reach(rows).lower()} an alpha of {minimum}{of_what} among the coders."
        if OVERALL in result.pools:
            honesty = f"Pooled, their alpha is {figure(result, result.row('krippendorff'))}. {honesty}"
    return lead, f"{honesty} A reference can be trusted only as far as its coders agree."


def voters_ceiling(analysis: Analysis) -> tuple[str, str]:
    if len(analysis.voters) == 1:
        lead = f"The reference is one coder's labels: those of {analysis.shown(analysis.voters[0])}."
        return lead, "It takes a second human to see how far they can be trusted."
    return ceiling(analysis.agreement())


def method_in_words(method: str | None) -> str:
    if method is None:
        return "The majority for labels, and the median for measurements."
    return f"{sentence_case(METHODS[method])}."


def outcome(reference: Reference) -> str:
    kept = reference.n_rows - reference.n_blank
    rows = f"{kept:,} of {counted(reference.n_rows, 'row')}"
    if len(reference.methods) == 1:
        parts = [f"{METHOD_TITLES[next(iter(reference.methods))]} fills {rows}."]
    else:
        uses = [f"{METHOD_TITLES[method]} for {quoted(items, 4)}" for method, items in reference.methods.items()]
        parts = [f"{'; '.join(uses)}. That fills {rows}."]
    if reference.n_decided:
        parts.append(f"The team decided {reference.n_decided:,} of them.")
    if reference.n_single:
        parts.append(f"For {reference.n_single:,} there is only one coder.")
    return " ".join(parts)


def own_reference_sentence(name: str, own: OwnReference) -> str:
    found = f"Your sheets have a reference of their own, “{name}”, with {counted(len(own.sheet), 'label')}."
    use = "It is not counted as a coder, and the Model page can score against it."
    if not own.n_compared:
        return f"{found} {use}"
    n_same = own.n_compared - len(own.differing)
    return f"{found} It matches the collapsed coders on {n_same:,} of the {own.n_compared:,} that both have. {use}"


def differing_table(name: str, own: OwnReference) -> Table:
    rows = own.differing
    frame = {"Id": rows["id"], **item_column(rows["item"]), "In your sheets": rows.own, "Collapsed coders": rows.coders}
    return Table.of("differing", f"Where “{name}” and the collapsed coders differ", frame)


def methods_table(rows: pd.DataFrame) -> Table:
    counts = rows[["kept", "blank", "differs"]].astype("Int64")
    columns = {"Method": rows.method.map(METHOD_TITLES), "Filled": counts.kept, "Left blank": counts.blank}
    frame = pd.DataFrame(columns | {"Differs from the usual": counts.differs, "Why not": rows.note})
    return Table.of("methods", "What each method would give", frame, "Counts are rows, before any decisions.")


def sheet_table(reference: Reference, most_rows: int) -> Table:
    """The start of the sheet, with its columns named in words."""
    titles = {
        "human_label": "Reference label",
        "human_prop": "Smoothed share",
        "human_target": "Target label",
        "n_coders": "Coders",
        "n_agree": "Agreeing",
        "n_target": "Chose the target",
    }
    rows = without_unnamed_item(reference.to_frame().head(most_rows))
    frame = rows.rename(columns=lambda name: titles.get(name) or name[0].upper() + name[1:].replace("_", " ", 1))
    return Table.of("reference", "The reference sheet", frame)
