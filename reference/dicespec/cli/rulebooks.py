"""``dicespec rulebooks``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dicespec.cli import AsJson
from dicespec.cli.output import print_paths
from dicespec.core.catalogue import spec_directory
from dicespec.formats.files import write_folder

#: The vectors have a command of their own, and the TOML files are for the package alone.
_LEFT_OUT = (".json", ".toml")


def command(
    directory: Annotated[Path, Argument(help="Your docs folder.")] = Path("docs"),
    force: Annotated[bool, Option("--force", help="Replace files that differ.")] = False,
    as_json: AsJson = False,
) -> None:
    """Copy the rulebooks into your docs, for citations to link to.

    They go in a folder named spec, which is where the links of `dicespec clause --cite` lead.
    """
    spec = spec_directory()
    texts = {
        path.relative_to(spec).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(spec.rglob("[!.]*"))
        if path.is_file() and path.suffix not in _LEFT_OUT
    }
    folder = directory if directory.name == "spec" else directory / "spec"
    print_paths(write_folder(folder, texts, force=force), as_json=as_json)
