"""``dicespec vectors``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dicespec.cli import AsJson
from dicespec.cli.output import print_paths
from dicespec.conformance.vectors import export


def command(
    directory: Annotated[Path, Argument(help="Where to put them.")] = Path("vectors"),
    force: Annotated[bool, Option("--force", help="Replace files that differ.")] = False,
    as_json: AsJson = False,
) -> None:
    """Export the directed cases as JSON, for tests in any language.

    A README.md that describes the format is written beside them.
    """
    print_paths(export(directory, force=force), as_json=as_json)
