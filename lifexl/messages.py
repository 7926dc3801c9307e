"""Errors and notes as data, which each front end puts into its own words.

A message has a subject, a cause and remedies. The subject and the cause read the same everywhere. A remedy
that needs an option or a command holds that as an Option or a Command, which is a flag on the command line,
a keyword in Python and a button in Excel. A front end leaves out the remedies that it cannot offer.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self


class Option(NamedTuple):
    """An option that a remedy needs. `name` is its keyword in the Python API, and a switch has the value True."""

    name: str
    value: object = None


class Command(NamedTuple):
    """A lifexl command that a remedy suggests."""

    name: str
    arguments: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()


class Remedy:
    """One way out of an error, made of text, options and commands.

    A remedy that begins with a capital letter starts a new sentence. Any other is joined to the one before by "or".
    """

    def __init__(self, *parts: str | Option | Command) -> None:
        self.parts = parts

    @property
    def options(self) -> dict[str, object]:
        """The options that the remedy needs, including those of its commands."""
        own = [part for part in self.parts if isinstance(part, Option)]
        return dict(own + [option for command in self.commands for option in command.options])

    @property
    def commands(self) -> list[Command]:
        return [part for part in self.parts if isinstance(part, Command)]


class Message(NamedTuple):
    """An error or a note before it is worded. A remedy that is plain text is shown by every front end."""

    cause: str
    remedies: tuple[Remedy | str, ...] = ()
    subject: str = ""


class Wording:
    """Puts messages into words for one front end.

    This base class leaves out every `Remedy`, and shows only those that are plain text. Subclasses override `offer`.
    """

    def offer(self, remedy: Remedy) -> str | None:
        """Return the words for `remedy`, or None to leave it out."""
        return None

    def _remedy_sentences(self, message: Message) -> list[str]:
        """Word the remedies, drop any repeats, and join alternatives with "or"."""
        sentences: list[list[str]] = []
        for remedy in message.remedies:
            text = remedy if isinstance(remedy, str) else self.offer(remedy)
            if text and not any(text.lower() == seen.lower() for sentence in sentences for seen in sentence):
                if text[0].isupper() or not sentences:
                    sentences.append([])
                sentences[-1].append(text)
        return [", or ".join(sentence) for sentence in sentences]

    def sentences(self, message: Message) -> str:
        """Word `message` as an error, in full sentences."""
        text = f"{message.subject} {message.cause}" if message.subject else message.cause
        if message.remedies and not text.endswith((".", "?")):
            text += "."
        return " ".join([text, *(f"{way[0].upper()}{way[1:]}." for way in self._remedy_sentences(message))])

    def clauses(self, message: Message) -> str:
        """Word `message` as a note, in clauses joined by semicolons."""
        return "; ".join([message.cause, *(way[0].lower() + way[1:] for way in self._remedy_sentences(message))])

    def say(self, text: str) -> str:
        """Put a Note or a Summary into this front end's words. Return any other text unchanged."""
        if isinstance(text, Note):
            return self.clauses(text.message)
        return "\n".join(map(self.sentences, text.messages)) if isinstance(text, Summary) else text


class SpelledOut(Wording):
    """The wording for a front end that has every option and command. It writes them as Python unless overridden."""

    def offer(self, remedy: Remedy) -> str:
        return "".join(
            self.option(part) if isinstance(part, Option) else self.command(part) if isinstance(part, Command) else part
            for part in remedy.parts
        )

    def option(self, option: Option) -> str:
        """Write `option` as a keyword argument."""
        return f"`{option.name}=`" if option.value is None else f"{option.name}={option.value!r}"

    def command(self, command: Command) -> str:
        """Write `command` as a function call."""
        arguments = [
            *map(repr, command.arguments),
            *(f"{name}={'...' if value is None else repr(value)}" for name, value in command.options),
        ]
        return f"lifexl.{command.name}({', '.join(arguments)})"


PLAIN, PYTHON = Wording(), SpelledOut()


class Note(str):
    """A note with remedies. The string is worded for Python, and other front ends word its `message`."""

    message: Message

    def __new__(cls, cause: str, *remedies: Remedy | str) -> Self:
        message = Message(cause, remedies)
        note = super().__new__(cls, PYTHON.clauses(message))
        note.message = message
        return note

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.message.cause, *self.message.remedies


class Summary(str):
    """Several messages, one to a line. The string is worded for Python, and other front ends word its `messages`."""

    messages: tuple[Message, ...]

    def __new__(cls, lines: Iterable[Message | str]) -> Self:
        messages = tuple(Message(line) if isinstance(line, str) else line for line in lines)
        summary = super().__new__(cls, "\n".join(map(PYTHON.sentences, messages)))
        summary.messages = messages
        return summary

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.messages,)
