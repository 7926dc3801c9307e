"""Formulas that read a rule and edges as life/rule_text.py does, one short step at a time.

In a step, a word in small letters stands for an earlier step, or for `rule`, which is what the user typed, or for
`known`, which is the table KNOWN. A panel gives each step a cell, and =LIFE gives each a variable. Only functions of
Excel 2007 are used, so that LibreOffice works them out too. None depends on the user's language or regional settings.
"""

import re
from collections.abc import Callable, Iterable

from lifexl.life.rule_text import NAME_FILLERS, NAMED_RULES, name_key
from lifexl.life.rules import CONWAY, EDGE_WORDS, MOST_STATES

KNOWN = {name_key(name): spelled.upper() for name, spelled in NAMED_RULES.items()}

# What is left of each spelling of a rule's counts once its digits are taken out.
_SKELETONS = "BS B/S B_S SB S/B S_B /"
_SHAPE_LETTERS = "CEKAINYQJRTWZ-HVG"
_CURLY, _DOTTED_I = "\N{RIGHT SINGLE QUOTATION MARK}", "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}"


def _replaced(formula: str, *pairs: tuple[str, str]) -> str:
    for old, new in pairs:
        formula = f'SUBSTITUTE({formula},"{old}","{new}")'
    return formula


def _without(formula: str, pieces: Iterable[str]) -> str:
    return _replaced(formula, *((piece, "") for piece in pieces))


def _after(letter: str, other: str, if_numeric: str) -> str:
    """Give the digits between `letter` and the `other` letter, or those of a rule that has no letters."""
    start = f'FIND("{letter}",counts)'
    return f'IFERROR(IF(bare="/",{if_numeric},MID(counts,{start},FIND("{other}",counts&"{other}",{start})-{start})),"")'


def _among(digits: str, counts: str) -> str:
    """Give those of `counts` that are among `digits`, in order, each after a space."""
    return "&".join(f'IF(ISERR(FIND({count},{digits})),""," {count}")' for count in counts)


# The label and the formula of each step, by its word. Under Turkish settings, UPPER gives an I with a dot.
READING = {
    "typed": (
        "In capitals",
        _replaced(_without("UPPER(rule)", " \N{NO-BREAK SPACE}"), (_DOTTED_I, "I"), (_CURLY, "'")),
    ),
    "title": ("As a name", _without('typed&" "', ["'SGAMEOFLIFE ", "'SLIFE ", *NAME_FILLERS[:-1], " "])),
    "spelled": (
        "Looked up",
        f'IF(typed="","{CONWAY}",IFERROR(IF(EXACT(VLOOKUP(title,known,1,0),title),VLOOKUP(title,known,2,0),typed),typed))',
    ),
    "counts": ("Up to a second /", 'IFERROR(LEFT(spelled,FIND("/",spelled,FIND("/",spelled)+1)-1),spelled)'),
    "ending": ("After a second /", 'MID(spelled,LEN(counts)+2+(MID(spelled,LEN(counts)+2,1)="C"),99)'),
    "states": (
        "States",
        'IF(LEN(counts)=LEN(spelled),2,IFERROR(VALUE(ending)*(TEXT(VALUE(ending),REPT("0",LEN(ending)))=ending),0))',
    ),
    "bare": ("Without digits", _without("counts", "012345678")),
    "readable": (
        "Rule can be read",
        f'AND(states>=2,states<={MOST_STATES},spelled<>"/",ISNUMBER(FIND(" "&bare&" "," {_SKELETONS} ")),'
        'OR(bare="/",AND(LEFT(counts)=LEFT(bare),ISNUMBER(FIND(MID(bare,2,2),counts)))))',
    ),
    "born": ("The B part", _after("B", "S", 'MID(counts,FIND("/",counts),99)')),
    "survives": ("The S part", _after("S", "B", 'LEFT(counts,FIND("/",counts))')),
}
_LETTERS = "{" + ",".join(f'"{letter}"' for letter in _SHAPE_LETTERS) + "}"
# The further steps by which a panel puts the rule in words, or says why it cannot.
EXPLAINING = {
    "sparse": ("B, up to 4", _among("born", "01234")),
    "births": ("B in order", f"TRIM(sparse&{_among('born', '5678')})"),
    "lonely": ("S, up to 4", _among("survives", "01234")),
    "survivals": ("S in order", f"TRIM(lonely&{_among('survives', '5678')})"),
    "letters": ("Other letters", f'SUMPRODUCT(LEN(bare&ending)-LEN(SUBSTITUTE(bare&ending,{_LETTERS},"")))'),
    "shapes": (
        "Counts shapes",
        'OR(AND(letters>0,LEN(bare)-letters<4,LEN(bare)<LEN(counts),OR(ISNUMBER(FIND("/",bare)),ISNUMBER(FIND("S",bare)))),'
        'AND(LEFT(spelled,3)="MAP",LEN(spelled)>8))',
    ),
}


def with_words_replaced(formula: str, replacement: Callable[[str], str]) -> str:
    """Return `formula` with each word in small letters replaced, except within quotes."""
    return re.sub(r'("[^"]*")|\b[a-z]+\b', lambda match: match[1] or replacement(match[0]), formula)


def is_edges(cell: str, wraps: Iterable[str]) -> str:
    """Test whether `cell` names one of `wraps`, by its short name or in the panel's words. A blank means none.

    Two spaces part the spellings, because TRIM leaves no text with two. Under Turkish settings, LOWER misspells an I.
    """
    wraps = list(wraps)
    spellings = [*wraps, *(EDGE_WORDS[wrap].lower() for wrap in wraps), *([""] if "none" in wraps else [])]
    return f'ISNUMBER(FIND("  "&LOWER(SUBSTITUTE(TRIM({cell}),"I","i"))&"  ","  {"  ".join(spellings)}  "))'


def joins(cell: str, axis: str) -> str:
    """Test whether the edges named in `cell` wrap along `axis`, which is x or y."""
    return is_edges(cell, (axis, "both"))
