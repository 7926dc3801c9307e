"""Help that is set out in sections, which click does not do by itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click


class SectionedGroup(click.Group):
    """A group whose help lists the commands under the headings of `sections`, with no summary cut short."""

    def __init__(self, sections: Mapping[str, Sequence[click.Command]], **options: Any) -> None:
        self.sections = sections
        super().__init__(commands=[each for section in sections.values() for each in section], **options)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, commands in self.sections.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{each.name:{width}}", each.get_short_help_str(limit=500)) for each in commands])


class FindingOption(click.Option):
    """An option that says where the board is, or how its live and dead cells are shown."""


class Command(click.Command):
    """A command whose help lists the options for finding the board under a heading of their own."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        records = [(option, record) for option in options if (record := option.get_help_record(ctx))]
        for heading, is_finding in (("Options", False), ("Finding the board", True)):
            if rows := [record for option, record in records if isinstance(option, FindingOption) == is_finding]:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def command(function: Callable[..., Any]) -> Command:
    return click.command(cls=Command)(function)
