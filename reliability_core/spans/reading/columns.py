"""Which column of a sheet of passages holds what. Where that is in doubt, it is asked."""

from reliability_core.data.errors import Choice, InputError, Question
from reliability_core.data.wording import quoted
from reliability_core.sheets.options import ReadOptions
from reliability_core.sheets.propose import vocabulary
from reliability_core.sheets.propose.vocabulary import Names
from reliability_core.sheets.sheet import Sheet

DOCUMENT = Names(r"(?:doc|document|documento|dokument)(?: (?:id|name|no|number|title))?|docid|text id")
SOURCE = Names(
    r"(?:file|interview|transcript|article|media|source(?= ))(?: (?:id|name|no|number|title|file|path))?|filename"
)
CODE = Names(r"(?:code|label|codigo|kode)s?(?: ?name| applied| 1)?")
_CODE_WORDS = "tags?|themes?|category|categories|node|entity|type|annotation|kategorie|subcode|labels?|codes?"
LIKE_A_CODE = Names(rf"(?:{_CODE_WORDS})(?: (?:name|type|\d))?|\w+ (?:code|theme|label)")
TEXT = Names(r"(?:\w+ )?(?:text|texto|quote|quotation|segment|passage|excerpt|content|mention|span)")
LENGTH = Names(r"(?:doc|document|text) (?:length|len|chars|characters)|length|n chars")
NO_CHARACTERS = Names("line|paragraph|page|sentence|word|token|turn", anywhere=True)
NAMES_BY_ROLE = {  # the surest first
    "start": [Names("start"), vocabulary.START],
    "end": [Names("end"), vocabulary.END],
    "rating": [CODE, LIKE_A_CODE],
    "coder": [vocabulary.CODER_COLUMN, Names("user(?: name)?|username|owner|author|created by")],
    "document": [DOCUMENT, SOURCE, Names("id|name|title|case|participant|source")],
}
NEEDED = {"start": "where each passage starts", "end": "where each passage ends", "rating": "the code"}
TITLES = {"document": "Document", "coder": "Coder", "rating": "Code", "start": "Start", "end": "End"}
MOST_CHOICES = 8
Roles = dict[str, str]  # from a role to its column


def find_roles(sheet: Sheet, options: ReadOptions) -> Roles:
    roles = _stated_roles(sheet, options)
    for role, kinds in NAMES_BY_ROLE.items():
        free = _free(sheet, roles, options)
        found = (name for names in kinds for name in free if name in names)
        if role not in roles and (name := next(found, None)):
            roles[role] = name
    return roles


def _stated_roles(sheet: Sheet, options: ReadOptions) -> Roles:
    stated = [("rating", options.label_col), ("coder", options.coder_col)]
    stated += [("document", name) for name in (options.id_col or ())[:1]]
    stated += [(role, name) for name, role in reversed(options.roles.items()) if role != "context"]
    return {role: own for role, name in stated if name and (own := sheet.find(name))}


def further_codes(sheet: Sheet, roles: Roles, options: ReadOptions) -> list[str]:
    """The columns of a passage's second and third code."""
    stated = (sheet.find(name) for name, role in options.roles.items() if role == "rating")
    return [name for name in stated if name and name != roles.get("rating")]


def _free(sheet: Sheet, roles: Roles, options: ReadOptions) -> list[str]:
    taken = {*roles.values(), *map(sheet.find, options.roles)}
    return [name for name in sheet.columns if name not in taken]


def require_roles(sheet: Sheet, roles: Roles) -> None:
    for role, what in NEEDED.items():
        if role not in roles:
            free = [name for name in sheet.columns if name not in roles.values() and sheet.profiles[name].n_filled]
            fitting = [name for name in free if sheet.profiles[name].is_numeric == (role != "rating")] or free
            if not fitting:
                raise InputError(f"“{sheet.name}” has no column for {what}. Add one.")
            _ask(sheet, role, f"gives {what}", fitting)


def ask_about_doubts(sheet: Sheet, roles: Roles, options: ReadOptions, is_alone: bool) -> None:
    """Passages of two documents, codes or coders would be mixed up if a spare column told them apart."""
    stated = _stated_roles(sheet, options)
    spare = [name for name in _free(sheet, roles, options) if sheet.profiles[name].n_filled]
    spare = [name for name in spare if name not in TEXT and name not in LENGTH and not sheet.profiles[name].is_counter]
    varied = [name for name in spare if sheet.profiles[name].n_distinct > 1]
    for role, names in (("start", vocabulary.START), ("end", vocabulary.END)):
        rivals = [name for name in varied if name in names and sheet.profiles[name].is_numeric]
        if rivals and role not in stated and vocabulary.words(roles[role]) != role:
            _ask(sheet, role, f"gives {NEEDED[role]}", [roles[role], *rivals])
    if "start" not in stated and roles["start"] in NO_CHARACTERS:
        raise InputError(
            f"“{sheet.name}”: “{roles['start']}” does not count characters, so the passages cannot be compared. "
            "Export them with their positions in characters, as a REFI-QDA project has them."
        )
    rivals = [name for name in spare if _may_hold_codes(sheet, name)]
    if rivals and "rating" not in stated:
        every = [roles["rating"], *rivals]
        together = Choice("All of these: a passage has each code", {"roles": dict.fromkeys(every, "rating")})
        _ask(sheet, "rating", "gives the codes to compare", every, together)
    document = roles.get("document")
    if document is None and (candidates := varied if is_alone else spare):
        _ask(sheet, "document", "names the document", candidates, _none_of(candidates))
    is_unsure = document and document not in DOCUMENT and document not in SOURCE and "document" not in stated
    if document and is_unsure and (varied or sheet.profiles[document].is_unique):
        _ask(sheet, "document", "names the document", [*varied, document], _none_of([*varied, document]))
    is_one_document = document is not None and sheet.profiles[document].n_distinct == 1
    if "coder" not in roles and (is_alone or is_one_document) and varied:
        _ask(sheet, "coder", "names the coder", varied, _none_of(varied))


def _may_hold_codes(sheet: Sheet, name: str) -> bool:
    """A word that fills every row tells nothing apart."""
    profile = sheet.profiles[name]
    return (name in CODE or name in LIKE_A_CODE) and (profile.n_distinct > 1 or profile.n_filled < len(sheet.rows))


def _none_of(names: list[str]) -> Choice:
    return Choice("None of these", {"roles": dict.fromkeys(names, "context")})


def _ask(sheet: Sheet, role: str, what: str, names: list[str], *others: Choice) -> None:
    """An answer holds for every sheet that has the column."""
    choices = [
        Choice(f"“{name}”, with {quoted(sheet.profiles[name].texts[:2])}", {"roles": {name: role}})
        for name in names[:MOST_CHOICES]
    ]
    raise Question(
        f"“{sheet.name}” seems to hold marked passages. Which column {what}?", [*choices, *others], sheet.name
    )


def roles_in_words(roles: Roles) -> str:
    return " ".join(f"{title}: “{roles[role]}”." for role, title in TITLES.items() if role in roles)
