"""What the games' actions share as text: a verb, then its arguments."""

import re
from collections.abc import Callable, Mapping

from dicespec.core.checks import one_of, shown
from dicespec.core.errors import InputError
from dicespec.core.game import Action
from dicespec.formats.text import folded

Verbs = Mapping[str, Callable[[str], Action]]


def parse(verbs: Verbs, text: str) -> Action:
    """Find the verb, and let it read the rest."""
    clean = folded(text, "an action")
    for verb, read in verbs.items():
        if found := re.match(verb.replace("-", "[-_ ]?") + "(?![a-z-]) ?", clean):
            try:
                return read(clean[found.end() :])
            except InputError as error:
                raise InputError(f"cannot read {shown(text)}: {error}") from None
    # No verb matched, so this refuses the first word and suggests the nearest.
    return verbs[one_of(re.split("[ ,]", clean)[0], verbs, "action")]("")


def alone(action: Action) -> Callable[[str], Action]:
    """Read a verb that takes no arguments."""

    def read(rest: str) -> Action:
        if rest:
            raise InputError(f"nothing may follow '{action}'")
        return action

    return read


def words(text: str) -> list[str]:
    """Split at spaces and commas."""
    return text.replace(",", " ").split()
