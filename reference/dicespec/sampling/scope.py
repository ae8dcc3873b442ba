"""Which set-ups a run is about."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import Any

from attrs import evolve, field, frozen

from dicespec.core.checks import listed, one_of, switches
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game
from dicespec.core.house import HouseRule, built_in_variant, house_rules, variants_of
from dicespec.engine.oracle import Judgement, Proposal
from dicespec.engine.text import slug
from dicespec.formats import Record
from dicespec.formats.tables import SEATS, find_game, some_setup, written
from dicespec.games import GAMES
from dicespec.kits import kit_of

Pick = Callable[[Sequence[Any]], Any]
"""Chooses one of some options, of which the first is the plainest."""

_NO_OR_YES = (False, True)


@frozen
class Scope:
    """The set-ups of one game that have these choices. ``None`` leaves a choice open.

    The first seat, and the switches that are not among the ``rulings``, are ``varied`` or else
    keep their defaults.
    """

    game: Game = field(converter=find_game)
    players: int | None = None
    variants: tuple[str, ...] | None = None
    rulings: Mapping[str, Any] = field(factory=dict)
    varied: bool = True

    def __reduce__(self) -> tuple[object, ...]:
        # A module cannot be pickled, so a worker process is given the game's name.
        return Scope, (self.game.NAME, self.players, self.variants, self.rulings, self.varied)

    @property
    def house_rules(self) -> tuple[HouseRule, ...]:
        """The house rules among the variants."""
        return house_rules(self.variants or ())

    def record(self, players: int, variants: Iterable[str]) -> Record:
        """Write down one set-up, playable or not, that has the scope's switches."""
        names = variants_of(self.game.NAME, variants, self.game.VARIANTS)
        return Record(game=self.game.NAME, players=players, variants=names, rulings=self.rulings)

    def allows(self, players: int, variants: Iterable[str]) -> bool:
        """Whether the spec lets so many play these variants."""
        return is_playable(self.record(players, variants))

    def seatings(self) -> list[Record]:
        """List the set-ups for each number that can play, with only a variant that it needs."""
        found: list[Record] = []
        for players in [self.players] if self.players else SEATS:
            plain = self.record(players, self.variants or ())
            needs = () if self.variants is not None or is_playable(plain) else self.game.VARIANTS
            found += filter(is_playable, [plain, *(self.record(players, [name]) for name in needs)])
        # Two players are plainer than one, who needs a variant.
        return sorted(found, key=lambda record: len(record.variants))

    def open_switches(self) -> list[str]:
        """Name the switches that vary."""
        names = switches(self.game.Setup) if self.varied else ()
        return [name for name in names if name not in self.rulings]

    def covers(self, record: Record) -> bool:
        """Whether a record's set-up is among the scope's."""
        if record.game != self.game.NAME or self.players not in {None, record.players}:
            return False
        if self.variants is not None and set(self.variants) != set(record.variants):
            return False
        kit, varied = kit_of(self.game), self.open_switches()
        return all(
            written(kit.setting(name, record.rulings.get(name, switch.default)))
            == self.rulings.get(name, written(switch.default))
            for name, switch in kit.switches.items()
            if name not in varied
        )

    def draw(self, pick: Pick, seatings: Sequence[Record]) -> Record:
        """Draw a set-up that the spec allows, from the ``seatings``, which are slow to list."""
        seating: Record = pick(seatings)
        players, variants = seating.players, seating.variants
        for name in self.game.VARIANTS if self.variants is None else ():
            if pick(_NO_OR_YES) and self.allows(players, (*variants, name)):
                variants += (name,)
        record = self.record(players, variants)
        if not self.varied:
            return record
        # The rules as they stand get half the games, and house rules share the rest.
        for name in self.open_switches() if pick(_NO_OR_YES) else ():
            if pick(_NO_OR_YES):
                other = evolve(record, rulings={**record.rulings, name: self._value(name, pick)})
                record = other if is_playable(other) else record
        return evolve(record, first=pick(range(players)) if pick(_NO_OR_YES) else None)

    def _value(self, switch: str, pick: Pick) -> object:
        kit = kit_of(self.game)
        draw = kit.switches[switch].draw
        return draw(Random(pick(range(10_000)))) if draw else pick(kit.other_values(switch))


def is_playable(record: Record) -> bool:
    """Whether the spec allows a record's set-up. The oracle says, for the rules may be wrong."""
    return not judged(record).faults


def judged(record: Record) -> Judgement:
    """Ask the oracle about a record's set-up."""
    return kit_of(GAMES[record.game]).oracle.judge_setup(proposal_of(record))


def proposal_of(record: Record) -> Proposal:
    """Pick out a record's set-up, playable or not."""
    built_in = tuple(filter(GAMES[record.game].VARIANTS.__contains__, record.variants))
    return Proposal(record.players, built_in, record.rulings, record.first)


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
    setup, known = some_setup(game, players, names or (), rulings), switches(game.Setup)
    given = [slug(name, "a switch") for name in rulings or ()]
    fixed = {name: written(getattr(setup, known[name].name)) for name in given}
    # A house rule is written for one game, and need not make sense under every switch.
    varied = not setup.house_rules
    return Scope(game, players, None if names is None else setup.variants, fixed, varied)


def scopes(
    game: str | None, players: int | None, variants: Iterable[str], rulings: Mapping[str, Any]
) -> list[Scope]:
    """Read the choices for a run. A variant, a house rule or a switch implies its game."""
    variants = listed(variants, "the variants")
    variant_of = {name: each for each in GAMES.values() for name in each.VARIANTS}
    switch_of = {name: each for each in GAMES.values() for name in switches(each.Setup)}
    named = {f"the game {find_game(game).NAME}": find_game(game)} if game is not None else {}
    built_in = [name for name in variants if not isinstance(name, HouseRule)]
    for name in (slug(name, "a variant") for name in built_in):
        named[f"the variant {name}"] = variant_of[built_in_variant(name, variant_of)]
    for name in (slug(name, "a switch") for name in rulings):
        named[f"the switch {name}"] = switch_of[one_of(name, switch_of, "switch")]
    for (one, its_game), (other, another) in combinations(named.items(), 2):
        if its_game is not another:
            raise InputError(f"{other} belongs to {another.NAME}, and does not go with {one}")
    found, refusals = [], []
    implied = [*named.values(), *(GAMES[rule.game] for rule in house_rules(variants))]
    for each in implied[:1] or GAMES.values():
        try:
            found.append(scope_of(each, players, variants or None, rulings))
        except RuleViolation as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return found
