"""The methods text on how the coders were collapsed."""

from reliability_core.data.wording import counted, percent, quoted
from reliability_core.output.text.citations import Citations
from reliability_core.output.text.paragraph import MOST_NAMED
from reliability_core.reference.collapse import Reference

RULES = {
    "majority": "the label that most coders chose",
    "unanimous": "the label on which all coders of a unit agreed",
    "median": "the coders' median",
    "mean": "the coders' mean",
}


def reference_text(reference: Reference, cite: Citations) -> str:
    row = "unit" if len(reference.items) == 1 else "unit-item pair"
    rules = [_rule(reference, method, cite) for method in reference.methods]
    if len(rules) > 1:
        rules = [
            f"{rule} for {quoted(items, MOST_NAMED)}"
            for rule, items in zip(rules, reference.methods.values(), strict=True)
        ]
    sentences = [f"The reference coding took {', and '.join(rules)}."]
    if reference.n_decided:
        sentences.append(
            f"For {counted(reference.n_decided, row)} the team decided the label in discussion; reliability was "
            "computed on the original ratings."
        )
    if reference.n_blank:
        why = "got no label because of a tie"
        if "unanimous" in reference.methods:
            why = "lacked unanimity and got no label, so the remaining ones are easier"
        share = percent(reference.n_blank / reference.n_rows)
        sentences.append(f"Of {counted(reference.n_rows, row)}, {reference.n_blank:,} ({share}) {why}.")
    elif "soft" not in reference.methods:
        sentences.append(f"No {row} was left without a label.")
    if reference.n_single:
        sentences.append(f"For {counted(reference.n_single, row)} it rests on one coder.")
    return " ".join(sentences)


def _rule(reference: Reference, method: str, cite: Citations) -> str:
    if method == "dawid_skene":
        return f"the most probable label under a model of each coder's errors ({cite('dawid1979')})"
    if method == "soft":
        targets = dict.fromkeys(item.target for item in reference.items.values() if item.target)
        return f"the smoothed share of coders, (k + 1) / (n + 2), who chose {quoted(targets, last='or')}"
    return RULES[method]
