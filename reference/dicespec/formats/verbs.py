"""What the games' actions share as text: a verb, then its arguments."""

import re
from collections.abc import Callable, Collection, Mapping

from dicespec.core.checks import shown, unknown
from dicespec.core.errors import InputError
from dicespec.core.game import Action
from dicespec.formats.text import folded

Verbs = Mapping[str, Callable[[str], Action]]


def parse(verbs: Verbs, text: str, offered: Collection[str] = ()) -> Action:
    """Find the verb, and let it read the rest. With none, suggest one, or a word ``offered``."""
    clean = folded(text, "an action")
    for verb, read in verbs.items():
        if found := re.match(verb.replace("-", "[-_ ]?") + "(?![a-z-]) ?", clean):
            try:
                return read(clean[found.end() :])
            except InputError as error:
                raise InputError(f"cannot read {shown(text)}: {error}") from None
    raise unknown(re.split("[ ,]", clean)[0], offered or verbs, "action")


def verb_of(action: Action) -> str:
    """Return the first word of an action's text."""
    return str(action).partition(" ")[0]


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


def dice_words(text: str, marks: Collection[str] = ()) -> list[str]:
    """Split into single dice, even if they are run together: ``66w5`` is ``6 6w 5``."""
    die = rf"\d(?:{'|'.join(sorted(marks, key=len, reverse=True))})"
    dice: list[str] = []
    for word in words(text):
        found = re.findall(die, word)
        # Any other word stays whole, to be refused as it was typed. No die shows 0: ``03`` is 3.
        dice += found if "".join(found) == word and not word.startswith("0") else [word]
    return dice
