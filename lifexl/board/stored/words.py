"""The text that the panel's formulas show for a rule. templates/rule_formulas.py has the formulas themselves."""

import re

from lifexl.board.stored import names
from lifexl.life.rules import Rule, digits
from lifexl.sheet.values import Formula, Value

UNREADABLE_RULE, NEVER = "?", "never"

NOT_A_RULE = "That is not a rule. Pick one, or type B3/S23."
HAS_SHAPES = "Formulas cannot read a rule with letters."
HAS_DYING = "This sheet cannot follow a rule with dying cells."
NO_COLOURS = "To colour the dying cells, run: lifexl format"
NOT_EDGES = "Pick the edges from their list."


def in_words(counts: frozenset[int]) -> str:
    """List numbers of neighbours in words, such as `1, 2 or 5`."""
    return " or ".join(", ".join(digits(counts)).rsplit(", ", 1)) or NEVER


def coloured_states(message: Value) -> int | None:
    """Return the number of states that the board has colours for, which is written into the `message` formula.

    Return None if the panel's formulas cannot read a Generations rule.
    """
    found = re.search(r'<>"/C(\d{1,3})"', message.text) if isinstance(message, Formula) else None
    return int(found[1]) if found else None


def rule_in_words(rule: Rule, coloured: int | None = None) -> dict[str, str]:
    """Return what the panel's formulas show for `rule`, by name. `coloured` is the panel's `coloured_states`."""
    if not rule.counts_all_eight or (rule.has_dying_cells and coloured is None):
        message = HAS_DYING if rule.counts_all_eight else HAS_SHAPES
        return {
            names.CODE: UNREADABLE_RULE,
            names.BORN: UNREADABLE_RULE,
            names.SURVIVES: UNREADABLE_RULE,
            names.MESSAGE: message,
        }
    return {
        names.CODE: str(rule),
        names.BORN: in_words(rule.born),
        names.SURVIVES: in_words(rule.survives),
        names.MESSAGE: NO_COLOURS if rule.has_dying_cells and rule.states != coloured else "",
    }


def rule_in_digits(rule: Rule) -> dict[str, str]:
    """Return what the formulas show for `rule` in a panel that has no cell for the rule's code."""
    return {names.BORN: digits(rule.born), names.SURVIVES: digits(rule.survives)}
