"""The panel's formulas for the population and the share alive.

On the open plane, the population formula adds the cells outside the window.
"""

import re
from collections.abc import Mapping

from lifexl.board.stored import names
from lifexl.board.stored.words import NOT_A_RULE
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block, Formula, Value

_CELLS = r"(?:[$A-Z0-9:]+|#REF!)"
_COUNTED = r'(1|">0"|TRUE|TRUE\(\))'
_VISIBLE, _SIZE = rf"COUNTIF\({_CELLS},{_COUNTED}\)", rf"\(ROWS\({_CELLS}\)\*COLUMNS\({_CELLS}\)\)"
_COUNTING = {
    names.POPULATION: rf"{_VISIBLE}(\+(.+!)?{names.OUTSIDE})?",
    names.SHARE: rf"({_VISIBLE}|{_CELLS})/{_SIZE}",
}
# The formulas that read the rule differ between versions of lifexl, but all are long and contain these calls. The
# message's formula is known by its words instead.
_SHORTEST_RULE_FORMULA, _RULE_FORMULA_CALLS = 150, ("ISNUMBER(FIND(", "SUBSTITUTE(", "MID(")


def counting_formulas(board: str, live: str, population: str | None) -> dict[str, str]:
    """Return the formulas for the population and the share alive.

    `population` is the address of the population's cell on a board with edges, and None on the open plane.
    """
    visible, size = f"COUNTIF({board},{live})", f"(ROWS({board})*COLUMNS({board}))"
    if population is None:
        return {names.POPULATION: f"{visible}+{names.OUTSIDE}", names.SHARE: f"{visible}/{size}"}
    return {names.POPULATION: visible, names.SHARE: f"{population}/{size}"}


def is_own_formula(name: str, value: Value) -> bool:
    """Return whether `value` is the formula that some version of lifexl puts in the panel's cell called `name`."""
    if not isinstance(value, Formula) or name not in (*names.FIGURES, names.MESSAGE):
        return False
    if name == names.MESSAGE:
        return NOT_A_RULE in value.text
    if name not in _COUNTING:
        return len(value.text) > _SHORTEST_RULE_FORMULA and all(call in value.text for call in _RULE_FORMULA_CALLS)
    return bool(re.fullmatch(_COUNTING[name], value.text.replace(" ", "").replace(";", ","), re.I))


def ensure_counts_outside(sheet: Sheet, places: Mapping[str, Area], values: Mapping[str, Value]) -> bool:
    """Rewrite the panel's formulas, if need be, so that the population includes the cells outside the window.

    Return False if that cannot be done, because their cells are locked or the user has edited them.
    """
    population, share = values.get(names.POPULATION), values.get(names.SHARE)
    if not isinstance(population, Formula) or names.OUTSIDE.upper() in population.text.upper():
        return True
    counted = re.fullmatch(rf"COUNTIF\(([$\w:]+),{_COUNTED}\)", population.text)
    if not counted or not is_own_formula(names.SHARE, share):
        return False
    formulas = counting_formulas(counted[1], counted[2], None)
    if any(sheet.obstacles(places[name]) for name in formulas):
        return False
    for name, text in formulas.items():
        sheet.write(places[name], Block.of([[Formula(text, None)]]))
    return True
