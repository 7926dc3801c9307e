"""The panel's words for a rule, as its formulas give them. templates/reading.py has the formulas."""

from lifexl.board.stored import names
from lifexl.life.rules import Rule, digits

UNREAD, NEVER = "?", "never"

NOT_A_RULE = "That is not a rule. Pick one, or type B3/S23."
HAS_SHAPES = "Formulas cannot read a rule with letters."
NOT_EDGES = "Pick the edges from their list."


def in_words(counts: frozenset[int]) -> str:
    """As in `1, 2 or 5`."""
    return " or ".join(", ".join(digits(counts)).rsplit(", ", 1)) or NEVER


def rule_in_words(rule: Rule) -> dict[str, str]:
    if not rule.is_totalistic:
        return {names.CODE: UNREAD, names.BORN: UNREAD, names.SURVIVES: UNREAD, names.MESSAGE: HAS_SHAPES}
    return {
        names.CODE: str(rule),
        names.BORN: in_words(rule.born),
        names.SURVIVES: in_words(rule.survives),
        names.MESSAGE: "",
    }


def rule_in_digits(rule: Rule) -> dict[str, str]:
    """What a panel gives that has no cell for the rule's code."""
    return {names.BORN: digits(rule.born), names.SURVIVES: digits(rule.survives)}
