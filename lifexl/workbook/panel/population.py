"""The panel's formulas for the population and the share alive.

On the open plane, the population formula adds the cells outside the window.
"""

from lifexl.workbook import names


def counting_formulas(board: str, live: str, population: str) -> dict[str, str]:
    """Return the two formulas for a board with edges. `population` is the address of the population's cell."""
    size = f"(ROWS({board})*COLUMNS({board}))"
    return {names.POPULATION: f"COUNTIF({board},{live})", names.SHARE: f"{population}/{size}"}


def counting_outside(formulas: dict[str, str]) -> dict[str, str]:
    """Return the `counting_formulas` as they must be on the open plane."""
    visible, size = formulas[names.POPULATION], formulas[names.SHARE].rpartition("/")[2]
    return {names.POPULATION: f"{visible}+{names.OUTSIDE}", names.SHARE: f"{visible}/{size}"}
