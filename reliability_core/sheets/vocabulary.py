"""What the name of a column, file or worksheet says about its role."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=1 << 14)
def words(name: str) -> str:
    """The name as lower-case words without accents: ``CoderID_2`` gives ``coder id 2``."""
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower()))


class Names:
    """Names that are, or with ``anywhere`` contain, one of the given words."""

    def __init__(self, alternatives: str, anywhere: bool = False) -> None:
        self.pattern = re.compile(rf"(?:^| )(?:{alternatives})(?: |$)" if anywhere else rf"^(?:{alternatives})$")

    def __contains__(self, name: str) -> bool:
        return bool(self.pattern.search(words(name)))


_CODER = (
    "coder|rater|annotator|judge|observer|reviewer|worker|labell?er|grader|assessor|evaluator|scorer|analyst|"
    "codeur|codeerder|codificadora?|anotadora?|avaliadora?|evaluadora?|juiz|juez|[ck]odierer|beoordelaar|"
    "beurteiler|bewerter"
)
_MODEL = r"llm|\w*gpt|model|modelo|claude|gemini|gemma|llama|mistral|mixtral|qwen|deepseek|\w*bert|predicted|prediction"
_DERIVED = (
    "majority|consensus|agree|agreed|agreement|disagree|disagreement|unanimous|maioria|consenso|concordancia|konsens|"
    "meerderheid|mehrheit"
)
_SETTLED = "final|resolved|reconciled|final (?:code|label|rating|score|decision)|decisao final"

ID = Names(r"(?:.+ )?(?:id|uuid|identifier|identificador)(?: .+)?|(?:doc|user|text|unit|case|tweet|task|item|hit)id")
UNIT = Names(
    "(?:unit|doc|document|documento|case|caso|subject|participant|respondent|patient|segment|excerpt|interview|essay|"
    "article|sentence|paragraph|turn|utterance|task|file|filename|url|key|unidade|unidad)(?: (?:no|nr|number|name))?"
)
ROW_NUMBER = Names(r"|#|row|row (?:no|number)|index|unnamed \d+|x|linha")
NUMBER = Names("n|no|nr|num|number|numero|nummer|order")
CODER_COLUMN = Names(
    rf"(?:{_CODER}|user|model)(?: (?:name|email))?|(?:{_CODER}) id|id (?:{_CODER})|(?:coded|completed) by|"
    rf"(?:{_CODER}) initials"
)
ITEM_COLUMN = Names("(?:item|variable|question|theme|criterion|dimension|attribute|variavel|pergunta|tema)(?: name)?")
LABEL_COLUMN = Names(
    "(?:human |model |llm |predicted )?(?:labels?|category|categoria|codes?|codigo|value|valor|rating|score|answer|"
    "annotation|class|judge?ment|prediction|pred|rotulo)"
)
TEXT = Names("text|texto|tekst|content|passage|excerpt|sentence|transcript|tweet|body|quote|headline|data", True)
CONTEXT = Names(
    rf"(?:.+ )?(?:notes?|comments?|remarks?|memos?|notas?|observac\w+|comentarios?|rationale|reasoning|explanation|"
    rf"anmerkung\w*|bemerkung\w*|kommentare?|opmerking\w*|justification|timestamp|{_DERIVED})(?: .+)?|"
    r"(?:.+ )?(?:text|date|url|count)|(?:date|day in|text|duration in) .+|n \w\w.*|filter|(?:.+ in )?seconds|"
    "finished|abs diff|differenz|summe|created by|coded segments|"
    "texto|tekst|title|time|day|year|month|week|duration|length|page|pagina|source|outlet|group|batch|round|wave|"
    f"site|age|gender|sex|condition|language|country|draw|match|same|diff|difference|{_SETTLED}|"
    "(?:mean|average|avg|total)(?: score| rating)?|sd|median|mode|sum|human target|obs|confidence|lead time|"
    "created at|updated at"
)
GRADE_OR_NOTE = Names(r"notas?(?: .+)?|note(?: \d+)?")
# About the work of coding, so never an item, however well the coders agree on it.
BOOKKEEPING = Names("round|wave|batch|draw|confidence|seconds|lead time|timestamp|created at|updated at|date", True)
# Facts about a unit or an answer, which now and then share the coders' scale.
ATTRIBUTE = Names(
    "^(?:is|has)|difficulty|grade|stars|version|session|school|class|level|weight|edad|idade|alter|gruppe|grupo|turma|"
    "confidence|conf|certainty|tokens|latency|time|cost|name|type",
    True,
)
DERIVED = Names(f"{_DERIVED}|^(?:{_SETTLED})$", True)
EXPLANATION = Names(f"rationale|reasoning|explanation|justification|notes?|comments?|answer|output|{_MODEL}", True)
CODER_NAME = Names(rf"{_CODER}|{_MODEL}|human|humano|expert|gold|student|r \d+", True)
CODER_STEM = Names(rf"(?:.+ )?(?:{_CODER}|human|humano|expert|student)|r|c")
ITEM_NAME = Names(r"(?:q|v|var|item|question|theme|tema|variable|criterion|topic) \d+.*")
MODEL_NAME = Names(_MODEL, True)
REFERENCE_NAME = Names("gold|truth|reference|gabarito|adjudicated", True)
PROBABILITY = Names("p|probs?|probability|probabilities|proba|logprobs?|logp|log|conf|confidence|renorm", True)
TOTAL = Names(
    "(?:grand |column |row )?(?:totals?|totais|totaal|sum|soma|summe|mean|average|media|count|all)(?: [a-z]+)?"
)
NOT_RATINGS = Names(
    r"(?:.+ )?(?:instructions?|instrucoes|read ?me|legend|summary)(?: .+)?|notes|lists?|template|"
    r"pivot(?: table)?(?: \d+)?"
)
RARELY_RATINGS = Names("about|info|help|guide|results|examples?|training|practice|disagreements|meta ?data|sample")
BATCH = Names(r"(?:.+ )?(?:batch|part|wave|round|set|lote|parte|teil) \d+")
CODEBOOK = Names("code ?book|codebuch|codeboek|coding scheme|livro de codigos|libro de codigos", True)
DEFINITION = Names("definitions?|description|meaning|definicao|descricao|beschreibung")

# Written into the coding sheets of a draw that is no random sample.
DRAW_COLUMN, TARGETED_DRAW = "draw", "targeted, not random"
