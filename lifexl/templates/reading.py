"""Formulas that read a rule and edges as life/rules.py does.

Each function takes the text of a formula, or a cell's address, and gives the text of another formula.
They use only functions that Excel 2007 had, so that LibreOffice works them out too.
"""

from collections.abc import Iterable
from itertools import accumulate

from lifexl.board.stored.words import NEVER, UNREAD
from lifexl.life.rules import CONWAY, EDGE_WORDS, NAME_ENDINGS, NAME_FILLERS, RULES_BY_KEY

# What is left of each spelling of a rule once its digits are taken out.
_SKELETONS = ("BS", "B/S", "B_S", "SB", "S/B", "S_B", "/")
_SHAPE_LETTERS = "CEKAINYQJRTWZ-"
_SPACES = " \N{NO-BREAK SPACE}"
_COUNTS = "012345678"


def text(words: str) -> str:
    """`words` as a constant in a formula."""
    return '"' + words.replace('"', '""') + '"'


def _without(formula: str, pieces: Iterable[str]) -> str:
    for piece in pieces:
        formula = f'SUBSTITUTE({formula},{text(piece)},"")'
    return formula


def plain(cell: str) -> str:
    """In capitals, with no spaces."""
    return _without(f"UPPER({cell})", _SPACES)


def skeleton(rule: str) -> str:
    return _without(rule, _COUNTS)


def _is_skeleton(bare: str) -> str:
    return f'ISNUMBER(FIND(" "&{bare}&" "," {" ".join(_SKELETONS)} "))'


def rule_code(rule: str, bare: str | None = None) -> str:
    """`B3/S23` for any spelling or name of a rule that counts neighbours, and otherwise UNREAD.

    `rule` is `plain` text. `bare` is its `skeleton`, where that has been given a name.
    """
    bare = bare or skeleton(rule)
    is_lettered = f"AND(LEFT({rule})=LEFT({bare}),ISNUMBER(FIND(MID({bare},2,2),{rule})))"
    slash = f'FIND("/",{rule})'
    numeric = f'"B"&MID({rule},{slash}+1,99)&"/S"&LEFT({rule},{slash}-1)'
    lettered = f'"B"&{_after(rule, "B", "S")}&"/S"&{_after(rule, "S", "B")}'
    unread = text(UNREAD)
    spelled = f'IF({bare}="/",IF({rule}="/",{unread},{numeric}),IF({is_lettered},{lettered},{unread}))'
    return f'IF({rule}="","{CONWAY}",IF({_is_skeleton(bare)},{spelled},IFERROR({_named(rule)},{unread})))'


def _after(rule: str, letter: str, other: str) -> str:
    """The digits between `letter` and the `other` one, or the end."""
    start = f'FIND("{letter}",{rule})'
    return _without(f'MID({rule},{start}+1,FIND("{other}",{rule}&"{other}",{start})-{start}-1)', "/_")


def _named(rule: str) -> str:
    """The rule of that name, or an error. A space ends each name, as a plain rule holds none."""
    key = f'{rule}&" "'
    for ending in NAME_ENDINGS:
        key = f'SUBSTITUTE({key},{text(ending + " ")}," ")'
    keys = text(" " + " ".join(RULES_BY_KEY) + " ")
    starts = list(accumulate((len(name) + 1 for name in RULES_BY_KEY), initial=1))[:-1]
    index = f'MATCH(FIND(" "&{_without(key, NAME_FILLERS)},{keys}),{{{",".join(map(str, starts))}}},0)'
    return f"CHOOSE({index},{','.join(map(text, RULES_BY_KEY.values()))})"


def has_shapes(rule: str) -> str:
    """Whether the `plain` text looks like an isotropic rule, which has letters after its digits."""
    bare = _without(skeleton(rule), _SHAPE_LETTERS)
    return f"AND({_is_skeleton(bare)},{skeleton(rule)}<>{rule},{skeleton(rule)}<>{bare})"


def born(code: str) -> str:
    return f'LEFT({code},FIND("/",{code}))'


def survives(code: str) -> str:
    return f'MID({code},FIND("/",{code}),99)'


def in_words(code: str, half: str) -> str:
    """`2 or 3` for a `half` of the `code`."""
    listed = "&".join(f'IF(ISNUMBER(FIND({count},{half})),", {count}","")' for count in _COUNTS)
    several = f'REPLACE(MID({listed},3,99),LEN({listed})-4,1," or")'  # an error for fewer than two
    one = f'SUBSTITUTE(MID({listed}&", {NEVER}",3,99),", {NEVER}","")'
    return f"IF({code}={text(UNREAD)},{code},IFERROR({several},{one}))"


def is_edges(cell: str, wraps: Iterable[str]) -> str:
    """Whether `cell` says one of `wraps`, in a word or in full. Blank is none."""
    wraps = list(wraps)
    spellings = [*wraps, *(EDGE_WORDS[wrap].lower() for wrap in wraps), *([""] if "none" in wraps else [])]
    return f"OR({','.join(f'LOWER(TRIM({cell}))={text(spelling)}' for spelling in spellings)})"


def joins(cell: str, axis: str) -> str:
    """Whether the edges in `cell` wrap along `axis`, which is x or y."""
    return is_edges(cell, (axis, "both"))
