"""What has been released keeps working. Run this file to print the present list."""

import inspect
import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import pytest
import typer

from dicespec.cli.app import COMMANDS

HERE = Path(__file__).parent
NOT_PROMISED = {"phase", "extras", "ruleset"}


def parameters(function):
    """Write a signature with no types, and with each default as a bare ``=``."""
    signature = inspect.signature(function)
    bare = [
        each.replace(
            annotation=each.empty, default=each.empty if each.default is each.empty else ...
        )
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "")


def described(name, value):
    if inspect.isfunction(inspect.unwrap(value)):
        return name + parameters(value)
    if not inspect.isclass(value):
        return name
    ours = [kind for kind in value.__mro__ if kind.__module__.startswith("dicespec")]
    members = {member for kind in ours for member in vars(kind) if not member.startswith("_")}
    built = any({"__init__", "__new__"} & set(vars(kind)) for kind in ours)
    takes = parameters(value) if built and Protocol not in value.__bases__ else ""
    return " .".join([name + takes, *sorted(members - NOT_PROMISED)])


def flags(command):
    app = typer.Typer(add_completion=False)
    app.command()(import_module(f"dicespec.cli.{command}").command)
    options = [name for each in typer.main.get_command(app).params for name in each.opts]
    return " ".join(["dicespec", command, *options])


def present(without=None):
    manual = (HERE.parent / "docs/api.md").read_text(encoding="utf-8")
    paths = re.findall(r"automodule:: (\S+)", manual)
    for module in (import_module(path) for path in paths if path != without):
        for name in module.__all__:
            yield described(f"{module.__name__}.{name}", getattr(module, name))
    yield from map(flags, COMMANDS)


def test_the_public_surface_is_as_listed():
    """A line of released-api.txt may gain optional arguments and members, and never lose any."""
    listed = (HERE / "released-api.txt").read_text(encoding="utf-8").splitlines()
    absent = None if find_spec("pyspiel") else "dicespec.adapters.openspiel"
    assert list(present(absent)) == [line for line in listed if not line.startswith(f"{absent}.")]
    if absent:
        pytest.skip(f"OpenSpiel is not installed; all passed but {absent}")


if __name__ == "__main__":
    print(*present(), sep="\n")
