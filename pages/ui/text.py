"""Users' text stays text, wherever Streamlit would read it as Markdown."""

import re

_PLAIN_WORD = re.compile(
    r"[“(]*(?:[−-]?\d+(?:[.,]\d+)*%?|(?!(?i:www)\.)[^\W_]+(?:[-'’_/.](?!(?i:www)\.)[^\W_]+)*)[”)]*[.,;:?!]?[”)]*"
)
_LIST_NUMBER = re.compile(r"\d+[.)]")


def literal(text: object) -> str:
    """Markdown that shows ``text`` as it is. Whatever is not a plain word goes into a code span."""
    words = str(text).split()
    is_list = bool(words and _LIST_NUMBER.fullmatch(words[0]))
    return " ".join(
        word if _PLAIN_WORD.fullmatch(word) and not (is_list and index == 0) else _code_span(word)
        for index, word in enumerate(words)
    )


def _code_span(word: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}"
