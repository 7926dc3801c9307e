"""The command line's wording of remedies, as flags and commands that can be pasted."""

import re

from lifexl.messages import Command, Option, SpelledOut


class _CommandLine(SpelledOut):
    def option(self, option: Option) -> str:
        flag = "-o" if option.name == "output" else f"--{option.name.replace('_', '-')}"
        return flag if option.value is None or option.value is True else f"{flag} {_quoted(str(option.value))}"

    def command(self, command: Command) -> str:
        return " ".join(["lifexl", command.name, *map(_quoted, command.arguments), *map(self.option, command.options)])


def _quoted(text: str) -> str:
    """Quote `text` if a shell needs that.

    Double quotes suit every system, but do not stop `$` or `!` in a POSIX shell.
    """
    if re.fullmatch(r"[\w.:/+-]+", text):
        return text
    return f"'{text}'" if re.search(r'["$`]', text) and "'" not in text else f'"{text}"'


COMMAND_LINE = _CommandLine()
