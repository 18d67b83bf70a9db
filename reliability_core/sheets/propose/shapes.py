"""The choice among the shapes: as stated, as the names and the structure settle it, or by a question."""

from dataclasses import replace

from reliability_core.data.errors import Choice, Question
from reliability_core.data.labels import name_key
from reliability_core.data.wording import quoted
from reliability_core.sheets.profile import FEW_ROWS
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.candidates import Shape, allowed_shapes, coder_column_shapes, last_resorts
from reliability_core.sheets.propose.doubts import MOST_CHOICES
from reliability_core.sheets.propose.pool import SheetPool
from reliability_core.sheets.propose.vocabulary import Sign

ON_REQUEST = ("nameless", "transposed", "blocks", "counts", "crosstab")
FAR_BETTER = 0.2  # in kappa
WORTH_OF_A_SIGN = 0.1  # in kappa: between shapes that agree about as well, the names set the order


def settle_shape(pool: SheetPool) -> Shape:
    if stated := _stated_shape(pool):
        return stated
    shapes = allowed_shapes(pool)
    if not shapes:
        return Shape("sheets")
    best = max(shapes, key=lambda shape: shape.sign)
    if _is_settled(pool, best, [shape for shape in shapes if shape is not best]):
        return best
    layouts = {shape.layout for shape in shapes}
    shapes += [shape for shape in last_resorts(pool, shapes) if shape.layout not in layouts]
    shapes.sort(key=_likelihood, reverse=True)
    choices = [Choice(shape.caption, pool.answer(layout=shape.layout, **shape.options)) for shape in shapes]
    tables = quoted([member.sheet.name for member in pool.members], 3)
    headers = list(map(pool.header, shapes[0].columns))
    raise Question(f"Who are the coders in {tables}?", choices[:MOST_CHOICES], pool.table, headers)


def _likelihood(shape: Shape) -> tuple[bool, float]:
    """Agreement orders the choices that clear names do not."""
    return shape.sign is Sign.STRONG, shape.agreement.strength + WORTH_OF_A_SIGN * shape.sign


def _stated_shape(pool: SheetPool) -> Shape | None:
    layout, has_coder_column = pool.option("layout"), bool(pool.with_role("coder"))
    if layout in ("long", "applied") and not has_coder_column:
        return replace(max(coder_column_shapes(pool), key=_likelihood, default=Shape(layout)), layout=layout)
    if layout:
        return Shape(layout)
    if any(member.options.unit_of for member in pool.members):
        return Shape("transposed")
    if has_coder_column:
        return Shape("long")
    if any(member.options.coder_of for member in pool.members) or _has_named_coders(pool):
        return Shape("wide")
    if all(member.options.coder or member.sheet.table.coder for member in pool.members):
        return Shape("sheets")
    return None


def _has_named_coders(pool: SheetPool) -> bool:
    n_named = sum(name_key(name) in pool.known for name in pool.headers)
    if n_named == 1 and len(pool.members) == 1:
        return not any(coder_column_shapes(pool, named_only=True))
    return n_named > 1


def _is_settled(pool: SheetPool, best: Shape, rivals: list[Shape]) -> bool:
    """The structure is one sign. The second is the coders' names, or that the structure allows nothing else."""
    if best.layout in ON_REQUEST or any(rival.sign == best.sign for rival in rivals):
        return False
    if best.sign is Sign.NONE:
        return best.layout != "long" and not _may_be_one_coders_items(pool, best)
    if best.sign is Sign.STRONG:
        rivals = [rival for rival in rivals if rival.sign and not best.agreement.is_beyond_chance]
    return not any(
        rival.agreement.is_clear and rival.agreement.strength > best.agreement.strength + FAR_BETTER for rival in rivals
    )


def _may_be_one_coders_items(pool: SheetPool, shape: Shape) -> bool:
    if any(name in vocabulary.ITEM_NAME or name in vocabulary.UNIT_NAME for name in shape.columns):
        return True
    return shape.layout != "sheets" and pool.n_rows >= FEW_ROWS and not shape.agreement.is_clear
