"""The search and the estimate, as the nearer goals show them, and ``dicespec odds``."""

from collections import Counter
from fractions import Fraction
from functools import partial
from statistics import stdev

import pytest
from attrs import evolve

from dicespec import las_vegas
from dicespec.analysis import odds
from dicespec.analysis.findings import Findings
from dicespec.analysis.study import OutOfReach, Study
from dicespec.formats import Record
from dicespec.las_vegas import Setup
from tests.playing import after, unusable
from tests.ricochet.boards import board
from tests.rows import for_each
from tests.tables import EVERY_MODULE, SETUPS, dealt, late_in_a_round, random_game

VEGAS = [name for name, setup in SETUPS.items() if isinstance(setup, Setup)]
#: Seat 0 has one die left. Seats 1 and 2 are level on casino 1, and hold casinos 2 and 3.
LAST_DIE = dealt([7, 1, 1], [0, 7, 0], [0, 0, 7], players=3)
round_odds = partial(odds, goal="round")


def values(found, measure):
    return [figure.value for figure in found.measures[measure]]


def test_a_last_die_by_hand():
    found = round_odds(LAST_DIE)
    own = 50_000 + Fraction(80_000 + 90_000 + 30_000, 6)
    assert (found.method, found.seat, found.choices, found.interval) == ("exact", 0, (), None)
    assert found.value == pytest.approx(own - (60_000 + 70_000) / 2)
    assert values(found, "money") == pytest.approx([own, 60_000, 70_000])
    assert values(found, "best bill of casino 2") == pytest.approx([0, 1, 0])
    assert values(found, "best bill of casino 6") == pytest.approx([1 / 6, 0, 0])


def test_earlier_rounds_do_not_count_and_the_limit_is_the_actions_applied():
    richer = evolve(LAST_DIE, round=4, won=((90_000,), (), ()))
    assert round_odds(richer).value == round_odds(LAST_DIE).value
    assert [round_odds(LAST_DIE, work=work).method for work in (11, 12)] == ["estimated", "exact"]


def test_each_player_plays_for_their_own_value():
    # Seat 1 can tie seat 0 out of $90,000, at the cost of the $80,000 that it could take itself.
    empty = [0, 0, 0]
    state = dealt([7, 0, 0], [0, 6, 0], [0, 0, 8], empty, [1, 0, 0], players=3, turn=1, roll="4 5")
    found = round_odds(state)
    assert (found.seat, [str(each.action) for each in found.choices]) == (1, ["place 4", "place 5"])
    # After place 4, its last die takes $45,000 off the others' mean on a 5, or wins $30,000 on a 6.
    assert found.value == pytest.approx(140_000 - 105_000 + (45_000 + 30_000) / 6)


@pytest.mark.parametrize("name", VEGAS)
def test_every_variant_is_searched_near_the_end_of_a_round(name):
    setup = SETUPS[name]
    state = late_in_a_round(setup, 1 if name == "every-module" else 2, 3, "choice")
    found = round_odds(state)
    assert found.method == "exact"
    assert Counter(each.action for each in found.choices) == Counter(las_vegas.legal_actions(state))
    ranked = [each.value for each in found.choices]
    assert (ranked, found.value) == (sorted(ranked, reverse=True), ranked[0])
    if setup.players > 1:
        mine, total = values(found, "money")[found.seat], sum(values(found, "money"))
        assert found.value == pytest.approx(mine - (total - mine) / (setup.players - 1), abs=1e-6)


@pytest.mark.parametrize("name", [*EVERY_MODULE, "solo"])
def test_the_forecast_is_on_the_low_side(name):
    study = Study(late_in_a_round(SETUPS[name], 2, 1), goal="round")
    with pytest.raises(OutOfReach):
        study.search(study.goal.forecast(study.root) - 1)


def test_intervals_hold_the_true_value_about_as_often_as_they_claim():
    """With one die left there is no choice, so greedy play is best play."""
    exact = round_odds(LAST_DIE)
    estimates = [round_odds(LAST_DIE, seed=seed, work=1) for seed in range(100)]
    assert 88 <= sum(e.interval[0] <= exact.value <= e.interval[1] for e in estimates) < 100
    chances = [each.measures["best bill of casino 6"][0].interval for each in estimates]
    assert 88 <= sum(low <= 1 / 6 <= high for low, high in chances) < 100


@pytest.mark.parametrize(("playouts", "errors"), [(5, 2.7764), (30, 2.0452), (5000, 1.9604)])
def test_few_play_outs_get_students_interval(playouts, errors):
    samples = range(playouts)
    reach, middle = errors * stdev(samples) / playouts**0.5, (playouts - 1) / 2
    expected = pytest.approx((middle - reach, middle + reach), abs=1e-3)
    assert Findings("", [[middle]], ["dollars"], [[samples]]).figure(0, 0).interval == expected


def test_an_estimate_repeats_with_its_seed_and_reports_progress():
    state, told = after(dealt(players=3), "roll 1 1 1 1 5 5 5 5"), []
    found = round_odds(state, seed=5, work=1, progress=lambda *progress: told.append(progress))
    assert found == round_odds(state, seed=5, work=1)
    assert found.value != round_odds(state, seed=6, work=1).value
    assert told == [(done + 1, found.playouts) for done in range(found.playouts)]
    assert found.how.startswith("30 play-outs of each choice from seed 5, with ")


def test_play_outs_that_do_not_end_are_stopped_and_owned_up_to(monkeypatch):
    monkeypatch.setattr("dicespec.analysis.study.LONGEST", 3)
    found = round_odds(dealt(players=3), work=1)
    assert (found.value, "30 were stopped" in found.how) == (0, True)


@for_each(
    "options, fault",
    ({"turns": 0}, "turns must be at least 1"),
    ({"state": board([0]), "goal": "win", "turns": 2}, "only the race has"),
    ({"goal": "race"}, "unknown goal 'race'"),
    ({"work": 10**9}, "work must be at most"),
    ({"seed": "a"}, "the seed must be a whole number"),
    ({"progress": 3}, "progress must be a function"),
    ({"state": Setup(2)}, "the state must be"),
    ({"state": [*random_game(Setup(2))][-1]}, "the game is over"),
)
def test_bad_input_is_refused(options, fault):
    assert fault in unusable(odds, **{"state": LAST_DIE, **options})


@pytest.fixture
def command(dicespec, tmp_path):
    def call(state, *options):
        (path := tmp_path / "game.toml").write_text(Record.of(state, []).text(), "utf-8")
        return dicespec("odds", path, *options)

    return call


def test_an_estimate_is_never_called_exact(command):
    state = after(dealt(players=3), "roll 1 1 2 2 3 3 4 4")
    options = "--goal", "round", "--work", 1
    found, text = command(state, *options, "--json").json, command(state, *options).out
    figures = [found, *found["choices"], *found["measures"]["money"]]
    assert (found["method"], [len(each["interval"]) for each in figures]) == ("estimated", [2] * 8)
    assert "Estimated: 30 play-outs" in text
    assert ("xact" in text, "Too close to call: place" in text) == (False, True)


def test_a_near_certainty_is_not_rounded_to_one_and_long_races_and_lists_are_limited(command):
    near = board([6, 7], lane="S" + "W" * 11 + "G")
    assert ">99.9%" in command(near, "--turns", 12).out
    assert "at most 12" in command(near, "--turns", 13).refusal
    text = command(after(board([0, 1, 2, 3, 7]), "roll 1 2"), "--turns", 2).out
    assert (text.count("move"), "and 33 more choices, down to" in text) == (12, True)
