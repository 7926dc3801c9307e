"""The add-in's shortcuts, which a template's panel also lists."""

import re
from collections.abc import Mapping

from lifexl.errors import UsageError

DEFAULT_KEYS: Mapping[str, str] = {
    "step": "Ctrl+Shift+N",
    "run": "Ctrl+Shift+M",
    "back": "Ctrl+Shift+J",
    "toggle": "Ctrl+Shift+K",
}

_MODIFIERS = {"Ctrl": "^", "Alt": "%", "Shift": "+"}


def parse_key(text: str) -> str:
    """Return the standard spelling of a shortcut, or refuse it. A letter alone means Ctrl+Shift with that letter."""
    *held, key = (part.strip().capitalize() for part in text.split("+"))
    held = [{"Control": "Ctrl", "Option": "Alt"}.get(name, name) for name in held]
    is_function_key = re.fullmatch(r"F([1-9]|1[0-2])", key)
    if not held and not is_function_key:
        held = ["Ctrl", "Shift"]
    is_typing = not is_function_key and held == ["Shift"]
    if is_typing or not (is_function_key or re.fullmatch(r"[A-Z0-9]", key)) or set(held) - set(_MODIFIERS):
        raise UsageError(
            f"{text!r} is not a shortcut that Excel can bind. Write Ctrl, Alt or Shift with a letter, a digit "
            "or F1 to F12, as in Ctrl+Shift+Y. Excel cannot see the Command key."
        )
    return "+".join([*(name for name in _MODIFIERS if name in held), key])


def on_key_code(shortcut: str) -> str:
    """Return a shortcut as Application.OnKey spells it, such as `^+n` for `Ctrl+Shift+N`."""
    *held, key = shortcut.split("+")
    return "".join(_MODIFIERS[name] for name in held) + (key.lower() if len(key) == 1 else f"{{{key}}}")
