"""What the name of a column, file or worksheet says about it. A name is one sign, and settles nothing alone."""

import re
import unicodedata
from collections.abc import Collection
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

from reliability_core.data.labels import name_key


@lru_cache(maxsize=1 << 14)
def words(name: str) -> str:
    """The name as lower-case words without accents: ``CoderID_2`` gives ``coder id 2``."""
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|[#%]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower()))


class Names:
    """Names that are, or with ``anywhere`` contain, one of the given words."""

    def __init__(self, alternatives: str, anywhere: bool = False) -> None:
        self.pattern = rf"(?:^| )(?:{alternatives})(?: |$)" if anywhere else rf"^(?:{alternatives})$"

    def __contains__(self, name: str) -> bool:
        return _matches(self.pattern, name)


@lru_cache(maxsize=1 << 16)
def _matches(pattern: str, name: str) -> bool:
    return bool(re.search(pattern, words(name)))


_CODER = (
    "coder|rater|annotator|annot|judge|observer|obs|reviewer|screener|worker|labell?er|grader|assessor|evaluator|scorer|"
    "analyst|abstractor|examiner|extractor|codeur|codeerder|codificadora?|anotadora?|avaliadora?|evaluadora?|"
    "observadora?|revisora?|juiz|juez|[ck]odierer(?:in)?|beoordelaar|beurteiler|bewerter|gutachter"
)
# People who may be coders, or what the study is about.
_PERSON = (
    "human|humano|manual|expert|student|teacher|reader|author|researcher|marker|doctor|physician|clinician|nurse|"
    "radiologist|pathologist|panell?ist|listener|user|person|model"
)
_LABEL = (
    "labels?|category|categoria|kategorie|codes?|coding|codigo|value|valor|ratings?|scores?|answer|annotation|class|"
    "classification|judge?ment|decision|decisao|evaluation|verdict|vote|grade|rotulo"
)
_MODEL = (
    r"llms?|\w*gpt|modelo?|gemini|llama|mistral|mixtral|qwen|deepseek|openai|grok|predicted|predictions?|classifier"
    r"|prompt (?:[a-z]|(?:v )?\d+)|(?:zero|one|few) ?shot"
)
_MAYBE_MODEL = r"claude|gemma|bert|roberta|opus|sonnet|haiku|phi|ai"
_SETTLED = (
    "final|consensus|consenso|konsens|majority|maioria|mayoria|mehrheit|meerderheid|resolved|resolution|reconciled|"
    "agreed|aggregated?|combined|merged|mode|discussion|discussed|tie ?break(?:er)?|arbit(?:er|ration|rator)"
)
_GOLD = "gold|truth|reference|gabarito|adjudicated|adjudication"
_UNIT = (
    "unit|doc|document|documento|case|caso|subject|participant|proband|respondent|patient|segment|excerpt|interview|"
    "essay|article|paper|study|sentence|paragraph|turn|utterance|task|file|filename|image|video|clip|sample|url|key|"
    "unidade|unidad"
)
_ADDS_UP = "totals?|totais|totaal|gesamt|sum|soma|suma|summe|mean|average|avg|av|mittelwert"
_OCCASION = "round|session|wave|week|read|reading|occasion|visit|time|t|pass|run|repeat|rodada|ronda|runde"

# Columns that tell rows apart
ID = Names(r"(?:.+ )?(?:id|uuid|identifier|identificador)(?: .+)?|(?:doc|user|text|unit|case|tweet|task|item|hit)id")
UNIT = Names(rf"(?:.+ )?(?:{_UNIT}) (?:no|nr|num|number|name|code)|{_UNIT}|item|doi|pmid")
ROW_NUMBER = Names(
    r"|#|row|row (?:no|number)|(?:\w+ )?index|idx|unnamed \d+|linha|n|no|nr|num|number|numero|nummer|order"
)
PART_OF_A_UNIT = Names(
    "model|llm|system|condition|version|variant|prompt|method|batch|page|line|trial|run|part|group|topic", True
)
UNIT_OR_ITEM = Names("topic|method|part")
CODER_COLUMN = Names(
    rf"(?:(?:name|id|nome) (?:of |do )?)?(?:{_CODER})(?: (?:id|name|email|initials|code|no|number))?|(?:{_CODER})id|"
    "(?:coded|completed|rated|annotated|reviewed) by"
)
MAYBE_CODER_COLUMN = Names(
    rf"(?:your )?(?:{_PERSON}|llm|username|name|initials|who|email)(?: (?:id|name|email|address))?"
)
ITEM_COLUMN = Names(
    "(?:item|variable|question|theme|criterion|criteria|dimension|attribute|aspect|construct|trait|emotion|metric|"
    "measure|indicator|feature|domain|field|code|category|variavel|pergunta|pregunta|tema|kriterium)(?: name)?"
)
OCCASION = Names(rf"(?:(?:coding|rating) )?(?:{_OCCASION})(?: (?:no|number))?(?: \d+)?|pre|post|test|retest")
_ONE_OCCASION = rf"(?:{_OCCASION}) \d+|(?:\d+ (?:st|nd|rd|th)|first|second|third) (?:{_OCCASION})|pre|post|test|retest"
ONE_OCCASION = Names(_ONE_OCCASION)
_WITH_AN_OCCASION = Names(_ONE_OCCASION, True)
_PLACE = r"(?: (?:offset|char|character|pos|position|index))?"
START = Names(rf"(?:\w+ )?(?:start|begin|beginning|onset){_PLACE}|from{_PLACE}|first char(?:acter)?|pos 0")
END = Names(rf"(?:\w+ )?(?:end|stop){_PLACE}|to{_PLACE}|last char(?:acter)?|pos 1|offset")

# Columns of ratings
LABEL = Names(rf"(?:(?:human|model|llm|predicted) )?(?:{_LABEL}|prediction|pred)")
ITEM_NAME = Names(
    r"(?:q|v|var|item|question|pregunta|frage|theme|tema|variable|criterion|topic|code) \d+.*|(?:is|has) .+"
)
UNIT_NAME = Names(r"(?:.+ )?(?:case|vignette|unit|subject|patient|essay|doc|text|image|video|clip|sample) \d+.*")
GOLD = Names(_GOLD, True)
SETTLED = Names(_SETTLED, True)
ONLY_SETTLED = Names(rf"(?:(?:{_LABEL}|human|team|data) )?(?:{_SETTLED}|{_GOLD})(?: (?:{_LABEL}|standard|data))?")
SUMMARY = Names(
    f"{_ADDS_UP}|median|sd|count|agree|agrees|agreement|disagree|disagreement|match|same|diff|difference|conflict|"
    "discrepancy|concordancia|acuerdo|kappa|alpha|%",
    True,
)
STATISTIC = Names(f"{_ADDS_UP}|m|mdn|median|sd|se|std|min|minimum|max|maximum|range|count|kappa|alpha")
TOTAL = Names("(?:grand |column |row )?(?:totals?|totais|totaal|gesamt|sum|soma|suma|summe|all|n)")
LABEL_OR_TOTAL = Names("all|n")
ADDS_UP = Names(_ADDS_UP, True)
CHECK = Names("(?:is )?(?:correct|agrees?|agreement|match|matches|same)(?: (?:gold|human|with .+))?")
LABEL_WORD = Names(_LABEL, True)
PROBABILITY = Names("p|probs?|probability|probabilities|proba|logprobs?|logp|log|conf|confidence|renorm", True)

# Columns of context
TEXT = Names(
    "text|texto|tekst|content|passage|excerpt|sentence|transcript|tweet|body|quote|headline|abstract|utterance|data",
    True,
)
NOTES = Names(
    r"notes?|comments?|remarks?|memos?|observac\w+|comentarios?|rationale|reasoning|explanation|justification|"
    r"anmerkung\w*|bemerkung\w*|kommentare?|notiz(?:en)?|opmerking\w*",
    True,
)
WHO = Names(rf"{_CODER}|(?:coded|completed|rated|annotated|reviewed) by|initials", True)
WHO_IN_A_SLOT = Names(rf"(?:{_CODER}) (?:\d+|[a-z])(?: (?:id|name))?|(?:first|second|third) (?:{_CODER})")
NAMES_WHO = Names(rf"(?:.+ )?(?:{_CODER})(?: (?:id|name))?")
ABOUT_THE_CODING = Names(
    "confidence|conf|certainty|difficulty|time|duration|seconds|secs?|minutes|latency|tokens|timestamp|temperature|"
    "seed|version|round|wave|session|batch|draw|order|finished|progress",
    True,
)
ONLY_ABOUT_THE_CODING = Names(
    rf"(?:(?:{_CODER}|{_LABEL}|model|llm|self) )?(?:confidence|conf)(?: (?:level|score|rating))?(?: \d+)*|"
    rf"(?:{_LABEL}|lead|work|response|elapsed) (?:time|duration)(?: .+)?|time (?:spent|taken)(?: .+)?|"
    r"(?:\w+ )?(?:tokens|timestamp)|seed|round|wave|session|batch|draw"
)
FACT = Names(
    "year|jahr|ano|month|week|day|date|age|edad|idade|alter|length|count|words|page|pagina|url|link|doi|title|authors?|"
    "journal|volume|issue|source|outlet|site|group|gruppe|grupo|turma|school|condition|language|country|gender|sex|stars|"
    "split|dataset|name|id|^n(?: [a-z]{2,}|$)",
    True,
)

# Files and worksheets
GUIDE = Names(
    r"(?:.+ )?(?:instructions?|instrucoes|instrucciones|anleitung|read ?me|legend|summary|dictionary|guidelines?)"
    r"(?: .+)?|notes|lists?|template|pivot(?: table)?(?: \d+)?"
)
ASIDE = Names(
    r"about|info|help|guide|results?|examples?|training|practice|pilot|disagreements?|conflicts?|meta ?data|sample|all|"
    r"comparison|kappa|agreement|irr|stats|statistics|overview"
)
OLDER = Names("old|backup|original|orig|draft|copy|copia|kopie|copie|alt", True)
NEWER = Names(r"corrected|revised|updated|fixed|new|final|edited|recoded|v \d+", True)
BATCH = Names(r"(?:.+ )?(?:batch|part|set|chunk|lote|parte|teil) (?:\d+|[a-z])")
CODEBOOK = Names("code ?book|codebuch|codeboek|coding scheme|livro de codigos|libro de codigos", True)
PARENT = Names("parent(?: (?:code|theme|label|category|node))?")
DEFINITION = Names("definitions?|description|meaning|definicao|descricao|beschreibung")

# Coders
MODEL = Names(
    rf"{_MODEL}|(?:{_MAYBE_MODEL}) (?:(?:v )?\d.*|agent|bot|api)|claude (?:opus|sonnet|haiku)|\w*bert (?:base|large)",
    True,
)
MAYBE_MODEL = Names(_MAYBE_MODEL, True)
_NO_PERSON = Names(f"{_MODEL}|{_MAYBE_MODEL}|{_SETTLED}|{_GOLD}", True)
ANY_CODER = Names(rf"{_CODER}|{_PERSON}|{_MODEL}|{_MAYBE_MODEL}")
_CODER_NAME = Names(rf"{_CODER}|r \d+|(?:{_PERSON}) (?:\d+|[a-z]|{_LABEL})|(?:{_LABEL}) (?:{_PERSON})", True)
_WHOLE_CODER_NAME = Names(rf"{_PERSON}|(?:first|second|third)(?: (?:{_LABEL}))?")
_INITIALS = re.compile(r"[^\W\d_]|(?:[A-Z]\.?){2,3}|[^\W\d_]{0,3}[ _.]?\d+")
GIVEN_NAMES = frozenset(Path(__file__).with_name("given_names.txt").read_text("utf-8").split())


class Sign(IntEnum):
    """How clearly names are those of coders."""

    NONE = 0
    WEAK = 1  # A, MS, c1
    STRONG = 2  # rater1, ana, gpt-4o


def is_person(name: str) -> bool:
    return "@" in name or not GIVEN_NAMES.isdisjoint(words(name).split()[:4])


def mentions_a_coder(name: str) -> bool:
    return name in _CODER_NAME or may_be_no_person(name) or is_person(name)


def mentions_an_occasion(name: str) -> bool:
    return name in _WITH_AN_OCCASION


def may_be_no_person(name: str) -> bool:
    return name in _NO_PERSON


def likeness(name: str, other: str) -> float:
    if extends(name, other) or extends(other, name):
        return 1.0
    return SequenceMatcher(None, words(name), words(other)).ratio()


def describes_work(name: str) -> bool:
    return name in NOTES or name in ABOUT_THE_CODING


@lru_cache(maxsize=1 << 14)
def _sign(name: str) -> Sign:
    if len(words(name).split()) > 8:  # a question that was put
        return Sign.NONE
    if name in _CODER_NAME or name in _WHOLE_CODER_NAME or name in MODEL or name in MAYBE_MODEL or is_person(name):
        is_a_run = name in ABOUT_THE_CODING and bool(re.search(r"\d$", name))
        return Sign.NONE if describes_work(name) and not is_a_run else Sign.STRONG
    if any(_INITIALS.fullmatch(part) and part.isupper() for part in re.split(r"[\W_]+", name)) and name in LABEL_WORD:
        return Sign.WEAK  # decision_AK
    is_taken = name in ITEM_NAME or name in OCCASION or (name in FACT and len(name) > 1)
    return Sign.WEAK if _INITIALS.fullmatch(name) and not is_taken else Sign.NONE


def coder_sign(name: str, known: Collection[str] = ()) -> Sign:
    """``known`` holds the keys of the names that the user gave as coders."""
    return Sign.STRONG if known and name_key(name) in known else _sign(name)


def may_be_an_index(name: str) -> bool:
    """The half of a header that only tells coders apart, as a number or a letter does."""
    return coder_sign(name) is Sign.WEAK or name in ANY_CODER or bool(re.fullmatch(rf"(?:{_CODER}) \d+", words(name)))


def sign_of_most(names: Collection[str], known: Collection[str] = ()) -> Sign:
    """The sign that more than half of the names reach."""
    signs = sorted(coder_sign(name, known) for name in names)
    return signs[(len(signs) - 1) // 2] if signs else Sign.NONE


def extends(name: str, other: str) -> bool:
    """Whether a name is the other with more words, as gpt_tokens is gpt."""
    return words(name) != words(other) and f" {words(other)} " in f" {words(name)} "


def beyond(name: str, other: str) -> str:
    """The words by which a name extends the other."""
    return f" {words(name)} ".replace(f" {words(other)} ", " ", 1).strip()
