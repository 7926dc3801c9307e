"""A cell's value as a mark, and the marks that people use for alive and dead.

A *token* is a value in a form that can be compared: `1`, `1.0`, TRUE and `" 1"` all have the token "1".
"""

import unicodedata
from contextlib import suppress
from functools import cache

from lifexl.sheet.values import Value, shown

ZERO, ONE, SPACE = "0", "1", " "
UNUSABLE = "\0"  # the token of an error, or of a formula with no result

# Customary (alive, dead) marks. If a board shows only one mark, the first pair that has it supplies the other.
_PAIRS = [*zip("O*#X@+■█●◼⬛▓•◉✓", "......□░○◻⬜░·○.", strict=True), ("alive", "dead"), ("live", "dead")]
_PAIRS += [*(("O", mark) for mark in "-_·"), *((mark, "⬜") for mark in "🟥🟧🟨🟩🟦🟪🟫"), ("⚫", "⚪")]
# These letters mean alive and dead only together, and do not show that cells are a board.
_LETTER_PAIRS = {"l": "d", "a": "d", "t": "f", "y": "n"}
# TRUE and FALSE as Excel saves them in other languages, with the code page of such a text file.
_BOOLEAN_WORDS = {
    "cp1252": "WAHR FALSCH, VRAI FAUX, VERDADERO FALSO, VERO FALSO, VERDADEIRO FALSO, WAAR ONWAAR, SANT FALSKT, "
    "SAND FALSK, SANN USANN, TOSI EPÄTOSI, CERT FALS, TRUE FALSE",
    "cp1250": "PRAWDA FAŁSZ, PRAVDA NEPRAVDA, IGAZ HAMIS",
    "cp1251": "ИСТИНА ЛОЖЬ, ІСТИНА ХИБНІСТЬ",
    "cp1253": "ΑΛΗΘΕΣ ΨΕΥΔΕΣ",
    "cp1254": "DOĞRU YANLIŞ",
}
_LONGEST_MARK = 2  # characters, unless the mark is a known word or a conditional format looks for it


def plain(text: str) -> str:
    """Normalise `text`: strip it, replace full-width forms, and fold its case."""
    return unicodedata.normalize("NFKC", text).strip().strip("\u200b\ufeff\ufe0e\ufe0f").casefold()


def token(value: Value) -> str | None:
    """Return the value's token, or None for a blank."""
    if value is None:
        return None
    value = shown(value)
    if isinstance(value, str):
        return plain(value) or (SPACE if value else None)
    if isinstance(value, int | float):
        return ZERO if value == 0 else ONE if value == 1 else str(value).removesuffix(".0")
    return UNUSABLE


def number(value: Value) -> float | None:
    """Return the number in a cell, even a whole number that is stored as text, or None if there is none."""
    value = shown(value)
    if isinstance(value, str) and plain(value).isdecimal() and len(value) < 30:
        return int(plain(value))
    return value if isinstance(value, int | float) else None


def as_typed(text: str) -> int | float | str:
    """Return what a cell would hold if `text` were typed into it, but never a formula or a date."""
    for kind in (int, float):
        with suppress(ValueError):
            if str(kind(text)) == text and text[-1].isdigit():
                return kind(text)
    return text


@cache
def _boolean_pairs() -> list[tuple[str, str]]:
    """Return the words for (TRUE, FALSE) in each language.

    Each pair is also listed as it looks in Latin-1, because a text file that is not UTF-8 is read as Latin-1.
    """
    texts = [text for page, words in _BOOLEAN_WORDS.items() for text in (words, words.encode(page).decode("latin-1"))]
    return [(live, dead) for text in texts for live, dead in (pair.split(" ") for pair in text.split(", "))]


@cache
def _partners(side: int) -> dict[str, str]:
    """Map the token of each customary mark for alive (side 0) or dead (side 1) to the opposite mark."""
    return {plain(pair[side]): pair[1 - side] for pair in reversed([*_PAIRS, *_boolean_pairs()])}


def means_alive(mark: str) -> bool:
    return mark == ONE or mark in _partners(0)


def means_dead(mark: str) -> bool:
    return mark == ZERO or mark in _partners(1)


def usual_meaning(mark: str, other: str | None = None) -> int:
    """Return 1 if `mark` customarily means alive beside the `other` mark, -1 if it means dead, and otherwise 0."""
    in_pair = (_LETTER_PAIRS.get(mark, "") == other) - (_LETTER_PAIRS.get(other or "") == mark)
    return in_pair or means_alive(mark) - means_dead(mark)


def is_boolean_word(mark: str | None) -> bool:
    """Return whether `mark` is TRUE or FALSE as text, in any of the known languages."""
    return any(mark == plain(word) for pair in _boolean_pairs() for word in pair)


def alive_for(dead: str | None) -> int | str:
    """Return the live mark that customarily goes with `dead`, or else 1."""
    letters = {second: first.upper() for first, second in reversed(_LETTER_PAIRS.items())}
    return (_partners(1) | letters).get(dead or "", 1)


def dead_for(live: str) -> str:
    """Return the dead mark that customarily goes with `live`, or else a dot."""
    return _partners(0).get(live) or _LETTER_PAIRS.get(live, ".").upper()


def is_alive_alone(mark: str) -> bool:
    """Return whether a board that holds nothing but `mark` is all alive."""
    return means_alive(mark) or mark in _LETTER_PAIRS


def could_be_mark(mark: str) -> bool:
    """Return whether a token is short enough, or well enough known, to be a mark."""
    return mark != UNUSABLE and (len(mark) <= _LONGEST_MARK or means_alive(mark) or means_dead(mark))
