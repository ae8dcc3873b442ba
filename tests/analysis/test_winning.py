"""The chance of winning, the advice that follows from it, and the review."""

from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean
from xml.etree.ElementTree import fromstring

import pytest
from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.analysis import odds, review
from dicespec.analysis.findings import Findings, wilson
from dicespec.analysis.study import QUICK, Study
from dicespec.core.house import load_house_rules
from dicespec.formats import Record, from_position
from dicespec.games import game_named
from dicespec.kits import kit_of
from dicespec.play import charts, expert_bot
from dicespec.sampling.games import fair, walk
from tests.playing import after
from tests.ricochet.boards import board
from tests.tables import choosing, dealt, late_in_a_round

FILES = sorted((Path(__file__).parents[2] / "examples/house_rules").glob("*.py"))
RULES = {rule.name: rule for file in FILES for rule in load_house_rules(file)}
#: Seat 0 has the game's last two dice, and is $90,000 behind. The 5 draws level, and the last die
#: then wins on a 2, a 4 or a 6. After the 1 it can only draw level, which loses on bills.
ENDING = dealt([6, 0], [0, 1], [0, 7], round=4, turn=0, won=[[], [10_000]], roll="1 5")
#: With bills that are all alike, one casino is as good as another.
ALIKE = las_vegas.Setup(3, rounds=2, dice=1, deck={50_000: 30})
POT = after(board([0, 0, 8], [13, 15], greens=[2, 3], reserve=[7, 9], pot=14), "roll 1 1")


@cache
def by_fractions(state):
    seats = range(state.setup.players)
    if state.is_over:
        return [(seat in state.winners) / len(state.winners) for seat in seats]
    if choices := las_vegas.legal_actions(state):
        options = (by_fractions(las_vegas.apply(state, choice)[0]) for choice in choices)
        return max(options, key=lambda option: round(option[state.turn], 9))
    rolls = [(las_vegas.apply(state, roll)[0], p) for roll, p in las_vegas.chance_outcomes(state)]
    return [sum(p * by_fractions(rolled)[seat] for rolled, p in rolls) for seat in seats]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_small_ending_is_exact_with_every_seat_playing_to_win(players):
    setup = las_vegas.Setup(players, rounds=1, dice=2)
    for state in (late_in_a_round(setup, 3, seed, "choice") for seed in range(4)):
        found = odds(state)
        chances = [figure.value for figure in found.measures["chance of winning"]]
        assert (found.method, chances) == ("exact", pytest.approx(by_fractions(state)))


def test_an_ending_is_played_for_the_game_even_where_that_costs_money():
    dice, won = ([2, 3, 2], [1, 2, 1], [1, 2, 2], [2, 1, 3]), [[40_000], [90_000], [10_000]]
    state = dealt(*dice, players=3, round=4, turn=0, won=won, roll="2 4")
    assert str(odds(state, goal="round").advice) == "place 4"
    ranked = [(str(each.action), each.value) for each in odds(state).choices]
    assert ranked == [("place 2", pytest.approx(1 / 3)), ("place 4", 0)]
    assert str(expert_bot(state, las_vegas.legal_actions(state), Random())) == "place 2"


def test_the_pot_is_taken_when_that_wins_most():
    found = odds(POT, work=QUICK)
    assert str(found.choices[0].action) == str(found.advice) == "take-pot"
    assert (found.method, found.too_close, found.value > 0.7) == ("estimated", (), True)
    assert expert_bot(POT, ricochet.legal_actions(POT), Random()) == found.advice


def test_a_sure_loss_ranks_below_a_choice_that_only_lost_every_play_out():
    table = after(board([14], [0] * 5, greens=[4, 0], reserve=[1, 27], pot=2), "roll 1 1")
    ranked = [(str(each.action), each.value) for each in odds(table, work=1).choices]
    assert ranked == [("take-pot", 0), ("move 14+2", 0)]


def test_a_win_at_once_is_certain_and_is_advised_however_little_the_work():
    state = after(board([14], [0], greens=[4, 0], reserve=[17, 15], pot=2), "roll 1 1")
    found = odds(state, work=1)
    assert (found.method, str(found.advice)) == ("estimated", "move 14+2")
    assert [each.interval for each in found.choices if each.action == found.advice] == [(1, 1)]


@pytest.mark.parametrize("rules", [[], [RULES["top-casino-starts"]]], ids=["batch", "apply"])
def test_intervals_hold_the_true_chance(rules):
    position = {"casinos": [{"bills": [50_000]}] * 6, "won": [[50_000], [], []]}
    state = from_position(evolve(ALIKE, variants=rules), position)
    true, found = by_fractions(state)[0], [odds(state, seed=n, work=1_000) for n in range(20)]
    assert sum(each.interval[0] <= true <= each.interval[1] for each in found) >= 18
    assert fmean(each.value for each in found) == pytest.approx(true, abs=0.05)


@pytest.mark.parametrize("state", [dealt(round=4, roll="1 1 2 3 4 5 6 6"), POT], ids=["2", "3"])
def test_the_default_intervals_are_within_two_points_or_for_ricochet_three(state):
    reach, found = 0.03 if state is POT else 0.02, odds(state)
    assert all(abs(end - each.value) < reach for each in found.choices for end in each.interval)


@pytest.mark.parametrize("name", RULES)
def test_a_house_rule_goes_through_apply_and_the_report_says_so(name, monkeypatch):
    monkeypatch.setattr("dicespec.analysis.advice.QUICK", 1)
    game = game_named(RULES[name].game)
    short = {"rounds": 2, "dice": 4} if game is las_vegas else {}
    tables = choosing(game.Setup(2, [RULES[name]], **short))
    state = next(at for at in tables if len(game.legal_actions(at)) > 1)
    assert [Study(tables[-1], goal=goal).solver for goal in kit_of(game).values.goals] == [None] * 2
    found = odds(state, work=1)
    assert "through apply, as no batch is known to play this" in found.how
    assert "through apply" in review(state, [found.advice], work=1).how
    assert expert_bot(state, game.legal_actions(state), Random()) == found.advice


def test_a_house_rule_s_payout_changes_the_odds_and_what_a_bot_expects():
    # Casino 6 has a second bill, unless its leader takes them all. Casino 5 has only one.
    usual = dealt([0, 0], [0, 0], [6, 0], [0, 0], [0, 3], [0, 5], round=4, turn=0, roll="5 6")
    ruled = evolve(usual, setup=las_vegas.Setup(2, [RULES["leader-takes-all"]]))
    for state, bill in ((usual, 20_000), (ruled, 0)):
        five, six = kit_of(las_vegas).values.worths(state, las_vegas.legal_actions(state))
        assert six - five == bill
        assert odds(state, goal="round").value == pytest.approx(2 * bill - 70_000 + 190_000 / 6)


def test_choices_are_compared_on_the_same_dice():
    first = [1.0, 0.0] * 50
    found = Findings("", [[0.5], [0.42]], ["chance"], [[first], [[0.0] * 16 + first[16:]]])
    assert found.figure(0, 0).interval == pytest.approx(wilson(0.5, 100))
    assert found.gap(0, 1, 0) == pytest.approx((0.08, 0.058), abs=0.001)


def test_equal_choices_are_too_close_to_call_and_never_errors():
    state = from_position(evolve(ALIKE, dice=2), {"casinos": [{"bills": [50_000]}] * 6})
    roll, *_ = (roll for roll, _ in las_vegas.chance_outcomes(state) if str(roll) == "roll 1 2")
    rolled, seeds = las_vegas.apply(state, roll)[0], range(20)
    assert sum(bool(odds(rolled, seed=seed, work=500).too_close) for seed in seeds) >= 17
    for seed in seeds:
        (choice,) = review(rolled, [las_vegas.Place(2)], seed=seed, work=500).choices
        assert (choice.best, choice.loss) == (choice.action, 0)


def test_a_review_of_an_ending_by_hand():
    told, actions = [], [las_vegas.Place(1), las_vegas.sample(after(ENDING, "place 1"), Random(0))]
    found = review(ENDING, actions, progress=lambda *progress: told.append(progress))
    (choice,), (own, other) = found.choices, found.seats
    assert (choice.number, choice.seat, str(choice.best), choice.margin) == (1, 0, "place 5", 0)
    assert (choice.loss, *choice.before, *choice.after) == pytest.approx((0.5, 0.5, 0.5, 0, 1))
    assert (own.loss, own.play, own.luck.value, other.loss) == pytest.approx((0.5, -0.5, 0, 0))
    assert told[-1] == (1, 1)


def test_a_game_with_no_choices_is_all_luck():
    start = las_vegas.start(evolve(ALIKE, rounds=1))
    steps = list(walk(start, fair, Random(1)))
    found = review(start, [step.action for step in steps])
    gained = [share - 1 / 3 for share in by_fractions(steps[-1].after)]
    assert (found.choices, [s.luck.value for s in found.seats]) == ((), pytest.approx(gained))


def test_the_review_command_tells_and_draws_an_error(dicespec, tmp_path):
    record, chart = tmp_path / "game.toml", tmp_path / "chart.svg"
    blunder = ricochet.Split(*[ricochet.Move(0, 1)] * 2)
    record.write_text(Record.of(POT, [blunder], ["<Ann>", "Bo"]).text(), "utf-8")
    (choice,) = dicespec("review", record, "--json", "--svg", chart).json["choices"]
    assert (choice["seat"], choice["action"], choice["best"]) == (0, str(blunder), "take-pot")
    assert 0.2 < choice["loss"] < 0.8
    text = dicespec("review", record, "--svg", chart).out
    assert "<Ann>: 1 clear error in 1 choice.\n  Action 1, move 0+1 0+1, lost " in text
    drawn = fromstring(chart.read_text("utf-8"))
    assert (len(drawn.findall(".//{*}circle")), "<Ann>" in drawn.itertext()) == (1, True)
    assert "not this command's output" in dicespec("review", record, "--svg", record).refusal
    for no_file in tmp_path, "-":
        assert "name a file" in dicespec("review", record, "--svg", no_file).refusal


def test_the_text_chart_puts_each_seat_at_its_chance():
    rows = charts.text(review(ENDING, [las_vegas.Place(1)])).splitlines()
    first, last = ("".join(row[at : at + 1] or " " for row in rows) for at in (8, 79))
    assert (first, last) == ("   ##-   ##-", "     - ####-")
    assert [row.count("^") for row in rows[5::6]] == [1, 0]
