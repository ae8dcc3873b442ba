"""The things in a ``start`` request that a program may or may not offer."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from attrs import evolve

from dicespec.core.checks import readings, switches
from dicespec.core.wording import joined
from dicespec.formats import Record
from dicespec.games import game_named


class Feature(NamedTuple):
    """A key of the request and, for a variant or a switch, its name and any named value."""

    key: str
    name: str = ""
    value: str = ""

    def left_out_of(self, record: Record) -> Record:
        """Take this variant, switch or first seat out of a record."""
        if self == FIRST:
            return evolve(record, first=None)
        variants = tuple(name for name in record.variants if name != self.name)
        rulings = {name: value for name, value in record.rulings.items() if name != self.name}
        return evolve(record, variants=variants, rulings=rulings)


POSITION, FIRST = Feature("position"), Feature("first")


def described(some: Iterable[Feature]) -> str:
    """Name some features, kind by kind."""
    phrases = []
    for key, group in groupby(sorted(some), lambda feature: feature.key):
        names = [f"{each.name}={each.value}".rstrip("=") for each in group]
        wording = {
            "players": f"games for {joined(names)}",
            "variants": f"the variant{'s' * (len(names) > 1)} {joined(names)}",
            "rulings": f"the switch{'es' * (len(names) > 1)} {joined(names)}",
        }
        phrases.append(wording.get(key, f"'{key}'"))
    return "; ".join(phrases)


def options(record: Record) -> list[Feature]:
    """List a record's variants and switches."""
    known = switches(game_named(record.game).Setup)
    return [Feature("variants", name) for name in record.variants] + [
        Feature("rulings", name, value if readings(known[name]) else "")
        for name, value in record.rulings.items()
    ]


def features(record: Record) -> list[Feature]:
    """List all that a program must offer to play a record."""
    given = ((POSITION, record.position), (FIRST, record.first))
    openings = [feature for feature, value in given if value is not None]
    return [Feature("players", str(record.players)), *options(record), *openings]
