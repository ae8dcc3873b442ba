"""The options that several commands share."""

from collections.abc import Mapping
from typing import Annotated, Any

from typer import Option

from dicespec.cli.output import print_error
from dicespec.core.checks import shown
from dicespec.core.errors import InputError
from dicespec.engine.fields import counts_in_text, read_json
from dicespec.formats.tables import doubts

AsJson = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
Variants = Annotated[
    list[str] | None, Option("--variant", metavar="NAME", help="Play this variant. Repeatable.")
]
Rulings = Annotated[
    list[str] | None,
    Option(
        "--ruling",
        metavar="NAME=VALUE",
        help="Set a switch, such as refill=never or deck=10k:9,50k:6. Repeatable.",
    ),
]


def parse_rulings(settings: list[str] | None, option: str = "--ruling") -> dict[str, Any]:
    """Read each ``--ruling``. A deck is ``10k:9,50k:6``, or a JSON table."""
    rulings: dict[str, Any] = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"{option} takes NAME=VALUE, not {shown(setting)}")
        if name in rulings:
            raise InputError(f"the switch {shown(name)} is set twice")
        rulings[name] = _value(name, value)
    warn_of_doubts(rulings)
    return rulings


def warn_of_doubts(rulings: Mapping[str, Any]) -> None:
    """Warn of switches that can be played as they are, but were probably meant otherwise."""
    for doubt in doubts(rulings):
        print_error(f"warning: {doubt}")


def _value(name: str, text: str) -> object:
    if text.startswith("{"):
        return read_json(text, f"the value of {shown(name)}")
    if ":" not in text:
        return text
    for entry in text.split(","):
        if ":" not in entry:
            raise InputError(
                f"{shown(entry)} in {shown(name)} has no count; a comma only parts entries, "
                "as in 10k:9,50k:6"
            )
    return counts_in_text(text.split(","), f"the value of {shown(name)}")
