"""Sound logs pass, each fault is reported once, and a filter or an excuse gives no false pass."""

from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from dicespec.las_vegas import VARIANTS
from tests.conformance.planting import FAULTS, load
from tests.logs.writing import (
    HEADER,
    PILES,
    judged,
    likeliest,
    piles,
    program_games,
    reference_game,
)

FAULTS = FAULTS | load(Path(__file__).with_name("faults.toml"))
MONEY = ["casinos", "money", "winners"]
SMALL_DECK = {"10000": 5, "20000": 4, "30000": 3, "50000": 2, "70000": 2}


def planted(game, *names, **options):
    return list(
        program_games(game, *((FAULTS[n]["old"], FAULTS[n]["new"]) for n in names), **options)
    )


@pytest.mark.parametrize("deals", [True, False])
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_reference_passes_in_every_variant(variant, deals):
    players = 1 if variant in {"solo", "solitaire"} else 3
    options = {"variants": [variant], "rulings": {"rounds": 2}}
    report = judged(reference_game("las-vegas", players, Random(0), deals=deals, **options))
    assert report.ok, str(report)


@pytest.mark.parametrize("order", ["by-casino", "one-each"])
def test_piles_are_right_if_some_order_deals_them_as_the_deck_runs_out(order):
    rulings = {"deck": SMALL_DECK, "deal-order": order, "dice": 1, "minimum": 30000, "rounds": 6}
    rng = Random(0)
    games = (reference_game("las-vegas", 2, rng, deals=False, rulings=rulings) for _ in range(25))
    report = judged(line for game in games for line in game)
    assert report.ok, str(report)


@pytest.mark.parametrize(
    ("pile", "clause"),
    [
        ([50000, 60000], "vegas.deal.enough"),
        ([30000, 30000, 20000], "vegas.deal.enough"),
        ([40000], "vegas.deal.minimum"),
        ([], "vegas.deal.minimum"),
        ([55000], "vegas.setup.deck"),
        ([90000, 10000, 10000, 20000], None),
    ],
)
def test_a_pile_that_no_deal_could_make(pile, clause):
    report = judged([HEADER, piles(pile, *PILES[1:]), {"action": "roll 1 1 1 1 1 1 1 2"}])
    assert [(f.clauses[0], f.line) for f in report.failures] == [(clause, 2)] * bool(clause)


def test_a_sixth_90000_bill():
    assert likeliest(judged([HEADER, piles(*[[90000]] * 6)])) == ["vegas.setup.deck"]
    report = judged([HEADER, *[{"action": "deal 90000"}] * 6])
    assert [(f.clauses[0], f.line) for f in report.failures] == [("vegas.setup.deck", 7)]


@pytest.mark.parametrize(
    "deck",
    [
        lambda rng, bills: rng.sample([*bills, 90000], len(bills) + 1),
        lambda rng, bills: rng.choices(bills, k=len(bills)),
        lambda rng, bills: [bill for _ in range(6) for bill in rng.sample(bills, 10)],
    ],
    ids=["a bill too many", "with replacement", "a fresh deck every ten bills"],
)
def test_a_wrong_deck_is_one_fault(deck):
    (failure,) = judged(planted("las-vegas", count=12, players=2, deck=deck)).failures
    assert "vegas.setup.deck" in failure.clauses[:2]


def test_a_roll_needs_the_piles_first():
    roll = {"action": "roll 1 1 2 3 4 5 6 6"}
    assert "a view of the piles" in judged([HEADER, roll]).failures[0].message
    assert judged([HEADER, roll | piles(*PILES)]).ok


def test_winners_that_are_named_early():
    report = judged([HEADER, piles(*PILES), {"view": {"winners": [0]}}])
    assert likeliest(report) == ["vegas.end.four-rounds"]


@pytest.mark.parametrize(("rounds", "games", "fails"), [(3, 5, True), (3, 2, False), (4, 5, False)])
def test_game_after_game_that_stops_at_the_same_payout(rounds, games, fails):
    fault = "self.round == 4", f"self.round == {rounds}"
    log = [*program_games("las-vegas", fault, count=games, shown=["casinos", "money"])]
    assert likeliest(judged(log)) == ["vegas.end.four-rounds"] * (rounds < 4)  # By its old piles.
    for last, following in pairwise([*log, HEADER]):
        if "game" in following:
            del last["view"]["casinos"]
    assert likeliest(judged(log)) == ["vegas.end.four-rounds"] * fails


def test_abandoned_games_are_no_fault_and_a_short_log_says_what_it_cannot_show():
    games = [planted("las-vegas", count=1, seed=seed) for seed in range(6)]
    report = judged(line for n, game in enumerate(games) for line in game[: 20 + 9 * n])
    assert report.ok
    assert "too short to show two bills missing" in str(report).split("\n\n")[-1]


def test_a_tie_that_burns_a_bill_is_named_from_one_round():
    turns = [("roll 2 2", "place 2"), ("roll 2 2", "place 2"), ("roll 2 3", "place 2")]
    actions = [{"action": action} for turn in [*turns, ("roll 3", "place 3")] for action in turn]
    header = HEADER | {"players": 3, "rulings": {"dice": 2}}
    report = judged([header, piles(*PILES), *actions, {"view": {"money": [0, 0, 70000]}}])
    assert likeliest(report) == ["vegas.payout.ties"]


@pytest.mark.parametrize(
    ("turns", "clause"),
    [
        (["roll 3 3w 3w"], "vegas.phantom.share"),
        (
            ["roll 1 2w 2w 2w 2w", "place 1", "roll 3 3w 3w 3w 3w", "place 3"],
            "vegas.phantom.white-hand",
        ),
    ],
)
def test_white_dice_that_are_too_few_or_left_in_hand(turns, clause):
    header = HEADER | {"variants": ["phantom"], "rulings": {"dice": 1}}
    actions = ({"action": action} for action in turns)
    report = judged([header, piles(*PILES), *actions, {"view": {"money": [80000, 0]}}])
    assert likeliest(report) == [clause]


def test_a_set_up_that_the_rules_forbid():
    report = judged([HEADER | {"players": 6}, piles(*PILES), HEADER, piles(*PILES)])
    assert likeliest(report) == ["vegas.setup.players"]


def test_a_negative_count_is_a_fault_and_no_broken_line():
    start = {"game": "ricochet", "players": 2, "first": 0}
    report = judged([start, {"action": "roll 1 2"}, {"action": "move 0+3", "view": {"pot": -1}}])
    assert report.failures[0].got == {"pot": -1}


@pytest.mark.parametrize(
    ("game", "name", "clause", "switch"),
    [
        ("las-vegas", "seven-dice", "vegas.setup.dice", "dice=7"),
        ("las-vegas", "three-rounds", "vegas.end.four-rounds", "rounds=3"),
        ("las-vegas", "first-player-never-moves", "vegas.round.first-player", "first-player=fixed"),
        ("las-vegas", "first-player-moves-backwards", "vegas.round.first-player", None),
        ("las-vegas", "only-one-die-is-placed", "vegas.turn.place", None),
        ("las-vegas", "play-goes-anticlockwise", "vegas.turn.order", None),
        ("las-vegas", "ties-cancel-only-at-the-top", "vegas.payout.ties", None),
        ("ricochet", "twenty-in-reserve", "ricochet.setup.chips", "chips=25"),
        ("ricochet", "passing-is-free", "ricochet.turn.pass", "passing=allowed"),
        ("las-vegas", "any-number-may-be-chosen", "vegas.turn.choose", None),
        ("ricochet", "purple-does-not-bind", "ricochet.purple.total", None),
        ("ricochet", "orange-goes-back-to-its-owner", "ricochet.orange.lost", None),
        ("ricochet", "an-overshoot-fills-green", "ricochet.move.ricochet", None),
        ("ricochet", "doubles-roll-again", "ricochet.turn.order", None),
        ("ricochet", "captured-chips-go-to-the-pot", "ricochet.blue.reserve", None),
    ],
)
def test_a_fault_is_reported_once_and_the_game_is_followed_to_its_end(game, name, clause, switch):
    report = judged(planted(game, name, count=2 if game == "las-vegas" else 1))
    (failure,) = report.failures
    assert (failure.clauses[0], failure.switches) == (clause, (switch,) * bool(switch))
    assert "after a fault" not in str(report)


def test_a_switch_that_explains_a_special_case_of_a_fault_is_no_second_fault():
    (failure,) = judged(planted("ricochet", "a-seven-may-be-a-total", count=2)).failures
    assert (failure.clauses[0], failure.switches) == ("ricochet.move.seven", ())


def test_a_switch_that_needs_several_values_is_not_named():
    rng, lines = Random(0), []
    for rounds in (2, 3):
        game = reference_game("las-vegas", 2, rng, rulings={"rounds": rounds})
        lines += (HEADER if "game" in line else line for line in game)
    (failure,) = judged(lines).failures
    assert (failure.clauses[0], failure.switches) == ("vegas.end.four-rounds", ())


def test_a_game_with_a_variant_goes_on_from_a_view_that_is_a_possible_position():
    log = list(reference_game("las-vegas", 2, Random(0), variants=["big-bills"]))
    roll, placing = next(pair for pair in pairwise(log) if "place" in pair[1].get("action", ""))
    other = next(face for face in roll["action"].split()[1:] if face not in placing["action"])
    placing["action"] = f"place {other}"
    report = judged(log)
    assert likeliest(report) == ["vegas.turn.place"]
    assert "after a fault" not in str(report)


@pytest.mark.parametrize("field", ["money", "won"])
def test_winnings_that_are_too_long_to_report(field):
    junk = {"money": [10_000] * 999, "won": [[10_000] * 999, []]}[field]
    assert judged([HEADER, piles(*PILES), {"view": {field: junk}}]).failures


@pytest.mark.parametrize("players", [2, 4])
def test_bills_that_are_paid_to_a_colour_with_no_dice(players):
    fault = "award(pile, strength)", "award(pile, {0: 0.1, 1: 0.2, **strength})"
    log = program_games("las-vegas", fault, players=players, shown=["casinos", "money"])
    assert likeliest(judged(log)) == ["vegas.payout.no-dice"]


MIX = ("first-player-never-moves", "three-rounds", "ties-cancel-only-at-the-top")


@pytest.mark.parametrize("shown", [None, ["casinos", "money", "winners"]])
def test_several_faults_are_found_in_one_log(shown):
    failures = judged(planted("las-vegas", *MIX, count=4, shown=shown)).failures
    end, payout, first = sorted(failures, key=lambda failure: failure.clauses)
    assert payout.clauses[0] == "vegas.payout.ties"
    assert (first.switches, end.switches) == (("first-player=fixed",), ("rounds=3",))


@pytest.mark.parametrize(
    ("mix", "players"),
    [
        ("the-earlier-seat-wins-a-tie the-poorest-starts a-die-is-lost-in-round-four", 4),
        ("any-tie-voids-the-casino the-largest-bill-wins casino-six-needs-only-30k", 4),
        ("the-fewest-dice-win a-six-plays-again the-poorest-wins", 5),
        ("single-dice-never-tie only-the-first-is-paid five-rounds", 3),
        ("the-earlier-seat-wins-a-tie the-largest-bill-wins five-rounds", 5),
        ("seat-one-takes-what-is-left the-second-takes-the-smallest the-last-to-place-starts", 3),
        ("one-die-is-too-few-to-win casino-one-gets-two-bills four-dice-at-most", 4),
    ],
)
def test_each_fault_leads_one_failure_where_only_money_and_winners_show(mix, players):
    faults = [load(Path(__file__).with_name("faults.toml"))[name] for name in mix.split()]
    patches, shown = ((f["old"], f["new"]) for f in faults), ["casinos", "money", "winners"]
    report = judged(program_games("las-vegas", *patches, count=12, players=players, shown=shown))
    assert sorted(likeliest(report)) == sorted(fault["clause"] for fault in faults)


@pytest.mark.parametrize("ending", [None, "five-rounds", "the-poorest-wins"])
@pytest.mark.parametrize("hand", ["a-die-is-lost-in-round-four", "only-one-die-is-placed"])
def test_a_wrong_hand_hides_no_fault_of_the_ending(hand, ending):
    names = [hand, *filter(None, [ending])]
    report = judged(planted("las-vegas", *names, count=1, players=2, shown=MONEY))
    assert likeliest(report) == [FAULTS[name]["clause"] for name in names]
    assert not any("the end of" in note for note in report.not_checked)


def test_a_switch_that_fits_by_chance_leaves_no_trace():
    fault = "(self.first + self.round - 1) % n", "[0, 0, 2, 1][self.round - 1]"
    (failure,) = judged(program_games("las-vegas", fault, shown=["casinos"])).failures
    assert (failure.switches, failure.expected, failure.got) == ((), {"turn": 1}, {"turn": 0})
    assert "keeps" not in str(failure)


def test_a_game_that_cannot_be_followed_is_skipped_and_the_next_is_checked():
    start = [HEADER, piles(*PILES), {"action": "roll 1 1 1 1 1 1 1 2"}]
    lines = [*start, {"action": "place 5"}, {"action": "place 1"}, HEADER, piles([], *PILES[1:])]
    report = judged(lines)
    assert likeliest(report) == ["vegas.turn.choose", "vegas.deal.minimum"]
    assert any("1 line after a fault" in note and "line 5" in note for note in report.not_checked)


def test_a_filter_passes_only_what_was_reached():
    log = planted("las-vegas", *MIX[:2], count=1)
    assert likeliest(judged(log, clauses=["vegas.end.four-rounds"])) == ["vegas.end.four-rounds"]
    assert judged(log, clauses=["vegas.payout"]).ok
    assert not judged(log[:-1], clauses=["vegas.end.four-rounds"]).ok
    assert not judged(log, clauses=["vegas.payout", "ricochet.pot"]).ok
    assert not judged(planted("las-vegas", count=1, shown=["casinos"]), clauses=["vegas.payout"]).ok


def test_a_filter_does_not_pass_a_clause_that_may_be_behind_a_failure():
    log = planted("las-vegas", "smallest-bill-first", count=2)
    assert not judged(log, clauses=["vegas.payout.runners-up"]).ok


def test_a_filter_does_not_pass_what_a_fault_has_hidden():
    log = planted("las-vegas", count=1)
    assert judged(log, clauses=["vegas.payout"]).ok
    log.insert(-5, {"action": "pass"})
    assert not judged(log, clauses=["vegas.payout"]).ok


def test_a_known_failure_excuses_itself_alone(tmp_path):
    (known := tmp_path / "known").write_text("vegas.round.first-player\nvegas.deal.enough")
    report = judged(planted("las-vegas", MIX[0], count=1), known_failures=known)
    assert (report.ok, len(report.known), report.stale) == (True, 1, ("vegas.deal.enough",))
    assert len(judged(planted("las-vegas", *MIX, count=4), known_failures=known).failures) == 2


def test_a_known_wrong_deck_does_not_excuse_an_unfair_deal(tmp_path):
    (known := tmp_path / "known").write_text("vegas.setup.deck")
    report = judged(
        [HEADER, piles(*[[90000]] * 6), *[HEADER, piles(*PILES)] * 30], known_failures=known
    )
    assert [failure.kind for failure in (*report.known, *report.failures)] == ["deal", "unfair"]
