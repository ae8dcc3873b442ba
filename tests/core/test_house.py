"""What each point lets a house rule do, by the examples, and what no rule may do."""

import pickle
import re
from copy import deepcopy
from functools import partial
from random import Random

import pytest
from attrs import evolve

from dicespec import HouseRule, las_vegas, ricochet
from dicespec.core.catalogue import clauses
from dicespec.core.house import Amended, spoken_for
from dicespec.formats import dumps, load_house_rules, loads, position
from dicespec.las_vegas.game import check_position
from dicespec.las_vegas.state import Over
from dicespec.ricochet.match import holding
from dicespec.sampling.games import fair, walk
from dicespec.sampling.workers import Terminated
from tests.house import example, rule, written
from tests.las_vegas.tables import DEAL, k, last_die, opening, table
from tests.playing import after, legal, refusal, seen, told, unusable, violation
from tests.ricochet.boards import board
from tests.rows import for_each

TIED = {1: {"bills": k(40, 30), "dice": [2, 2, 1]}}
LED = {1: {"bills": k(40, 30), "dice": [1, 2, 0]}}
ASKS_ITSELF = "las_vegas.round.next_starter(las_vegas.start(las_vegas.Setup(2, [rule])))"


def paid(*rules, at=TIED, **fields):
    return after(last_die(3, *rules, at=at, **fields), "place 6")


def saved(state):
    assert loads(dumps(state), state.setup.house_rules) == state
    return state


def test_tied_players_split_the_bill():
    assert seen(saved(paid(example("split_ties"))), "won") == [k(20), k(20), k(50, 30)]


def test_the_leader_takes_the_pile():
    assert seen(saved(paid(example("leader_takes_all"), at=LED)), "won") == [[], k(40, 30), k(50)]


def test_a_bill_that_a_rule_passes_over_is_unwon():
    ours = rule(las_vegas, payout=lambda usual, *given: [{}, *usual(*given)[1:]])
    state = saved(paid(ours, at=LED))
    assert (seen(state, "won"), state.returned.count(40_000)) == ([k(30), [], []], 1)


def test_each_bill_that_no_seat_wins_and_that_does_not_stay_is_returned_once():
    shares = [{}, {las_vegas.WHITE: 40_000}, {}, {las_vegas.WHITE: 20_000}]
    ours = rule(
        las_vegas,
        payout=lambda usual, state, n, places: shares if n == 1 else usual(state, n, places),
        bills_left=lambda _, __, n, unwon: k(30) if n == 1 else unwon,
    )
    state = last_die(3, ours, at={1: {"bills": k(50, 40, 30, 20, 10)}})
    state, events = las_vegas.apply(state, las_vegas.Place(6))
    assert (state.returned, state.casinos[0].bills) == (tuple(k(50, 40, 20, 10)), (30_000,))
    assert las_vegas.events.BillsReturned(1, tuple(k(10, 50))) in events


def test_the_deal_goes_on_though_the_last_casino_needs_no_bill():
    ours = rule(las_vegas, needs_bill=lambda usual, state, n: n < 6 and usual(state, n))
    assert [after(opening(2, ours), *DEAL[:n]).expects for n in (4, 5)] == ["deal", "roll"]


def test_a_round_that_has_begun_loads_whatever_needs_bill_would_say_of_it():
    ours = rule(las_vegas, needs_bill=lambda usual, state, n: usual(state, n) or state.turn == 1)
    state = after(opening(2, ours), *DEAL, "roll 1 1 1 1 2 2 2 2", "place 1")
    assert saved(state).expects == "roll"


def test_a_rainbow_bill_may_lie_under_the_deck():
    ours = rule(las_vegas, next_deck=lambda _, at: [bill for bill in at.deck if bill > 0])
    state = saved(paid("rainbow-bills", ours))
    assert (state.returned.count(-1), position(state)["rainbows_returned"]) == (6, 6)
    assert "rainbows_returned" not in position(paid("rainbow-bills"))


def test_unwon_bills_stay_and_count_towards_the_minimum():
    state = saved(paid(example("bills_stay")))
    assert [each.bills for each in state.casinos[:2]] == [(30_000,), (80_000,)]
    assert (state.returned, seen(after(state, "deal 20k", "deal 50k"), "expects")) == ((), "roll")


def test_each_casino_gets_two_bills():
    state = after(opening(2, example("two_bills")), *DEAL[:2], *["deal 10k", "deal 20k"] * 5)
    assert [sum(each.bills) for each in saved(state).casinos] == k(170, *[30] * 5)
    assert state.expects == "roll"


def test_unwon_bills_are_shuffled_back():
    usual, state = paid(), saved(paid(example("shuffle_back")))
    assert (sorted(state.deck), state.returned) == (sorted(usual.deck + usual.returned), ())
    assert usual.returned


def test_the_bills_that_a_rule_leaves_out_of_the_deck_lie_under_it():
    usual, state = paid(), saved(paid(rule(las_vegas, next_deck=lambda _, at: at.deck[1:])))
    assert sorted(state.returned) == sorted([usual.deck[0], *usual.returned])


def test_the_winner_of_the_top_casino_starts_and_the_card_passes_on_from_there():
    state = saved(paid(example("top_casino_starts")))
    assert (state.turn, state.first_player, las_vegas.round.next_starter(state)) == (2, 2, 0)
    usual = paid(example("top_casino_starts"), at={})
    assert (usual.turn, usual.card_ahead, state.card_ahead) == (1, 0, 1)
    assert "card_ahead" not in repr(usual)


def test_doubles_roll_again():
    start = board([0], variants=[example("doubles_again")])
    assert after(start, "roll 1 2", "move 0+3").turn == 1
    assert after(start, "roll 1 1", "move 0+2").turn == 0
    assert told(start, "roll 1 1", "move 0+2")[-1].endswith(" has ended. [house.doubles-again]")
    assert "house" not in str(told(start, "roll 1 2", "move 0+3"))
    start = board([0, 0], pot=1, variants=[example("doubles_again")])
    assert [after(start, "roll 1 1", each).turn for each in ("move 0+1 0+1", "take-pot")] == [0, 0]
    assert after(board([], variants=[example("doubles_again")]), "roll 1 1", "pass").turn == 0


def test_a_captured_chip_is_bumped_back():
    state = after(board([0], [4, 7], variants=[example("bump_back")]), "roll 2 3", "move 0+5")
    assert seen(saved(state), "chips", "reserve") == ([[5], [0, 7]], [19, 18])


def test_a_capture_may_depend_on_the_rival_and_the_square():
    ours = rule(ricochet, captured=lambda _, __, rival, at: {(1, 4): 1}.get((rival, at)))
    state = after(board([0], [4, 5], [4], variants=[ours]), "roll 2 3", "move 0+5")
    assert seen(saved(state), "chips") == [[5], [1], []]


def test_a_rule_moves_a_chip_shares_the_spoils_and_picks_the_starter():
    ours = rule(
        ricochet,
        landing=lambda _, __, square, pips: min(square + pips, 16),
        spoils=lambda _, __, chips: {1: chips - 1},
        next_starter=lambda _, state: state.turn,
    )
    start = board([15, 1], [2, 3], variants=[ours])
    state = saved(after(start, "roll 1 2", "move 15+3"))
    assert seen(state, "greens", "pot", "turn", "reserve") == ([1, 0], 1, 0, [14, 15])


@for_each("square, lands, ricochets", (15, 15, True), (15, 16, False), (13, 15, False))
def test_a_chip_ricochets_only_if_it_overshoots_and_stops_short(square, lands, ricochets):
    start = board([square], variants=[rule(ricochet, landing=lambda *_: lands)])
    events = str(told(start, "roll 1 2", f"move {square}+3"))
    assert ("[ricochet.move.ricochet]" in events) == ricochets


def test_the_spoils_are_shared_at_a_table_that_has_been_swept():
    ours = rule(ricochet, spoils=lambda _, at, __: {1: at.roll.low * len(at.sections[1].chips)})
    state = after(board([13], [0, 0, 3], variants=[ours]), "roll 1 2", "move 13+3")
    assert holding(state.sections[1]) == 19 + 2


def test_a_rule_picks_the_starter_after_a_void_match():
    ours = rule(ricochet, next_starter=lambda _, state: state.turn)
    events = told(board([3], [], variants=[ours]), "roll 1 2", "move 3+3")
    assert "[ricochet.match.void]" in str(events)
    assert "Seat 0 starts" in str(events)


def test_a_rule_names_the_winners_of_ricochet():
    start = board([13], greens=[4, 0], variants=[rule(ricochet, winners=lambda *_: [0, 1])])
    assert saved(after(start, "roll 1 2", "move 13+3")).winners == (0, 1)


def test_a_rule_ends_the_game_and_names_the_winners():
    ours = rule(las_vegas, is_last_round=lambda *_: True, winners=lambda *_: [1, 0, 1])
    assert saved(paid(ours)).winners == (0, 1)
    only = rule(las_vegas, winners=lambda *_: [0])
    assert told(last_die(3, only, at=TIED, round=4), "place 6")[-1].endswith("0. [house.ours]")
    other = rule(las_vegas, name="other", bills_left=lambda *_: k(10))
    assert told(last_die(3, other, ours, at=TIED), "place 6") == [
        *told(last_die(3, other, at=TIED, rulings={"rounds": 1}), "place 6")[:-2],
        *(f"House rule {name}: It is ours. [house.{name}]" for name in ("other", "ours")),
        "By a house rule, the game is won by Seat 0 and Seat 1. [house.ours]",
    ]
    assert paid(rule(las_vegas, is_last_round=lambda *_: False), round=4).round == 5


def test_allows_narrows_the_choices_and_may_look_at_them_all():
    ours = rule(las_vegas, allows=lambda _, at, choice: choice == las_vegas.legal_actions(at)[0])
    state = table(2, ours, roll="2 2 2 2 5 5 6 6")
    assert (legal(state), after(state, "place 2").turn) == (["place 2"], 1)
    assert refusal(state, "place 5") == "the house rule ours does not allow 'place 5' [house.ours]"
    assert refusal(state, "place 1").endswith("[vegas.turn.choose]")


def test_rules_apply_in_the_order_given():
    first = rule(las_vegas, name="two", next_starter=lambda *_: 2)
    second = rule(las_vegas, name="next", next_starter=lambda usual, at: (usual(at) + 1) % 3)
    assert (paid(first, second).turn, paid(second, first).turn) == (0, 2)
    assert las_vegas.Setup(3, [second, "phantom", first]).variants == ("phantom", "next", "two")


@pytest.mark.parametrize("game", [las_vegas, ricochet])
def test_a_setup_shows_its_rule_once(game):
    assert repr(game.Setup(2, [rule(game)])).count("<house rule ours>") == 1


def test_a_position_may_break_only_the_clauses_that_a_rule_bears_on():
    ours, short = rule(las_vegas, needs_bill=lambda *_: False), {1: {"bills": k(10)}}
    assert table(2, ours, at=short).expects == "roll"
    high = {1: {"bills": k(90, 60)}}
    assert table(2, rule(las_vegas, "vegas.deal.minimum"), at=high).expects == "roll"
    assert violation(table, 2, rule(las_vegas), at=high).endswith("[vegas.deal.enough]")
    assert violation(table, 2, ours, round=5).endswith("[vegas.end.four-rounds]")
    unpaid = evolve(table(2, ours), phase=Over((0,)), round=4, turn=0)
    assert violation(check_position, unpaid).endswith("has not been paid [vegas.end.four-rounds]")
    ids = ["vegas.deal.enough", "vegas.deal.order", "vegas.deal.minimum"]
    assert spoken_for(ids, [ours]) == ["house.ours", "vegas.deal.order"]


@pytest.mark.parametrize("game", [las_vegas, ricochet])
def test_the_points_carry_out_clauses_of_the_rulebook(game):
    assert {clause for ids in game.POINTS.values() for clause in ids} <= clauses().keys()


def test_a_saved_state_only_names_its_rule():
    error = unusable(loads, dumps(opening(2, example("two_bills"))))
    assert re.search("'two-bills'.* --variant FILE.py", error)


def test_a_signal_is_no_fault_of_a_rule():
    def signalled(*_):
        raise Terminated

    with pytest.raises(Terminated):
        paid(rule(las_vegas, next_starter=signalled))


def stays(_usual, state):
    return state.first_player


def test_a_rule_is_copied_and_pickled_with_its_state():
    for ours in example("two_bills"), rule(las_vegas, next_starter=stays):
        state = opening(2, ours)
        assert pickle.loads(pickle.dumps(state)) == state == deepcopy(state)
    assert (pickle.loads(pickle.dumps(ours.clause)), repr(ours)) == (
        "house.ours",
        "<house rule ours>",
    )
    assert ours != rule(las_vegas, next_starter=lambda *_: 0)
    assert pickle.dumps(rule(las_vegas, next_starter=partial(stays)))
    error = unusable(pickle.dumps, rule(las_vegas, winners=lambda *_: [0]))
    assert re.search(
        r"test_house.py, .*; define its functions at the top level of a module$", error
    )


@for_each(
    "point, answer, cause",
    ("next_starter", 3, "a seat must be at most 2, not 3"),
    ("next_starter", -1, "a seat must be at least 0, not -1"),
    ("next_starter", True, "a seat must be a whole number, not True"),
    ("is_last_round", 0, "it must be True or False, not 0"),
    ("winners", [], "somebody must win"),
    ("winners", 1, "the winners must be a list, not 1"),
    ("payout", 1, "the payout must be a list, not 1"),
    (
        "payout",
        [{7: 1}],
        "each entry of the payout must be a table of seats and dollars, not {7: 1}",
    ),
    ("payout", [{0: -5}], "an amount must be at least 1, not -5"),
    ("bills_left", 1, "the bills must be a list, not 1"),
    ("bills_left", [15_000], "this game has no bill of 15000"),
    ("bills_left", ["10k"], "a bill must be a whole number, not '10k'"),
    ("next_deck", k(10) * 55, "the number of bills must be at most 54, not 55"),
)
def test_nonsense_is_refused_with_the_rule_and_its_line(point, answer, cause):
    ours = rule(las_vegas, **{point: lambda *_: answer})
    where, error = unusable(paid, ours, round=3 + (point == "winners")).split(": ", 1)
    assert error == f"the house rule ours gave a bad answer to {point}: {cause}"
    assert re.search(r"test_house.py, line \d+$", where)


def test_only_a_player_alone_may_leave_the_game_with_no_winner():
    ours = rule(las_vegas, winners=lambda *_: [])
    assert "somebody must win" in unusable(after, last_die(2, ours, round=4), "place 6")
    *_, last = walk(opening(1, "solitaire", ours, rounds=1), fair, Random(0))
    lost = Amended(ours, ())
    assert (last.after.winners, str(lost)) == ((), "By a house rule, the game is won by nobody.")


def test_the_last_rule_that_deals_is_blamed_for_an_opening_with_no_bill():
    first, ours = (rule(las_vegas, name=name, needs_bill=lambda *_: False) for name in ("a", "b"))
    where, error = unusable(after, opening(2, first, ours, rule(las_vegas)), "deal 50k").split(": ")
    assert re.search(r"test_house.py, line \d+$", where)
    assert error == "the house rule b deals no bill to any casino, though a deal is due"


def test_a_rule_that_leaves_no_choice_is_told_where():
    ours = rule(ricochet, allows=lambda *_: False)
    where, error = unusable(legal, board([0, 1, 2], [4], variants=[ours]), "roll 1 2").split(": ")
    assert re.search(r"test_house.py, line \d+$", where)
    assert error.startswith("the house rule ours leaves no legal choice, out of 'move 0+3', ")
    assert error.count("move") == 6
    assert unusable(legal, board([0], variants=[ours]), "roll 1 2").endswith("out of 'move 0+3'")


@for_each(
    "point, answer, cause",
    ("captured", 6, "no chip rests in RED, on square 6"),
    ("captured", 16, "a square short of GREEN must be at most 15, not 16"),
    ("captured", -1, "a square short of GREEN must be at least 0, not -1"),
    ("landing", 17, "a square must be at most 16, not 17"),
    ("landing", -1, "a square must be at least 0, not -1"),
    ("spoils", 3, "the spoils must be a table of seats and chips, not 3"),
    ("spoils", {0: 401}, "a share of chips must be at most 400, not 401"),
    ("spoils", {0: -1}, "a share of chips must be at least 0, not -1"),
)
def test_nonsense_in_ricochet(point, answer, cause):
    start = board([0, 13], [4], variants=[rule(ricochet, **{point: lambda *_: answer})])
    assert unusable(legal, start, "roll 3 4", "move 0+4 13+3").endswith(f"{point}: {cause}")


@for_each(
    "make, cause",
    (
        lambda: rule(las_vegas, name="A"),
        "a house rule's name must be lower-case words joined by hyphens, not 'A'",
    ),
    (lambda: rule(re), "game must be dicespec.las_vegas or dicespec.ricochet, not <module 're'"),
    (lambda: rule("las-vegas"), "cannot be made: its game must be"),
    (lambda: rule(las_vegas, name="phantom"), "cannot be made: a built-in variant has that name"),
    (
        lambda: HouseRule(las_vegas, "a", "\x1b"),
        "its text must be a sentence or a few, on one line, not '\\x1b'",
    ),
    (lambda: HouseRule(las_vegas, "a", " "), "on one line, not ' '"),
    (lambda: HouseRule(las_vegas, "a", "Text.", "vegas.payout.ties"), "amends must be a list,"),
    (lambda: rule(las_vegas, "vegas.payout.tie"), "did you mean 'vegas.payout.ties'?"),
    (lambda: rule(las_vegas, "ricochet.turn.order"), "unknown clause 'ricochet.turn.order';"),
    (lambda: rule(las_vegas, next_seat=stays), "unknown point 'next_seat';"),
    (lambda: rule(las_vegas, winners=stays).replaces("winners"), "it replaces winners twice"),
    (lambda: ricochet.Setup(2, [rule(las_vegas)]), "is for las-vegas, not ricochet"),
    (
        lambda: opening(2, rule(las_vegas), rule(las_vegas, winners=stays)),
        "has the same name as another",
    ),
    (lambda: opening(2, 1), "the variant must be a name, or a HouseRule, not 1"),
)
def test_a_rule_that_cannot_be_made_or_played(make, cause):
    assert f" {cause} " in f" {unusable(make)} "


def test_a_file_knows_its_name_and_may_import_its_neighbours(tmp_path):
    (tmp_path / "next_door.py").write_text("SEAT = 2")
    more = "import next_door\nrule.claim(ours)\nassert __file__.endswith('ours.py')"
    path = written(tmp_path, "las_vegas", "next_starter", "return next_door.SEAT", more=more)
    path.write_bytes(b"# coding: latin-1\n# caf\xe9\n" + path.read_bytes())
    (ours,) = load_house_rules(path)
    assert (paid(ours).turn, ours.claims) == (2, [ours.replacements["next_starter"]])
    assert ours.clause.rule is ours


@for_each(
    "point, body, more, cause",
    ("next_starter", "return 1 / 0", "", "line 5: the house rule ours failed in .*ZeroDivision"),
    ("next_starter", "return las_vegas.start(None)", "", "line 5: .* failed in next_starter"),
    ("next_starter", "return rule.replaces('x')", "", "line 5: .* cannot be made: unknown point"),
    ("next_starter", "raise SystemExit", "", "line 5: .* failed in next_starter: SystemExit"),
    ("winners", "pass", "rule.replaces('payout')(lambda: 0)", "line 6: .* failed in payout"),
    ("next_starter", "pass", ASKS_ITSELF, "line 3: .* gave a bad answer"),
    ("next_starter", "return (", "", "line 5: no house rule loads: SyntaxError"),
    ("next_starter", "pass", "\0", "line 1: no house rule loads: .*null bytes"),
    ("next_starter", "pass", "raise SystemExit", "line 6: no house rule loads"),
    ("next_starter", "pass", "-" * 10_000 + "1", "line 1: no house rule loads"),
    ("next_starter", "pass", "del rule", "has no HouseRule at its top level"),
    ("starter", "pass", "", "line 3: the house rule ours cannot be made: unknown point"),
)
def test_a_fault_in_a_file_is_told_with_its_line(tmp_path, point, body, more, cause):
    path = written(tmp_path, "las_vegas", point, body, more=more)
    assert re.search(f"ours.py.*{cause}", unusable(lambda: paid(*load_house_rules(path))))
    assert list(tmp_path.iterdir()) == [path]
