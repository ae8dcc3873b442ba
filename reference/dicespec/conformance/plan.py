"""What a run plays: the directed cases in scope, and the set-ups of its generated games."""

from collections.abc import Iterator
from itertools import cycle, groupby
from random import Random

from attrs import evolve

from dicespec.conformance.abilities import Abilities, is_before_a_turn
from dicespec.conformance.fouls import is_foreign
from dicespec.conformance.scope import FIRST, Scope, is_playable, options
from dicespec.conformance.script import steps_of
from dicespec.formats import Record, parse_action
from dicespec.scenarios import Case, cases


def directed(scope: Scope) -> tuple[list[Case], list[Case]]:
    """List the cases with one variant or switch at most, and the others. Illegal set-ups end it."""
    chosen = [
        evolve(case, record=record)
        for case in cases(scope.game)
        if (record := scope.imposed(case.record)) and scope.wants(case.clauses) and _travels(record)
    ]
    chosen.sort(key=lambda case: (not is_playable(case.record), len(options(case.record))))
    simple = sum(is_playable(case.record) and len(options(case.record)) < 2 for case in chosen)
    return chosen[:simple], chosen[simple:]


def _travels(record: Record) -> bool:
    """Whether a record asks no more of a program than the protocol does."""
    state = steps_of(evolve(record, actions=()))[0].after
    if state is None:
        return record.position is None
    last = (parse_action(record.game, text) for text in record.actions[-1:])
    if any(is_foreign(action, state.setup) for action in last):
        return False
    return record.position is None or is_before_a_turn(state)


def setups(scope: Scope, abilities: Abilities, rng: Random) -> Iterator[Record]:
    """Yield the base game, then each variant and switch alone, then mixtures without end."""
    plain = groupby(scope.plain_setups(), lambda setup: (setup.variants, setup.rulings))
    base, *others = (list(seatings) for _, seatings in plain)
    yield from base
    yield from (seatings[-1] for seatings in others)
    yield from (rng.choice(seatings[:-1] or seatings) for seatings in others)
    for setup in cycle(base):
        yield _with_any_first(setup, abilities, rng)
        for _ in range(2):
            if seatings := _mixture(scope, abilities, rng):
                yield _with_any_first(rng.choice(seatings), abilities, rng)


def _mixture(scope: Scope, abilities: Abilities, rng: Random) -> list[Record]:
    offered = {feature.name for feature in abilities.taken_up - abilities.lacks.keys()}
    variants = [name for name in scope.game.VARIANTS if name in offered - {"solitaire"}]
    settings = [setting for setting in scope.settings() if setting[0] in offered]
    return scope.seatings(
        scope.variants or [name for name in variants if rng.random() < 0.45],
        scope.rulings or dict(setting for setting in settings if rng.random() < 0.15),
    )


def _with_any_first(setup: Record, abilities: Abilities, rng: Random) -> Record:
    if FIRST in abilities.lacks or setup.players == 1 or rng.random() < 0.7:
        return setup
    return evolve(setup, first=rng.randrange(setup.players))
