"""Formulas that read a rule and edges as life/rule_text.py does.

Each function takes the text of a formula, or a cell's address, and gives the text of another formula.
They use only functions that Excel 2007 had, so that LibreOffice works them out too.
"""

from collections.abc import Iterable, Mapping
from itertools import accumulate

from lifexl.board.stored.words import NEVER, UNREAD
from lifexl.life.rule_text import (
    GENERATIONS_RULES,
    ISOTROPIC_RULES,
    LIFE_LIKE_RULES,
    NAME_ENDINGS,
    NAME_FILLERS,
    name_key,
)
from lifexl.life.rules import CONWAY, EDGE_WORDS, MOST_STATES

# What is left of each spelling of a rule once its digits are taken out.
_SKELETONS = ("BS", "B/S", "B_S", "SB", "S/B", "S_B", "/")
_SHAPE_LETTERS = "CEKAINYQJRTWZ-HVG"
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
    return (
        f'IF({rule}="","{CONWAY}",IF({_is_skeleton(bare)},{spelled},IFERROR({_named(rule, LIFE_LIKE_RULES)},{unread})))'
    )


def generations_code(rule: str) -> str:
    """`B2/S/C3` for the `plain` name of a Generations rule, or for its spelling as that or as `/2/3`. Else an error."""
    first = f'FIND("/",{rule})'
    second = f'FIND("/",{rule},{first}+1)'
    counts, states = f"LEFT({rule},{second}-1)", f"VALUE({_without(f'MID({rule},{second}+1,9)', 'C')})"
    numeric = f'"B"&MID({counts},{first}+1,99)&"/S"&LEFT({rule},{first}-1)'
    is_lettered = f'AND({skeleton(counts)}="B/S",LEFT({rule})="B",MID({rule},{first}+1,1)="S")'
    spelled = f'IF({skeleton(counts)}="/",{numeric},IF({is_lettered},{counts},NA()))'
    is_whole = f'OR({_without(f"MID({rule},{second}+1,9)", [*_COUNTS, "9"])}={{"","C"}})'
    ending = f'IF(AND({is_whole},{states}>=2,{states}<={MOST_STATES}),IF({states}=2,"","/C"&{states}),NA())'
    return f"IFERROR({spelled}&{ending},{_named(rule, GENERATIONS_RULES)})"


def _after(rule: str, letter: str, other: str) -> str:
    """The digits between `letter` and the `other` one, or the end."""
    start = f'FIND("{letter}",{rule})'
    return _without(f'MID({rule},{start}+1,FIND("{other}",{rule}&"{other}",{start})-{start}-1)', "/_")


def _named(rule: str, rules: Mapping[str, str]) -> str:
    """The one of `rules` that has that name, or an error. A space ends each name, as a plain rule holds none."""
    by_key = {name_key(name): spelled for name, spelled in rules.items()}
    key = f'{rule}&" "'
    for ending in NAME_ENDINGS:
        key = f'SUBSTITUTE({key},{text(ending + " ")}," ")'
    keys = text(" " + " ".join(by_key) + " ")
    starts = list(accumulate((len(name) + 1 for name in by_key), initial=1))[:-1]
    index = f'MATCH(FIND(" "&{_without(key, NAME_FILLERS)},{keys}),{{{",".join(map(str, starts))}}},0)'
    return f"CHOOSE({index},{','.join(map(text, by_key.values()))})"


def has_shapes(rule: str) -> str:
    """Whether the `plain` text looks like a rule with letters after its digits, names one, or is a MAP rule."""
    bare = _without(skeleton(rule), _SHAPE_LETTERS)
    skeletons = " ".join([*_SKELETONS, "//", "B/S/", "S/B/", "BS/", "SB/"])
    is_spelled = (
        f'AND(ISNUMBER(FIND(" "&{bare}&" "," {skeletons} ")),{skeleton(rule)}<>{rule},{skeleton(rule)}<>{bare})'
    )
    is_catagolues = f'LEFT({skeleton(rule)},3)="GBS"'
    is_named = f"ISTEXT({_named(rule, dict.fromkeys(ISOTROPIC_RULES, ''))})"
    return f'OR({is_spelled},{is_catagolues},AND(LEFT({rule},3)="MAP",LEN({rule})>8),{is_named})'


def born(code: str) -> str:
    return f'LEFT({code},FIND("/",{code}))'


def survives(code: str) -> str:
    return f'MID({code},FIND("/",{code}),99)'


def states_ending(code: str) -> str:
    """`/C3`, or nothing for a rule with two states."""
    return f'MID({code},FIND("/C",{code}&"/C"),9)'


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
