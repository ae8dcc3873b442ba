"""What a run plays: the directed cases in scope, and the set-ups of its generated games."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import cycle
from random import Random
from typing import Any

from attrs import evolve

from dicespec.conformance.comparison import exchanges_of
from dicespec.conformance.features import FIRST, Feature, options
from dicespec.conformance.report import selects
from dicespec.core.catalogue import clauses
from dicespec.formats import Record
from dicespec.formats.records import actions_of
from dicespec.formats.tables import SEATS, rulings_of
from dicespec.kits import kit_for, kit_of
from dicespec.sampling.scope import Scope, is_playable
from dicespec.scenarios import Case, cases


class Plan:
    """A scope and a clause filter. Once any switch is pinned, no other varies.

    ``plain`` holds the base game, then each variant and each switch alone, at every player count.
    """

    def __init__(self, scope: Scope, wanted: tuple[str, ...]) -> None:
        rulings = rulings_of(scope.seatings()[0].setup())
        self.scope = scope = evolve(scope, rulings=rulings, varied=not scope.rulings)
        self.wanted = wanted
        game, setups = scope.game, kit_of(scope.game)
        groups = [self._seatings((), {})]
        groups += (self._seatings([name], {}) for name in game.VARIANTS if scope.variants is None)
        for name in scope.open_switches():
            values = setups.other_values(name)
            groups += (self._seatings(setups.needs(name), {name: value}) for value in values)
        self._groups = [group for group in groups if group]
        self.plain = [setup for group in groups for setup in group]

    def _seatings(self, variants: Iterable[str], rulings: Mapping[str, Any]) -> list[Record]:
        setups = (evolve(self.scope.record(n, variants), rulings=rulings) for n in SEATS)
        return [setup for setup in map(self.imposed, setups) if setup and is_playable(setup)]

    def wants(self, ids: Iterable[str]) -> bool:
        """Whether any of these clauses passes the filter."""
        return not self.wanted or any(selects(self.wanted, clause) for clause in ids)

    def concerns(self, setup: Record) -> bool:
        """Whether a clause that passes the filter governs games in this set-up."""
        game = self.scope.game
        absent = set(game.VARIANTS) - set(setup.variants)
        own = (each.id for each in clauses().values() if each.book in game.BOOKS)
        return self.wants(clause for clause in own if clause.split(".")[1] not in absent)

    def pins(self, feature: Feature) -> bool:
        """Whether the user asked for this variant or switch."""
        return feature.name in (*(self.scope.variants or ()), *self.scope.rulings)

    def imposed(self, record: Record) -> Record | None:
        """Give a record what is pinned, unless it needs something else."""
        scope = self.scope
        variants = record.variants if scope.variants is None else scope.variants
        rulings = record.rulings if scope.varied else scope.rulings
        fits = set(record.variants) <= set(variants) and set(record.rulings) <= set(rulings)
        if fits and scope.players in {None, record.players}:
            return evolve(record, variants=variants, rulings=rulings)
        return None

    def directed(self) -> tuple[list[Case], list[Case]]:
        """List the cases with one variant or switch at most, and the others, illegal ones last."""
        chosen = [case for case in cases(self.scope.game) if _can_be_sent(case.record)]
        chosen.sort(key=lambda case: (not is_playable(case.record), len(options(case.record))))
        simple = sum(is_playable(case.record) and len(options(case.record)) < 2 for case in chosen)
        return chosen[:simple], chosen[simple:]

    def fitting(self, record: Record) -> Iterator[Record]:
        """Yield a case's set-up with what is pinned, and then the same with more seats."""
        movable = record.actions and record.position is None and is_playable(record)
        for players in range(record.players, SEATS.stop) if movable else [record.players]:
            setup = self.imposed(evolve(record, players=players, names=()))
            if setup and (players == record.players or is_playable(setup)):
                yield setup

    def setups(self, offers: Callable[[Feature], bool], rng: Random) -> Iterator[Record]:
        """Yield the base game, then each variant and switch alone, then mixtures without end."""
        (base, *others), seatings = self._groups, self.scope.seatings()
        yield from base
        yield from (group[-1] for group in others)
        yield from (rng.choice(group[:-1] or group) for group in others)
        for plain in cycle(base):
            yield plain
            for _ in range(2):
                setup = self.scope.draw(rng.choice, seatings)
                for feature in (FIRST, *options(setup)):
                    if not (offers(feature) or self.pins(feature)):
                        setup = feature.left_out_of(setup)
                yield from filter(is_playable, [setup])


def _can_be_sent(record: Record) -> bool:
    """Whether a record asks no more of a program than the protocol does."""
    state = exchanges_of(evolve(record, actions=()))[0].after
    if state is None:
        return record.position is None
    last = actions_of(evolve(record, actions=record.actions[-1:]))
    if any(kit_for(state.setup).positions.is_foreign(state.setup, action) for action in last):
        return False
    return record.position is None or kit_for(state.setup).protocol.is_sent_as_position(state)
