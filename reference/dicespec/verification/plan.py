"""The tasks of a run. Each has a seed of its own, so it does not matter where it is done."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product
from random import Random

from attrs import evolve

from dicespec.core.catalogue import clauses
from dicespec.core.game import State
from dicespec.engine.parts.oracle import Oracle
from dicespec.engine.parts.positions import Positions
from dicespec.engine.parts.setups import Setups, Theme
from dicespec.formats import Record, parse_record
from dicespec.formats.records import actions_of
from dicespec.sampling.games import Policy, fair, hasty
from dicespec.sampling.reducer import tried
from dicespec.sampling.scope import Scope
from dicespec.scenarios import Case, cases
from dicespec.verification import api_properties as api
from dicespec.verification.runner import Runner
from dicespec.verification.tally import Failure, Tally

Task = Callable[[Tally], None]

#: A game stops after so many actions, for under some switches it would never end.
LONGEST_GAME = 1_000
#: How many positions of each game have every table examined, and not just one in six.
_IN_DETAIL = 40
_PARTS = 8


def tasks(scope: Scope, seed: int, effort: float) -> Iterator[Task]:
    """Divide the work on a scope."""
    themes = _themes(scope)
    whole = (*Positions.of(scope.game).sample, _IN_DETAIL)
    counts = [max(1, round(count * effort / len(themes))) for count in whole]
    yield partial(_borderline_setups, scope)
    for number, theme in enumerate(themes):
        yield partial(_sample, theme, f"{seed} {scope.game.NAME} {number}", counts)
    for part in range(_PARTS):
        yield partial(_directed, scope, part)


def chance_task(state: State, tally: Tally) -> None:
    """Make the slow checks of chance at one table."""
    Runner(tally, state).examine_chance()


def _themes(scope: Scope) -> list[Scope]:
    """Split a scope, so that the base game and each variant are sure of their share."""
    if scope.variants is not None or not scope.game.VARIANTS:
        return [scope] * _PARTS
    plain = map(Theme, [*[()] * 3, *zip(scope.game.VARIANTS)])
    themes = [
        evolve(scope, variants=theme.variants, players=scope.players or theme.players)
        for theme in (*plain, *Setups.of(scope.game).themes())
    ]
    return [theme for theme in (*themes, scope, scope) if theme.seatings()]


def _sample(scope: Scope, seed: str, counts: list[int], tally: Tally) -> None:
    games, each_edge, in_detail = counts
    rng, seatings = Random(seed), scope.seatings()
    edges = list(Positions.of(scope.game).edge_positions())
    starts = [
        *[(None, LONGEST_GAME, 11)] * games,
        *((edge, 12, 6) for edge in edges * each_edge),
        *((rng.choice(edges), 20, 1) for _ in range(in_detail)),
    ]
    policies: list[Policy] = [fair, hasty]
    for edge, most, every in starts:
        if _opens(scope, record := scope.draw(rng.choice, seatings), tally):
            setup = record.setup()
            start = Positions.at(setup).edge_positions()[edge](setup, rng) if edge else None
            runner = Runner(tally, start or record.start())
            runner.run(rng.choice(policies), rng, most, every)
            tally.played["positions" if edge else "games"] += 1
            tally.played["stopped"] += not (edge or runner.state.is_over or runner.failed)


def _opens(scope: Scope, record: Record, tally: Tally) -> bool:
    """Check a set-up, and say whether it passed."""
    holds, clause = api.setups_follow_the_box, f"{scope.game.BOOKS[0]}.setup.players"
    if broken := tally.check(holds, scope.game, record, clause=clause):
        tally.fail(holds, Failure(broken, record))
    return not broken


def borderline(scope: Scope) -> Iterator[Record]:
    """Yield set-ups on both sides of the line between playable and not."""
    names = scope.game.VARIANTS
    sets = [(), *zip(names), *combinations(names, 2)]
    if scope.variants is not None:
        sets = [scope.variants, *((*scope.variants, name) for name in names)]
    for variants, players in product(sets, [scope.players] if scope.players else range(10)):
        record = scope.record(players, variants)
        if scope.variants in {None, variants} or _ruled_out_by_own_variant(scope, record):
            yield record
    setups = Setups.of(scope.game)
    for usual in scope.seatings():
        yield from (evolve(usual, first=first) for first in range(-1, usual.players + 1))
        for switch, value in setups.borderline(usual):
            record = scope.record(usual.players, (*usual.variants, *setups.needs(switch)))
            if switch in scope.open_switches() and scope.variants in {None, record.variants}:
                yield evolve(record, rulings={**scope.rulings, switch: value})


def _ruled_out_by_own_variant(scope: Scope, record: Record) -> bool:
    judgement = Oracle.of(scope.game, record.variants).judge_setup(record)
    sections = [clause.split(".")[1] for clause in judgement.clauses]
    return len(judgement.faults) == 1 and sections[0] in (scope.variants or ())


def _borderline_setups(scope: Scope, tally: Tally) -> None:
    for record in borderline(scope):
        _opens(scope, record, tally)


def _directed(scope: Scope, part: int, tally: Tally) -> None:
    for case in (*cases(scope.game)[part::_PARTS], *(() if part else _impossible_examples())):
        if scope.covers(case.record):
            tally.played["cases"] += 1
            _play_case(case, tally)


def _impossible_examples() -> Iterator[Case]:
    """Yield the spec's examples of impossible positions. Its others are among the cases."""
    for clause in clauses().values():
        for record in map(parse_record, clause.examples):
            if record.position and "refused" in record.expect and not record.actions:
                yield Case(clause.id, (clause.id,), record, 0)


def _play_case(case: Case, tally: Tally) -> None:
    holds, record = api.examples_replay_as_written, case.record
    if broken := tally.check(holds, record, *case.clauses, clause=case.clauses[0]):
        tally.fail(holds, Failure(broken, record), first=False)
    runner = None
    with suppress(Exception):  # The example expects a refusal, or has just failed.
        runner = Runner(tally, record.start())
    for number, action in enumerate(actions_of(record), 1):
        if not runner:
            return
        if number == len(record.actions):
            runner.examine()
        step = tried(runner.state, action)
        if number < case.point and not step.refusal:
            runner.skip(step)
        elif not runner.play(step):
            return
