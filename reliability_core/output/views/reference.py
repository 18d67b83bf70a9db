"""A collapsed reference as sentences and tables."""

import pandas as pd

from reliability_core.data.wording import counted, listing
from reliability_core.measures.coefficients.bands import KRIPPENDORFF
from reliability_core.measures.result import Agreement
from reliability_core.output.document import Table
from reliability_core.output.views.agreement import figure, headline, weak_rows
from reliability_core.output.views.common import item_column, without_unnamed_item
from reliability_core.reference.collapse import Reference
from reliability_core.reference.own import OwnReference

METHOD_TITLES = {
    "majority": "Majority",
    "unanimous": "Unanimous",
    "soft": "Soft",
    "median": "Median",
    "dawid_skene": "Dawid-Skene",
}


def ceiling(result: Agreement) -> tuple[str, str]:
    """The coders' own alpha, and whether it is honest to collapse them."""
    row = headline(result, "krippendorff")
    minimum = KRIPPENDORFF.usable_from
    weak = [each.item for each in weak_rows(result, "krippendorff")]
    if not row.is_defined:
        honesty = row.note
    elif weak:
        where = f" on {listing(weak)}" if len(result.panels) > 1 else ""
        honesty = (
            f"Collapsing hides real disagreement{where}, where alpha does not reach {minimum}. Decide the split "
            "units in a meeting, or keep the doubt with a soft reference."
        )
    elif row.ci_lower < minimum:
        honesty = f"Collapsing is defensible, though the interval reaches below {minimum}. Report alpha with it."
    else:
        honesty = f"Collapsing is honest: the coders clear the usual minimum of {minimum}."
    lead = f"The ceiling: the coders' own alpha is {figure(result, row)}."
    return lead, f"{honesty} A reference can be trusted only as far as its coders agree."


def outcome(reference: Reference) -> str:
    kept = reference.n_rows - reference.n_blank
    parts = [f"{METHOD_TITLES[reference.method]} fills {kept:,} of {counted(reference.n_rows, 'row')}."]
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
    frame = pd.DataFrame(columns | {"Differs from majority": counts.differs, "Why not": rows.note})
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
