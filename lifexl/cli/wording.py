"""Remedies as the command line words them: flags and commands that can be pasted."""

import re

from lifexl.messages import Command, Option, SpelledOut


class _CommandLine(SpelledOut):
    def option(self, option: Option) -> str:
        flag = "-o" if option.name == "output" else f"--{option.name.replace('_', '-')}"
        return flag if option.value is None or option.value is True else f"{flag} {_word(str(option.value))}"

    def command(self, command: Command) -> str:
        return " ".join(["lifexl", command.name, *map(_word, command.arguments), *map(self.option, command.options)])


def _word(text: str) -> str:
    """Quoted if a shell needs it. Double quotes suit every system, but do not stop `$` or `!` in a POSIX shell."""
    if re.fullmatch(r"[\w.:/+-]+", text):
        return text
    return f"'{text}'" if re.search(r'["$`]', text) and "'" not in text else f'"{text}"'


COMMAND_LINE = _CommandLine()
