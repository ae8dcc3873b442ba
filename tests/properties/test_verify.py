"""Each property that `dicespec verify` runs, as a test of its own: try `-k kickers_kick`.

These hold the rules to the second statement of them in each game's kit, under every variant and
switch. A test that found nothing to check fails.
"""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicespec.core.catalogue import clauses
from dicespec.formats import Record
from dicespec.games import GAMES, game_of
from dicespec.sampling.games import probes
from dicespec.sampling.scope import Scope, scopes
from dicespec.sampling.workers import cores
from dicespec.scenarios import cases
from dicespec.verification import interface
from dicespec.verification import interface
from dicespec.verification import plan, suite
from dicespec.verification.invariants import INVARIANTS
from dicespec.verification.strategies import games, plays, positions, setups, standard

each_game = pytest.mark.parametrize("game", GAMES)


def by_name(*properties):
    return pytest.mark.parametrize("holds", properties, ids=lambda holds: holds.name)


def play_of(game, most=20, variants=None):
    either = setups(game, variants=variants) if variants else standard(game) | setups(game)
    return plays(positions(either), most) | games(either, most)


def sample(strategy, check):
    """Check examples, and fail if none of them gave the property anything to check."""
    exercised = set()

    @settings(max_examples=settings.default.max_examples // 2)
    @given(strategy)
    def run(steps):
        for step in steps:
            exercised.update(check(step))

    run()
    assert exercised


@pytest.mark.parametrize(
    ("game", "name"), [(game, name) for game in GAMES for name in INVARIANTS[game]]
)
def test_invariant(game, name):
    holds, rules = INVARIANTS[game][name], GAMES[game]
    alone = ((variant,) for variant in rules.VARIANTS)
    needed = next(v for v in [(), *alone] if holds in Properties.of(rules, v).invariants())
    sample(play_of(game, most=40, variants=needed or None), holds)


@each_game
@by_name(
    interface.the_listed_actions_are_the_legal_ones,
    interface.a_live_game_has_something_to_do,
)
def test_at_any_table(game, holds):
    sample(play_of(game), lambda step: holds(GAMES[game], step.after))


@each_game
@by_name(interface.apply_changes_nothing_it_is_given, interface.actions_and_events_read_as_text)
def test_of_any_action(game, holds):
    sample(play_of(game), lambda step: holds(GAMES[game], step.before, step.action))


@each_game
def test_apply_accepts_exactly_the_legal_actions(game):
    def check(step):
        holds = partial(interface.apply_accepts_exactly_the_legal_actions, GAMES[game], step.before)
        return set().union(*map(holds, [step.action, *probes(step.before)]))

    sample(play_of(game), check)


@each_game
@by_name(interface.any_table_can_be_saved_and_loaded, interface.impossible_tables_are_refused)
def test_of_saved_tables(game, holds):
    sample(play_of(game, most=2), lambda step: holds(step.after))


@each_game
def test_chance_outcomes_sum_to_one(game):
    sample(
        play_of(game, most=3),
        lambda step: interface.chance_outcomes_sum_to_one(GAMES[game], step.after, 60),
    )


@each_game
@settings(max_examples=4)
@given(st.data())
def test_sample_follows_the_odds(game, data):
    start, *rest = data.draw(games(standard(game), most=30))
    for step in (start, *(step for step in rest if step.before.expects == "roll"))[:2]:
        assert interface.sample_follows_the_odds(GAMES[game], step.before, 4_000)


@each_game
def test_setups_follow_the_box(game):
    @given(setups(game))
    def drawn(setup):
        assert interface.setups_follow_the_box(GAMES[game], Record.of(game_of(setup).start(setup), []))

    drawn()
    for record in plan.borderline(Scope(GAMES[game])):
        interface.setups_follow_the_box(GAMES[game], record)


@each_game
def test_examples_replay_as_written(game):
    for case in cases(game):
        assert interface.examples_replay_as_written(case.record, *case.clauses), case.name


@pytest.fixture(scope="module")
def report():
    """A short run: the directed cases and the set-ups, which no seed changes, and little else."""
    return suite.verify(scopes(None, None, (), {}), seed=1, effort=0.01, jobs=cores())


def test_every_clause_is_exercised(report):
    assert {each.id for each in report.clauses if each.status == "verified"} == set(clauses())


def test_every_call_of_the_rules_returns(report):
    (result,) = (each for each in report.properties if each.name.startswith("every_call"))
    assert result.ok, result.reason


def test_no_property_of_verify_is_missing_here(report):
    ids = [
        *(name for game in GAMES for name in INVARIANTS[game]),
        *(name.removeprefix("test_") for name in globals()),
        *(
            holds.name
            for test in (test_at_any_table, test_of_any_action, test_of_saved_tables)
            for mark in test.pytestmark
            if mark.args[0] == "holds"
            for holds in mark.args[1]
        ),
    ]
    assert [each.name for each in report.properties if each.name not in ids] == []
    assert report.ok
