"""The panel's formulas for the population and the share alive. On the open plane the first adds what is outside."""

import re
from collections.abc import Mapping

from lifexl.board.stored import names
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
_LONGER_THAN_TYPED = 150  # characters. The formulas that read the rule differ between versions, and all are long


def counting_formulas(board: str, live: str, population: str | None) -> dict[str, str]:
    """`population` is the cell of that name on a board with edges, and None on the open plane."""
    visible, size = f"COUNTIF({board},{live})", f"(ROWS({board})*COLUMNS({board}))"
    if population is None:
        return {names.POPULATION: f"{visible}+{names.OUTSIDE}", names.SHARE: f"{visible}/{size}"}
    return {names.POPULATION: visible, names.SHARE: f"{population}/{size}"}


def is_own_formula(name: str, value: Value) -> bool:
    """Whether the panel's cell of that name holds the formula that this lifexl or an earlier one put there."""
    if not isinstance(value, Formula) or name not in (*names.FIGURES, names.MESSAGE):
        return False
    if name not in _COUNTING:
        return len(value.text) > _LONGER_THAN_TYPED
    return bool(re.fullmatch(_COUNTING[name], value.text.replace(" ", "").replace(";", ","), re.I))


def count_outside(sheet: Sheet, places: Mapping[str, Area], values: Mapping[str, Value]) -> bool:
    """Whether the panel counts the whole plane. One made for edges is changed to, unless it is locked or edited."""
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
