"""What a program can rely on, as plain data. Run on a release, this prints the file for tests/released/."""

import inspect
import json

import click

import lifexl
from lifexl.cli import cli


def commands(group=cli, path="lifexl"):
    found = {}
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            found |= commands(command, f"{path} {name}")
            continue
        arguments = [param for param in command.params if isinstance(param, click.Argument)]
        options = [param for param in command.params if isinstance(param, click.Option)]
        found[f"{path} {name}"] = {
            "arguments": ["required" if argument.required else "optional" for argument in arguments],
            "switches": sorted(flag for option in options if option.is_flag for flag in option.opts),
            "options": sorted(flag for option in options if not option.is_flag for flag in option.opts),
        }
    return found


def parameters(thing):
    """Each parameter's name, kind and default."""
    return [
        " ".join([p.name, p.kind.name.lower(), "required" if p.default is p.empty else repr(p.default)])
        for p in inspect.signature(thing).parameters.values()
    ]


def surface():
    public = {name: getattr(lifexl, name) for name in lifexl.__all__}
    errors = {name: kind for name, kind in public.items() if isinstance(kind, type) and issubclass(kind, Exception)}
    return {
        "commands": commands(),
        "signatures": {name: parameters(thing) for name, thing in public.items() if name not in errors},
        "errors": {name: [base.__name__ for base in kind.__mro__[1:-2]] for name, kind in errors.items()},
    }


if __name__ == "__main__":
    print(json.dumps(surface(), indent=1))
