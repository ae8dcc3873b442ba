"""Play set-ups, games, rare tables and directed cases under every property.

A run is cut into tasks. Each has a seed of its own, so it does not matter where it is done.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product
from random import Random
from typing import Any

from attrs import Factory, define, evolve

from dicespec.core.catalogue import clauses
from dicespec.core.errors import BadHouseRule
from dicespec.core.game import Action, State
from dicespec.core.house import HouseRule
from dicespec.engine.assertions import Broken, Invariant, require
from dicespec.engine.kit import Theme
from dicespec.engine.step import Step, cited
from dicespec.formats.records import Record, actions_of, parse_record
from dicespec.games import game_of
from dicespec.kits import kit_of
from dicespec.sampling.games import Policy, fair, hasty, mixed, probes, tried, walk
from dicespec.sampling.scope import Scope, judged
from dicespec.sampling.tally import Tally
from dicespec.scenarios import Case, cases
from dicespec.verification import invariants
from dicespec.verification.crashes import crash

#: A sampled game is cut off after so many actions, for under some switches it would never end.
LONGEST_GAME = 1_000
#: How many positions of each game have every table examined, and not just one in six.
_IN_DETAIL = 40
_PARTS = 8


@define
class Sampler:
    """Checks one game after another. With ``only``, no other property is checked.

    A game stops at its first failure, for the table cannot be trusted after that.
    """

    depth: int = 1
    only: str | None = None
    tally: Tally = Factory(Tally)
    #: One table for each way in which chance works, for the checks that are too slow to repeat.
    chance: dict[object, State] = Factory(dict)
    _visits: Counter[object] = Factory(Counter)

    #: The game in hand: where it began, what has been played, and where that has led.
    _start: Any = None
    _actions: list[Action] = Factory(list)
    state: Any = None
    failed: bool = False

    def begin(self, start: State | Record) -> None:
        """Take up a game from a table, or a record that is checked as a whole."""
        self._start, self._actions, self.state, self.failed = start, [], start, False

    def check(self, holds: Invariant[...], *arguments: Any, last: Action | None = None) -> None:
        """Check one case of a property, at the table in hand or of its ``last`` action."""
        if self.only not in {None, holds.name}:
            return
        try:
            if exercised := holds(*arguments):
                self.tally.count(holds.name, exercised)
        except Exception as error:
            at_a_table = isinstance(self.state, State)
            self._fail(holds, crash(error, *[self.state.phase.clause] if at_a_table else []), last)

    def _fail(self, holds: Invariant[...], broken: Broken, last: Action | None = None) -> None:
        self.failed = True
        self.tally.count(holds.name, broken.clauses[:1])
        self.tally.fail(holds.name, broken.at(self._start, [*self._actions, *filter(None, [last])]))

    def _is_due(self, key: object, *, every: int = 0) -> bool:
        """Ration a costly check: to its first visit, or to one visit in ``every``."""
        self._visits[key] += 1
        visits = self._visits[key]
        return bool(self.only) or (visits % every == 1 if every else visits == 1)

    def run(self, policy: Policy, rng: Random, most: int, every: int) -> None:
        """Play so many actions at most, and stop to examine one table in ``every``."""
        self.examine()
        try:
            for count, step in enumerate(islice(walk(self.state, policy, rng), most), 1):
                if not self.play(step):
                    return
                if (count % every == 0 and count < most) or self.state.is_over:
                    self.examine()
        except Exception as error:  # The policy found nothing to do.
            self.examine()
            if not self.failed:
                broken = crash(error, self.state.phase.clause)
                self._fail(invariants.a_live_game_has_something_to_do, broken)

    def play(self, step: Step[State], *, checked: bool = True) -> bool:
        """Check a step, legal or not, and say whether the game has moved on by it."""
        if checked or step.refusal:
            self._check_step(step)
        if self.failed or step.refusal:
            return False
        self.state = step.after
        self._actions.append(step.action)
        return True

    def _check_step(self, step: Step[State]) -> None:
        if self.failed:
            return
        game, action = game_of(step.before.setup), step.action
        given = game, step.before, action
        if rules := step.before.setup.house_rules:
            _repeat(step, rules)
        self.check(invariants.apply_accepts_exactly_the_legal_actions, *given, last=action)
        if self.failed or step.refusal:
            return
        for holds in invariants.of_steps(step.before.setup):
            self.check(holds, step, last=action)
        if self._is_due((type(action), type(step.after.phase)), every=10):
            self.check(invariants.apply_changes_nothing_it_is_given, *given, last=action)
            self.check(invariants.actions_and_events_read_as_text, *given, last=action)

    def examine(self) -> None:
        """Check what the game offers at this table, and try everything that a player might."""
        if self.failed:
            return
        state, game, phase = self.state, game_of(self.state.setup), type(self.state.phase)
        self.check(invariants.the_listed_actions_are_the_legal_ones, game, state)
        self.check(invariants.a_live_game_has_something_to_do, game, state)
        if invariants.is_chance(state):
            kind, odds = kit_of(game).oracle.chance_keys(state)
            self.chance.setdefault((phase, kind), state)
            if self._is_due(("odds", phase, odds)):
                self.check(invariants.chance_outcomes_sum_to_one, game, state, 60 * self.depth)
        for action in probes(state):
            self._check_step(tried(state, action))
        if not self.failed and self._is_due(("saving", phase), every=12):
            self.check(invariants.any_table_can_be_saved_and_loaded, state)
            if self._is_due(("spoiling", phase), every=6):
                self.check(invariants.impossible_tables_are_refused, state)

    def examine_chance(self, start: State | None = None) -> None:
        """List the odds in full and hold many draws to them, at a new table or the one in hand."""
        if start:
            self.begin(start)
        given = game_of(self.state.setup), self.state
        self.check(invariants.chance_outcomes_sum_to_one, *given, 2_000 * self.depth)
        self.check(invariants.sample_follows_the_odds, *given, 12_000 * self.depth)


def _repeat(step: Step[State], rules: Sequence[HouseRule]) -> None:
    """Refuse a house rule that is random or has a memory, before a clause is blamed for it."""
    again = tried(step.before, step.action)
    if again.after != step.after:
        said = " ".join(cited(step) + cited(again)).split()
        rule = next((rule for rule in rules if rule.clause in said), rules[0])
        raise rule.fault(f"played '{step.action}' in two ways; it may depend only on its arguments")


Task = Callable[[Sampler], None]


def tasks(scope: Scope, seed: int, effort: float) -> Iterator[Task]:
    """Divide the work on a scope."""
    themes, seeded = _themes(scope), f"{seed} {scope.game.NAME}"
    games, each_edge = kit_of(scope.game).positions.sample
    counts = [max(1, round(n * effort / len(themes))) for n in (games, each_edge, _IN_DETAIL)]
    if scope.house_rules:  # The rare tables are the rulebook's, and a house rule may have others.
        counts = [3 * counts[0], 0, 0]
    yield partial(_setups, scope)
    yield partial(_endings, scope, seeded, max(1, round(games * effort)))
    for number, theme in enumerate(themes):
        yield partial(_sample, theme, f"{seeded} {number}", counts)
    for part in range(_PARTS):
        yield partial(_directed, scope, part)


def _themes(scope: Scope) -> list[Scope]:
    """Split a scope, so that the base game and each variant are sure of their share."""
    if scope.variants is not None or not scope.game.VARIANTS:
        return [scope] * _PARTS
    plain = map(Theme, [*[()] * 3, *zip(scope.game.VARIANTS)])
    themes = [
        evolve(scope, variants=theme.variants, players=scope.players or theme.players)
        for theme in (*plain, *kit_of(scope.game).positions.themes())
    ]
    return [theme for theme in (*themes, scope, scope) if theme.seatings()]


def _sample(scope: Scope, seed: str, counts: list[int], sampler: Sampler) -> None:
    games, each_edge, in_detail = counts
    rng, seatings, edges = Random(seed), scope.seatings(), kit_of(scope.game).positions.edges
    starts = [
        *[(None, LONGEST_GAME, 11)] * games,
        *((edge, 12, 6) for edge in [*edges] * each_edge),
        *((rng.choice(edges), 20, 1) for _ in range(in_detail)),
    ]
    for edge, most, every in starts:
        if _opens(scope, record := scope.draw(rng.choice, seatings), sampler):
            sampler.begin(edge(record.setup(), rng) if edge else record.start())
            sampler.run(rng.choice([fair, hasty]), rng, most, every)
            sampler.tally.played["positions" if edge else "games"] += 1
            sampler.tally.played["cut off"] += not (edge or sampler.state.is_over or sampler.failed)


@Invariant
def every_game_ends(table: State, rng: Random) -> list[str]:
    """A game ends in 1,000 actions, or else in 20,000 more whose dice are loaded to end it."""
    steps = islice(walk(table, mixed(0.8), rng), 20 * LONGEST_GAME)
    ends = table.is_over or any(step.after.is_over or step.refusal for step in steps)
    require(ends, "a game came to this table, and even loaded dice could not end it from there")
    return [table.phase.clause]


def _endings(scope: Scope, seed: str, games: int, sampler: Sampler) -> None:
    """Play the very rules that were asked for, since some of the readings left open do stall."""
    rng, seatings, asked = Random(seed), scope.seatings(), evolve(scope, varied=False)
    for _ in range(games):
        try:
            start = asked.draw(rng.choice, seatings).start()
            *_, last = islice(walk(start, fair, rng), LONGEST_GAME)
        except BadHouseRule:
            raise
        except Exception:  # Rules that crash are for the other properties to report.
            continue
        if not (last.refusal or sampler.tally.failures):
            sampler.begin(last.after)
            sampler.check(every_game_ends, last.after, rng)


def _opens(scope: Scope, record: Record, sampler: Sampler) -> bool:
    """Check a set-up, and say whether it passed."""
    sampler.begin(record)
    sampler.check(invariants.setups_follow_the_box, scope.game, record)
    return not sampler.failed


def _setups(scope: Scope, sampler: Sampler) -> None:
    for record in _borderline(scope):
        _opens(scope, record, sampler)


def _borderline(scope: Scope) -> Iterator[Record]:
    """Yield set-ups on both sides of the line between playable and not."""
    names, kit = scope.game.VARIANTS, kit_of(scope.game)
    sets = [(), *zip(names), *combinations(names, 2)]
    if scope.variants is not None:
        sets = [scope.variants, *((*scope.variants, name) for name in names)]
    for variants, players in product(sets, [scope.players] if scope.players else range(10)):
        record = scope.record(players, variants)
        judgement = judged(record)
        section = judgement.clauses[0].split(".")[1] if len(judgement.faults) == 1 else None
        # A set-up beyond the scope counts if one of the scope's own variants rules it out.
        if scope.variants in {None, variants} or section in (scope.variants or ()):
            yield record
    for usual in scope.seatings():
        yield from (evolve(usual, first=first) for first in range(-1, usual.players + 1))
        for switch in scope.open_switches():
            record = scope.record(usual.players, (*usual.variants, *kit.needs(switch)))
            for value in kit.switches[switch].borderline:
                if scope.variants in {None, record.variants}:
                    yield evolve(record, rulings={**scope.rulings, switch: value})


def _directed(scope: Scope, part: int, sampler: Sampler) -> None:
    for case in (*cases(scope.game)[part::_PARTS], *(() if part else _impossible_examples())):
        if scope.covers(case.record):
            sampler.tally.played["cases"] += 1
            sampler.begin(case.record)
            sampler.check(invariants.examples_replay_as_written, case.record, *case.clauses)
            _play_case(case, sampler)


def _impossible_examples() -> Iterator[Case]:
    """Yield the spec's examples of impossible positions. Its others are among the cases."""
    for clause in clauses().values():
        for record in map(parse_record, clause.examples):
            if record.position and "refused" in record.expect and not record.actions:
                yield Case(clause.id, (clause.id,), record, 0)


def _play_case(case: Case, sampler: Sampler) -> None:
    try:
        sampler.begin(case.record.start())
    except Exception:  # The example expects a refusal, or has just failed.
        return
    for number, action in enumerate(actions_of(case.record), 1):
        if number == len(case.record.actions):
            sampler.examine()
        if not sampler.play(tried(sampler.state, action), checked=number >= case.point):
            return
