"""Which set-ups a run is about."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product
from typing import Any

from attrs import evolve, field, frozen

from dicespec.core.checks import listed, one_of
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game
from dicespec.core.switches import switches
from dicespec.formats import Record
from dicespec.formats.setups import find_game, some_setup
from dicespec.formats.text import amount, slug
from dicespec.games import GAMES
from dicespec.verification.rulebooks import RULEBOOKS

_COUNTS = range(1, 9)
_LANES = (
    *(f"S{'W' * squares}G" for squares in (10, 11, 29, 30)),
    *("SWBRPOWBRPOWG", "WWWWWWWWWWWWG", "SWWWWWWWWWWWW", "SWWWWWSWWWWWWG", "SWWWWWGWWWWWWG"),
    *("SWWWWWXWWWWWWG", "SWWWWWWWWWWWGW"),
)


@frozen
class Scope:
    """The set-ups of one game that have these choices. ``None`` leaves a choice open."""

    game: Game
    players: int | None = None
    variants: tuple[str, ...] | None = None
    rulings: Mapping[str, Any] = field(factory=dict)

    def choices(self, players: int, variants: Iterable[str]) -> Record:
        """Write down one set-up, playable or not, that has the scope's switches."""
        names = tuple(name for name in self.game.VARIANTS if name in set(variants))
        return Record(game=self.game.NAME, players=players, variants=names, rulings=self.rulings)

    def allows(self, players: int, variants: Iterable[str]) -> bool:
        """Whether the spec lets so many play these variants."""
        return not RULEBOOKS[self.game.NAME].judge_setup(self.choices(players, variants)).faults

    def seatings(self) -> list[tuple[int, tuple[str, ...]]]:
        """List each number that can play, with the variants that it cannot do without."""
        needs = [self.variants] if self.variants is not None else [(), *zip(self.game.VARIANTS)]
        found = (
            next(((players, names) for names in needs if self.allows(players, names)), None)
            for players in ([self.players] if self.players else _COUNTS)
        )
        return list(filter(None, found))

    def covers(self, record: Record) -> bool:
        """Whether a record's set-up is among the scope's."""
        defaults = RULEBOOKS[self.game.NAME].defaults
        return (
            record.game == self.game.NAME
            and self.players in {None, record.players}
            and (self.variants is None or set(self.variants) == set(record.variants))
            and all(
                plain(record.rulings.get(switch, defaults[switch][0])) == value
                for switch, value in self.rulings.items()
            )
        )

    def borderline(self) -> Iterator[Record]:
        """Yield set-ups on both sides of the line between playable and not."""
        names = self.game.VARIANTS
        sets = [(), *zip(names), *combinations(names, 2)]
        if self.variants is not None:
            sets = [self.variants, *((*self.variants, name) for name in names)]
        for variants, players in product(sets, [self.players] if self.players else range(10)):
            choices = self.choices(players, variants)
            if self.variants in {None, variants} or self._rules_out(choices):
                yield choices
        for players, variants in self.seatings():
            usual = self.choices(players, variants)
            yield from (evolve(usual, first=first) for first in range(-1, players + 1))
            yield from self._odd_components(usual)

    def _rules_out(self, choices: Record) -> bool:
        """Whether all that forbids a set-up is a clause of one of the scope's variants."""
        ruling = RULEBOOKS[self.game.NAME].judge_setup(choices)
        return len(ruling.faults) == 1 and ruling.clauses[0].split(".")[1] in (self.variants or ())

    def _odd_components(self, usual: Record) -> Iterator[Record]:
        free = switches(self.game.Setup).keys() - self.rulings.keys()
        if "lane" in free:
            yield from (evolve(usual, rulings={**self.rulings, "lane": lane}) for lane in _LANES)
        if "action-deck" in free and (self.variants is None or "action-cards" in self.variants):
            with_cards = self.choices(usual.players, (*usual.variants, "action-cards"))
            for cards in (max(1, usual.players - 1), usual.players):
                yield evolve(with_cards, rulings={**self.rulings, "action-deck": {"reroll": cards}})


def plain(value: object) -> object:
    """Write a switch's value in one way, whether it comes from a set-up or from a record."""
    if not isinstance(value, tuple | Mapping):
        return value
    counts = {str(key): count for key, count in dict(value).items() if count}
    return {key if key[:1].isalpha() else str(amount(key)): n for key, n in counts.items()}


def scope_of(
    game: Game | str,
    players: int | None = None,
    variants: Iterable[str] | None = None,
    rulings: Mapping[str, Any] | None = None,
) -> Scope:
    """Read the choices for one game. If nobody can play them, raise as ``make_setup`` does."""
    game = find_game(game)
    names = None if variants is None else listed(variants, "the variants")
    if players is None and not names and not rulings:
        return Scope(game, None, names)
    setup = some_setup(game, players, names or (), rulings)
    fields = {name: switches(game.Setup)[name].name for name in _slugs(rulings or (), "a switch")}
    fixed = {switch: plain(getattr(setup, name)) for switch, name in fields.items()}
    return Scope(game, players, None if names is None else setup.variants, fixed)


def scopes(
    game: str | None, players: int | None, variants: Iterable[str], rulings: Mapping[str, Any]
) -> list[Scope]:
    """Read the choices for a run. A variant or a switch implies its game."""
    variants = tuple(variants)
    variant_of = {name: each for each in GAMES.values() for name in each.VARIANTS}
    switch_of = {name: each for each in GAMES.values() for name in switches(each.Setup)}
    named = {f"the game {find_game(game).NAME}": find_game(game)} if game is not None else {}
    for what, names, owners in (("variant", variants, variant_of), ("switch", rulings, switch_of)):
        for name in _slugs(names, f"a {what}"):
            named[f"the {what} {name}"] = owners[one_of(name, owners, what)]
    for (one, its_game), (other, another) in combinations(named.items(), 2):
        if its_game is not another:
            raise InputError(f"{other} belongs to {another.NAME}, and does not go with {one}")

    found, refusals = [], []
    for each in dict.fromkeys(named.values()) or GAMES.values():
        try:
            found.append(scope_of(each, players, variants or None, rulings))
        except RuleViolation as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return found


def _slugs(names: Iterable[str], what: str) -> list[str]:
    return [slug(name, what) for name in names]
