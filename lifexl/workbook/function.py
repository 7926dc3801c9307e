"""=LIFE(cells, [gens], [rule], [wrap]): a LAMBDA that a workbook keeps as a defined name.

Neighbours are counted by two matrix products. A tridiagonal matrix of ones on the left adds to each cell those above
and below it, and one on the right does the same across. Where the board wraps, the matrix has ones in its far corners.
"""

import re

from lifexl.life.rules import BOUNDED_WRAPS
from lifexl.workbook.panel import rule_formulas
from lifexl.workbook.panel.rule_formulas import READING

NAME = "LIFE"
BAD_RULE = "That is not a rule that LIFE can read. Try B3/S23."
BAD_WRAP = "The wrap is none, x, y or both."
BAD_GENS = "The generations are a whole number from 0 up."


def _tridiagonal(size: str, axis: str) -> str:
    apart = f"ABS(SEQUENCE({size})-SEQUENCE(1,{size}))"
    return f"({apart}<=1)+({apart}={size}-1)*(1+({size}=1))*{rule_formulas.joins('edges', axis)}"


_KNOWN = "{" + ";".join(f'"{name}","{spelled}"' for name, spelled in rule_formulas.KNOWN.items()) + "}"
_LET_VARIABLES = {
    "steps": 'IF(ISOMITTED(gens),1,IF(gens&""="",1,gens))',
    "edges": 'IF(ISOMITTED(wrap),"",wrap&"")',
    "known": _KNOWN,
    **{word: formula.replace("(rule)", '(IF(ISOMITTED(rule),"",rule&""))') for word, (_, formula) in READING.items()},
    # The next state of a dead cell with 0 to 8 live neighbours, and then of a live one.
    "fates": "&".join(f"COUNT(FIND({count},{half}))" for half in ("born", "survives") for count in range(9)),
    "height": "ROWS(cells)",
    "width": "COLUMNS(cells)",
    "down": _tridiagonal("height", "y"),
    "across": _tridiagonal("width", "x"),
    "start": "IFERROR(0+(cells+0=1),0)",
}
_BINDINGS = "".join(f"{name},{formula}," for name, formula in _LET_VARIABLES.items())
_NEXT = "LAMBDA(board,turn,0+MID(fates,1+MMULT(MMULT(down,board),across)+8*board,1))"
_RESULT = (
    f'IF(NOT(AND(readable,states=2)),"{BAD_RULE}",'
    f'IF(NOT({rule_formulas.is_edges("edges", BOUNDED_WRAPS)}),"{BAD_WRAP}",'
    f'IF(IFERROR(OR(steps+0<0,steps+0<>INT(steps)),TRUE),"{BAD_GENS}",'
    f"IF(steps+0=0,start,REDUCE(start,SEQUENCE(steps+0),{_NEXT})))))"
)

# The definition as it is typed into the Name Manager of an English Excel.
TYPED = f"LAMBDA(cells,[gens],[rule],[wrap],LET({_BINDINGS}{_RESULT}))"

_NEW_FUNCTIONS = ("LAMBDA", "LET", "ISOMITTED", "SEQUENCE", "REDUCE")


def _prefixed(match: re.Match[str]) -> str:
    word = match[0]
    if word.startswith("["):
        return f"_xlop.{word[1:-1]}"
    if word in _NEW_FUNCTIONS:
        return f"_xlfn.{word}"
    return f"_xlpm.{word}" if word.isalpha() and word.islower() else word


# The definition as a file holds it, with prefixes on new functions and on parameters, which are the lower-case words.
STORED = re.sub(r'"[^"]*"|\[\w+\]|[A-Za-z]+', _prefixed, TYPED)


def is_own(definition: str) -> bool:
    """Return whether a name's definition is this function, from any version of lifexl and in any language of Excel."""
    return BAD_WRAP in definition
