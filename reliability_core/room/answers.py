"""Check what a person types or taps."""

import re
import unicodedata
from decimal import Decimal

from reliability_core.data.errors import InputError
from reliability_core.data.labels import MISSING
from reliability_core.room.limits import MAX_NAME_LENGTH
from reliability_core.room.record import Prompt

NUMBER = re.compile(r"-?[0-9]{1,15}([.,][0-9]{1,15})?")
THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")
INVISIBLE = {"Cc", "Cf", "Cs", "Co", "Cn"}  # Unicode's categories; with these, two names could look the same


def checked_name(typed: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFKC", typed).split())
    name = " ".join("".join(each for each in spaced if unicodedata.category(each) not in INVISIBLE).split())
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A name has at most {MAX_NAME_LENGTH} characters. Shorten yours.")
    if not any(each.isalnum() for each in name):
        raise InputError("Type a name with a letter or a digit in it.")
    if name in MISSING:
        raise InputError(f"In a spreadsheet, “{name}” means an empty cell. Type more of your name.")
    return name


def checked_label(prompt: Prompt, given: str) -> str:
    if prompt.labels:
        if given not in prompt.labels:
            raise InputError("That is none of the labels. Choose one of them.")
        return given
    typed = given.strip()
    if THOUSANDS_OR_DECIMALS.fullmatch(typed):
        whole, decimal = typed.replace(",", ""), typed.replace(",", ".")
        raise InputError(f"“{typed}” can be read in two ways. Type {whole} or {decimal}.")
    if not NUMBER.fullmatch(typed):
        raise InputError("Type a number, such as 12 or 3.5.")
    if prompt.level == "ratio" and typed.startswith("-"):
        raise InputError("This measurement cannot be negative.")
    return f"{Decimal(typed.replace(',', '.')).normalize() + 0:f}"  # 7.0 and 07 are 7
