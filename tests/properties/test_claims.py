"""Each property that `dicespec verify` runs, as a test of its own: try `-k agrees_with_the_model`.

The claims come from each game's `claims.py`, so one that is added there is checked here too. They
are held under every variant and switch. A test that found nothing to check fails.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicespec.games import GAMES
from dicespec.sampling.games import probes
from dicespec.sampling.scope import Scope
from dicespec.verification import invariants, sampler, suite
from dicespec.verification.invariants import INVARIANTS
from dicespec.verification.strategies import games, plays, positions, setups, standard

each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def by_name(*properties):
    return pytest.mark.parametrize("holds", properties, ids=lambda holds: holds.name)


def sample(game, check, most=20, examples=30):
    """Check steps from the opening and from rare tables, and fail if none had a say."""
    either, exercised = standard(game) | setups(game), set()

    @settings(max_examples=settings.default.max_examples * examples // 60)
    @given(plays(positions(either), most) | games(either, most))
    def run(steps):
        for step in steps:
            exercised.update(check(step))

    run()
    assert exercised


@pytest.mark.parametrize(
    ("game", "name"), [(game, name) for game in GAMES for name in INVARIANTS[game]]
)
def test_of_any_step(game, name):
    sample(game, INVARIANTS[game][name], most=40, examples=120 if "model" in name else 30)


@each_game
@by_name(
    invariants.the_listed_actions_are_the_legal_ones, invariants.a_live_game_has_something_to_do
)
def test_at_any_table(game, holds):
    sample(game, lambda step: holds(game, step.after))


@each_game
@by_name(invariants.apply_changes_nothing_it_is_given, invariants.actions_and_events_read_as_text)
def test_of_any_action(game, holds):
    sample(game, lambda step: holds(game, step.before, step.action))


@each_game
def test_apply_accepts_exactly_the_legal_actions(game):
    holds = invariants.apply_accepts_exactly_the_legal_actions
    sample(
        game, lambda s: [c for a in (s.action, *probes(s.before)) for c in holds(game, s.before, a)]
    )


@each_game
@by_name(invariants.any_table_can_be_saved_and_loaded, invariants.impossible_tables_are_refused)
def test_of_saved_tables(game, holds):
    sample(game, lambda step: holds(step.after), most=2)


@each_game
def test_chance_outcomes_sum_to_one(game):
    sample(game, lambda step: invariants.chance_outcomes_sum_to_one(game, step.after, 60), most=3)


@each_game
@settings(max_examples=4)
@given(st.data())
def test_sample_follows_the_odds(game, data):
    start, *rest = data.draw(games(standard(game), most=30))
    for step in (start, *(step for step in rest if step.before.expects == "roll"))[:2]:
        assert invariants.sample_follows_the_odds(game, step.before, 4_000)


@each_game
def test_the_cases_and_set_ups_hold_and_exercise_every_clause(game, monkeypatch):
    """The part of `verify` that no seed changes. It also sees that games end and calls return."""
    monkeypatch.setattr(sampler, "_sample", lambda *_: None)
    monkeypatch.setattr(sampler.Sampler, "examine_chance", lambda *_, **__: None)
    report = suite.verify([Scope(game)], seed=1, effort=0.1)
    assert [(each.name, each.reason) for each in report.properties if not each.ok] == []
    own = [each for each in report.clauses if each.id.startswith(game.BOOKS)]
    assert [each.id for each in own if each.status != "verified"] == []
