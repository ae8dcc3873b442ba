"""Which set-ups a run covers, and the features that tell them apart."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, product
from typing import Any, NamedTuple

from attrs import evolve, frozen

from dicespec.core.catalogue import clauses
from dicespec.core.checks import listed, one_of
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game
from dicespec.core.switches import readings, switches
from dicespec.core.wording import joined
from dicespec.formats import Record
from dicespec.formats.setups import find_game, rulings_of, some_setup
from dicespec.formats.text import slug
from dicespec.games import GAMES

SEATS = range(1, 9)

#: Values for the switches that have no named ones. The small deck runs out.
_SAMPLES: Mapping[str, tuple[Any, ...]] = {
    "deck": (
        {"10000": 9, "20000": 4, "50000": 6, "70000": 2},
        {"10000": 12, "30000": 12, "50000": 16, "80000": 12},
    ),
    "action-deck": ({"reroll": 1, "take-back": 7},),
    "lane": ("SWBWRPWOBWPWG", "SWWPBWRWBPWWOWRPWBWWG"),
}
#: The variant without which a switch changes nothing.
_NEEDS = {"spare-white": "phantom", "action-deck": "action-cards"}


class Feature(NamedTuple):
    """Something in a ``start`` request that a program may or may not offer."""

    key: str
    name: str = ""
    value: str = ""

    def left_out_of(self, record: Record) -> Record:
        """Take this variant or switch out of a record."""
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
    return [Feature("variants", name) for name in record.variants] + [
        Feature("rulings", name, "" if name in _SAMPLES else value)
        for name, value in record.rulings.items()
    ]


def features(record: Record) -> list[Feature]:
    """List all that a program must offer to play a record."""
    given = ((POSITION, record.position), (FIRST, record.first))
    openings = [feature for feature, value in given if value is not None]
    return [Feature("players", str(record.players)), *options(record), *openings]


def is_playable(setup: Record) -> bool:
    """Whether the rules allow a record's set-up."""
    try:
        setup.setup()
    except RuleViolation:
        return False
    return True


def selects(names: Iterable[str], clause: str) -> bool:
    """Whether one of these clauses, sections or books takes in the clause."""
    return any(f"{clause}.".startswith(f"{name}.") for name in names)


def selector(name: str) -> str:
    """Accept the id of a clause, or of its section or book."""
    known = {
        ".".join(clause.split(".")[:parts]): None for clause in clauses() for parts in (3, 2, 1)
    }
    return one_of(name, known, "clause")


@frozen
class Scope:
    """One game, and what the user has pinned. Whatever is ``None`` is varied."""

    game: Game
    players: int | None = None
    variants: tuple[str, ...] | None = None
    rulings: Mapping[str, Any] | None = None
    clauses: tuple[str, ...] = ()

    def wants(self, ids: Iterable[str]) -> bool:
        """Whether any of these clauses passes the filter."""
        return not self.clauses or any(selects(self.clauses, clause) for clause in ids)

    def concerns(self, setup: Record) -> bool:
        """Whether a clause that passes the filter governs games in this set-up."""
        absent = set(self.game.VARIANTS) - set(setup.variants)
        parts = (clause.split(".") for clause in clauses())
        return self.wants(
            ".".join(p) for p in parts if p[0] in self.game.BOOKS and p[1] not in absent
        )

    def pins(self, feature: Feature) -> bool:
        """Whether the user asked for this variant or switch."""
        return feature.name in (*(self.variants or ()), *(self.rulings or ()))

    def imposed(self, record: Record) -> Record | None:
        """Give a record what is pinned, unless it needs something else."""
        if self.players not in {None, record.players}:
            return None
        variants = record.variants if self.variants is None else self.variants
        rulings = record.rulings if self.rulings is None else self.rulings
        if set(record.variants) <= set(variants) and set(record.rulings) <= set(rulings):
            return evolve(record, variants=variants, rulings=rulings)
        return None

    def seatings(self, variants: Iterable[str], rulings: Mapping[str, Any]) -> list[Record]:
        """List the set-ups with these variants and switches, for each player count in scope."""
        chosen = Record(game=self.game.NAME, players=0, variants=tuple(variants), rulings=rulings)
        setups = (self.imposed(evolve(chosen, players=players)) for players in SEATS)
        return [setup for setup in setups if setup and is_playable(setup)]

    def settings(self) -> Iterator[tuple[str, Any]]:
        """Yield every switch with each value to try, other than its default."""
        for name, switch in switches(self.game.Setup).items():
            yield from product([name], _SAMPLES.get(name) or readings(switch)[1:])

    def plain_setups(self) -> list[Record]:
        """List the base game, then each variant and each switch alone, at every player count."""
        setups = self.seatings((), {})
        for variant in self.game.VARIANTS if self.variants is None else ():
            setups += self.seatings([variant], {})
        for name, value in self.settings() if self.rulings is None else ():
            setups += self.seatings([_NEEDS[name]] if name in _NEEDS else [], {name: value})
        return setups


def scopes(
    game: str | None,
    players: int | None,
    variants: Iterable[str],
    rulings: Mapping[str, Any] | None,
    ids: Iterable[str],
) -> list[Scope]:
    """Return the scope of each game that can be played as the user has narrowed it."""
    wanted = tuple(selector(name) for name in listed(ids, "the clauses"))
    variants = tuple(slug(name, "a variant") for name in listed(variants, "the variants"))
    games = [find_game(game)] if game is not None else _games_with(variants, rulings or {})
    found, refusals = [], []
    for each in games:
        try:
            setup = some_setup(each, players, variants, rulings)
        except RuleViolation as refusal:
            refusals.append(refusal)
            continue
        scope = Scope(
            each, players, setup.variants or None, rulings_of(setup) if rulings else None, wanted
        )
        if any(map(scope.concerns, scope.plain_setups())):
            found.append(scope)
    if not found:
        raise refusals[0] if refusals else InputError("no clause in the filter governs these games")
    return found


def _games_with(variants: Iterable[str], rulings: Iterable[str]) -> list[Game]:
    """List the games that have these variants and switches."""
    games = list(GAMES.values())
    for name in variants:
        one_of(name, [known for game in games for known in game.VARIANTS], "variant")
        games = [game for game in games if name in game.VARIANTS]
    for name in (slug(switch, "a switch") for switch in rulings):
        one_of(name, [known for game in games for known in switches(game.Setup)], "switch")
        games = [game for game in games if name in switches(game.Setup)]
    return games
