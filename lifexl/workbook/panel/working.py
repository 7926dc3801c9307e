"""The panel's working: the helper cells that read the rule and the edges, and the table of rules' names.

They lie below all else, in the panel's columns. They are on the board's own sheet so that a copy of that sheet reads
its own rule. Each formula is short enough to follow, and under the 255 characters that Excel for Mac takes from a
program.
"""

from collections.abc import Iterable, Mapping

from lifexl.sheet.area import Area
from lifexl.sheet.values import Formula, Value
from lifexl.workbook import names
from lifexl.workbook.panel import rule_formulas
from lifexl.workbook.panel.words import (
    HAS_DYING,
    HAS_SHAPES,
    NEVER,
    NO_COLOURS,
    NOT_A_RULE,
    NOT_EDGES,
    UNREADABLE_RULE,
)

_HEADING, _TABLE_HEADING = "Working: how the rule is read", "Named rules. Do not change them."
_STEPS = {
    **rule_formulas.READING,
    **rule_formulas.EXPLAINING,
    "fault": ("What is wrong", f'IF(readable,"",IF(shapes,"{HAS_SHAPES}","{NOT_A_RULE}"))'),
}
# The rows of the two headings, counted from 0, and the number of rows.
HEADINGS = 0, len(_STEPS) + 2
HEIGHT = HEADINGS[1] + 1 + len(rule_formulas.KNOWN)


class Working:
    """The working at `area`, for a panel with these named `cells` that accepts these `wraps`."""

    def __init__(self, area: Area, cells: Mapping[str, Area], wraps: Iterable[str]) -> None:
        self._steps = {**_STEPS, "edges": ("Edges can be read", rule_formulas.is_edges("wrap", wraps))}
        places = {word: Area.at(row, area.right) for row, word in enumerate(self._steps, area.top + 1)}
        places |= {"rule": cells[names.RULE], "wrap": cells[names.WRAP], "code": cells[names.CODE]}
        places["known"] = area._replace(top=area.top + HEADINGS[1] + 1)
        self._addresses = {word: cell.absolute for word, cell in places.items()}

    def rows(self) -> list[tuple[str, Value]]:
        """Return each row's label and value. No result is stored, because a spreadsheet works them out on opening."""
        steps = [(label, Formula(self._with_cells(formula), None)) for label, formula in self._steps.values()]
        return [(_HEADING, None), *steps, (_TABLE_HEADING, None), *rule_formulas.KNOWN.items()]

    def panel_formulas(self, coloured_states: int | None) -> dict[str, str]:
        """Return the panel's formulas that say what the rule is, or what is wrong with it, by their cells' names."""
        unread, is_run = f'"{UNREADABLE_RULE}"', "readable" if coloured_states else "AND(readable,states=2)"
        ending = 'IF(states>2,"/C"&states,"")'
        bad_rule = "fault" if coloured_states else f'IF(readable,"{HAS_DYING}",fault)'
        if_read = f'IF(edges,"","{NOT_EDGES}")'
        if coloured_states:
            if_read = f'IF(AND(states>2,states<>{coloured_states}),"{NO_COLOURS}",{if_read})'

        def in_words(counts: str) -> str:
            last = f'SUBSTITUTE({counts}," ","|",MAX(1,(LEN({counts})-1)/2))'
            listed = f'SUBSTITUTE(SUBSTITUTE({last}," ",", "),"|"," or ")'
            return f'IF(code={unread},{unread},IF({counts}="","{NEVER}",{listed}))'

        formulas = {
            names.CODE: f'IF({is_run},SUBSTITUTE("B"&births&"/S"&survivals," ","")&{ending},{unread})',
            names.BORN: in_words("births"),
            names.SURVIVES: in_words("survivals"),
            names.MESSAGE: f"IF(code={unread},{bad_rule},{if_read})",
        }
        return {name: self._with_cells(formula) for name, formula in formulas.items()}

    def _with_cells(self, formula: str) -> str:
        return rule_formulas.with_words_replaced(formula, self._addresses.__getitem__)
