"""Formulas that read a rule and edges as life/rule_text.py does.

Each function takes the text of a formula, or a cell's address, and returns the text of another formula. Its docstring
says what that formula gives. Only functions of Excel 2007 are used, so that LibreOffice works them out too.
"""

from collections.abc import Iterable, Mapping
from itertools import accumulate

from lifexl.board.stored.words import NEVER, UNREADABLE_RULE
from lifexl.life.rule_text import (
    GENERATIONS_RULES,
    ISOTROPIC_RULES,
    LIFE_LIKE_RULES,
    NAME_ENDINGS,
    NAME_FILLERS,
    name_key,
)
from lifexl.life.rules import CONWAY, EDGE_WORDS, MOST_STATES

# The skeleton of each spelling of a rule: what is left once its digits are taken out.
_SKELETONS = ("BS", "B/S", "B_S", "SB", "S/B", "S_B", "/")
_SHAPE_LETTERS = "CEKAINYQJRTWZ-HVG"
_SPACES = " \N{NO-BREAK SPACE}"
_COUNTS = "012345678"


def text(words: str) -> str:
    """Quote `words` as a string constant."""
    return '"' + words.replace('"', '""') + '"'


def _without(formula: str, pieces: Iterable[str]) -> str:
    for piece in pieces:
        formula = f'SUBSTITUTE({formula},{text(piece)},"")'
    return formula


def plain(cell: str) -> str:
    """Give the cell's text in capitals, with no spaces."""
    return _without(f"UPPER({cell})", _SPACES)


def skeleton(rule: str) -> str:
    """Give `rule` without its neighbour counts, so `B/S` for `B3/S23`."""
    return _without(rule, _COUNTS)


def _is_skeleton(bare: str) -> str:
    return f'ISNUMBER(FIND(" "&{bare}&" "," {" ".join(_SKELETONS)} "))'


def rule_code(rule: str, bare: str | None = None) -> str:
    """Give the form `B3/S23` for any spelling or name of a rule that counts neighbours, and otherwise UNREADABLE_RULE.

    `rule` has been through `plain`. `bare` is its `skeleton`, if the caller has that in a LET variable.
    """
    bare = bare or skeleton(rule)
    is_lettered = f"AND(LEFT({rule})=LEFT({bare}),ISNUMBER(FIND(MID({bare},2,2),{rule})))"
    slash = f'FIND("/",{rule})'
    numeric = f'"B"&MID({rule},{slash}+1,99)&"/S"&LEFT({rule},{slash}-1)'
    lettered = f'"B"&{_after(rule, "B", "S")}&"/S"&{_after(rule, "S", "B")}'
    unread = text(UNREADABLE_RULE)
    spelled = f'IF({bare}="/",IF({rule}="/",{unread},{numeric}),IF({is_lettered},{lettered},{unread}))'
    return (
        f'IF({rule}="","{CONWAY}",IF({_is_skeleton(bare)},{spelled},IFERROR({_named(rule, LIFE_LIKE_RULES)},{unread})))'
    )


def generations_code(rule: str) -> str:
    """Give the form `B2/S/C3` for a Generations rule, and otherwise an error.

    `rule` has been through `plain`. It may be a name, or be spelled like `B2/S/C3` or `/2/3`.
    """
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
    """Give the digits between `letter` and the `other` letter, or the end."""
    start = f'FIND("{letter}",{rule})'
    return _without(f'MID({rule},{start}+1,FIND("{other}",{rule}&"{other}",{start})-{start}-1)', "/_")


def _named(rule: str, rules: Mapping[str, str]) -> str:
    """Look up the name `rule` in `rules`, and give its spelling or an error.

    A space marks the end of each name, because a `plain` rule holds no spaces.
    """
    by_key = {name_key(name): spelled for name, spelled in rules.items()}
    key = f'{rule}&" "'
    for ending in NAME_ENDINGS:
        key = f'SUBSTITUTE({key},{text(ending + " ")}," ")'
    keys = text(" " + " ".join(by_key) + " ")
    starts = list(accumulate((len(name) + 1 for name in by_key), initial=1))[:-1]
    index = f'MATCH(FIND(" "&{_without(key, NAME_FILLERS)},{keys}),{{{",".join(map(str, starts))}}},0)'
    return f"CHOOSE({index},{','.join(map(text, by_key.values()))})"


def has_shapes(rule: str) -> str:
    """Test whether the `plain` text looks like a rule with letters after its digits, names one, or is a MAP rule."""
    bare = _without(skeleton(rule), _SHAPE_LETTERS)
    skeletons = " ".join([*_SKELETONS, "//", "B/S/", "S/B/", "BS/", "SB/"])
    is_spelled = (
        f'AND(ISNUMBER(FIND(" "&{bare}&" "," {skeletons} ")),{skeleton(rule)}<>{rule},{skeleton(rule)}<>{bare})'
    )
    is_catagolues = f'LEFT({skeleton(rule)},3)="GBS"'
    is_named = f"ISTEXT({_named(rule, dict.fromkeys(ISOTROPIC_RULES, ''))})"
    return f'OR({is_spelled},{is_catagolues},AND(LEFT({rule},3)="MAP",LEN({rule})>8),{is_named})'


def born(code: str) -> str:
    """Give the half of a rule's code that says when a cell is born, such as `B3/`."""
    return f'LEFT({code},FIND("/",{code}))'


def survives(code: str) -> str:
    """Give the rest of a rule's code from the first slash on, such as `/S23`."""
    return f'MID({code},FIND("/",{code}),99)'


def states_ending(code: str) -> str:
    """Give the ending of a Generations rule's code, such as `/C3`, or "" for a rule with two states."""
    return f'MID({code},FIND("/C",{code}&"/C"),9)'


def in_words(code: str, half: str) -> str:
    """Give the counts in one `half` of the `code` in words, such as `2 or 3`."""
    listed = "&".join(f'IF(ISNUMBER(FIND({count},{half})),", {count}","")' for count in _COUNTS)
    several = f'REPLACE(MID({listed},3,99),LEN({listed})-4,1," or")'  # an error for fewer than two
    one = f'SUBSTITUTE(MID({listed}&", {NEVER}",3,99),", {NEVER}","")'
    return f"IF({code}={text(UNREADABLE_RULE)},{code},IFERROR({several},{one}))"


def is_edges(cell: str, wraps: Iterable[str]) -> str:
    """Test whether `cell` names one of `wraps`, by its short name or in the panel's words. A blank means none."""
    wraps = list(wraps)
    spellings = [*wraps, *(EDGE_WORDS[wrap].lower() for wrap in wraps), *([""] if "none" in wraps else [])]
    return f"OR({','.join(f'LOWER(TRIM({cell}))={text(spelling)}' for spelling in spellings)})"


def joins(cell: str, axis: str) -> str:
    """Test whether the edges named in `cell` wrap along `axis`, which is x or y."""
    return is_edges(cell, (axis, "both"))
