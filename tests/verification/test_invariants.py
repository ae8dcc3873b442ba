"""Each invariant passes a real transition, and trips when that transition is tampered with."""

from functools import cache

import pytest
from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.core.catalogue import clauses
from dicespec.formats import parse_record, replay
from dicespec.games import game_of
from dicespec.kits.las_vegas import properties
from dicespec.kits.las_vegas.oracle import payouts as oracle
from dicespec.las_vegas.boulevard.action_cards import ActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.state import DEALING, ROLLING, Over
from dicespec.verification.invariants import INVARIANTS, Broken, Transition, check

BY_NAME = {name: each for book in INVARIANTS.values() for name, each in book.items()}


@cache
def real_steps(clause):
    steps = []
    for text in clauses()[clause].examples:
        record = parse_record(text)
        if record.actions:
            state = record.start()
            for step in replay(record).steps:
                steps.append(
                    Transition(state, step.action, *game_of(state.setup).apply(state, step.action))
                )
                state = steps[-1].after
    return steps


def exercising(name, clause):
    """Find a step that the invariant checks the clause at, in its own example if possible."""
    book = clause.split(".")[0] == "ricochet"
    kin = [each for each in clauses() if each.startswith("ricochet.") == book]
    steps = (step for each in (clause, *kin) for step in real_steps(each))
    return next(step for step in steps if clause in BY_NAME[name](step))


def after(**changes):
    """Change fields of the later table. A function is given that table."""

    def tamper(step):
        fields = {k: new(step.after) if callable(new) else new for k, new in changes.items()}
        return evolve(step, after=evolve(step.after, **fields))

    return tamper


def undone(*names):
    """Leave these fields as they were before the action."""
    return lambda step: after(**{name: getattr(step.before, name) for name in names})(step)


def every_section(**changes):
    return after(sections=lambda state: tuple(evolve(each, **changes) for each in state.sections))


def next_seat(state):
    return (state.turn + 1) % state.setup.players


def overpaid(step):
    wins = [evolve(e, bill=1) if e.clause == "vegas.payout.runners-up" else e for e in step.events]
    return evolve(step, events=wins)


def left_in_red(step):
    return every_section(chips=(step.after.setup.lane.index("R"),))(step)


def mistimed(step):
    return after(round=step.before.round + (step.after.round == step.before.round))(step)


def silent(step):
    return evolve(step, events=())


TAMPERINGS = [
    ("kickers_kick_while_they_can", "boulevard.kickers.must-kick", after(phase=ROLLING)),
    (
        "rainbows_are_replaced_before_the_payout",
        "boulevard.rainbow-bills.again",
        after(phase=DEALING),
    ),
    ("dice_go_where_they_are_sent", "vegas.turn.place", undone("casinos")),
    ("dice_go_where_they_are_sent", "boulevard.kickers.white", undone("hands")),
    ("play_passes_clockwise", "vegas.turn.skip", after(turn=next_seat)),
    ("casinos_pay_when_the_last_die_is_placed", "vegas.payout.when", mistimed),
    ("payouts_agree_with_the_oracle", "vegas.payout.runners-up", overpaid),
    ("payouts_agree_with_the_oracle", "vegas.payout.most-dice", undone("won")),
    ("payouts_agree_with_the_oracle", "vegas.payout.returned", undone("returned")),
    ("a_payout_clears_the_table", "vegas.round.dice-back", undone("hands")),
    ("a_payout_clears_the_table", "vegas.round.first-player", after(turn=next_seat)),
    ("bills_are_dealt_in_order", "vegas.deal.order", after(casinos=lambda s: s.casinos[::-1])),
    ("casinos_hold_the_minimum_and_no_more", "vegas.deal.minimum", after(phase=ROLLING)),
    (
        "casinos_hold_the_minimum_and_no_more",
        "vegas.deal.enough",
        after(casinos=(las_vegas.Casino((50_000, 50_000)),) * 6),
    ),
    ("bonus_cards_are_conserved", "boulevard.bonus-cards.reshuffle", undone("extras")),
    (
        "bonuses_are_paid_once_for_the_named_bill",
        "boulevard.bonus-cards.once",
        after(extras=(Bonuses((None, None), (100_000, 100_000)),)),
    ),
    ("action_cards_are_conserved", "boulevard.action-cards.once", undone("extras")),
    (
        "action_cards_are_conserved",
        "boulevard.action-cards.deal",
        after(extras=(ActionCards(("used", "used")),)),
    ),
    ("rounds_open_in_order", "vegas.phantom.spare", after(phase=ROLLING)),
    ("the_richest_player_wins", "vegas.end.most-bills", after(phase=Over((0, 1)))),
    ("bills_are_conserved", "vegas.setup.bills", after(deck=lambda state: state.deck[1:])),
    ("bills_are_conserved", "vegas.setup.bills", after(returned=(90_000,))),
    ("bills_are_conserved", "boulevard.rainbow-bills.leave", after(deck=lambda s: (*s.deck, -1))),
    (
        "dice_are_conserved",
        "vegas.setup.dice",
        after(hands=lambda s: (s.hands[0][1:], *s.hands[1:])),
    ),
    (
        "dice_are_conserved",
        "vegas.phantom.share",
        after(hands=lambda s: (s.hands[0][:-1], *s.hands[1:])),
    ),
    ("every_round_ends", "vegas.payout.when", lambda step: evolve(step, after=step.before)),
    ("events_tell_what_the_table_did", "vegas.turn.roll", silent),
    ("the_highest_roll_starts", "ricochet.setup.roll-off-tie", after(turn=next_seat)),
    ("an_exact_count_wins_the_match", "ricochet.match.won", undone("sections")),
    ("no_chip_rests_on_red_or_past_green", "ricochet.red.pot", left_in_red),
    ("no_chip_rests_on_red_or_past_green", "ricochet.move.exact", every_section(chips=(17,))),
    ("a_dead_match_is_void", "ricochet.match.void", after(pot=30)),
    ("chips_land_where_the_count_ends", "ricochet.move.ricochet", undone("sections")),
    ("only_landing_in_blue_captures", "ricochet.blue.capture", undone("sections")),
    ("red_feeds_the_pot_and_doubles_empty_it", "ricochet.pot.take", undone("pot")),
    ("red_feeds_the_pot_and_doubles_empty_it", "ricochet.red.pot", undone("pot")),
    ("turns_pass_clockwise", "ricochet.turn.order", undone("turn")),
    ("the_match_winner_takes_the_chips_in_play", "ricochet.match.spoils", every_section(reserve=0)),
    ("the_match_winner_takes_the_chips_in_play", "ricochet.match.pot", after(pot=30)),
    ("a_new_match_restakes_the_open_lanes", "ricochet.match.refill", every_section(chips=())),
    (
        "the_most_chips_win_the_game",
        "ricochet.end.shared",
        after(phase=lambda state: evolve(state.phase, leaders=(0,))),
    ),
    ("chips_total_twenty_a_player", "ricochet.setup.chips", after(pot=lambda state: state.pot + 1)),
    ("events_tell_what_the_board_did", "ricochet.turn.roll", silent),
]


@pytest.mark.parametrize(("name", "clause", "tamper"), TAMPERINGS)
def test_a_broken_transition_trips_the_invariant(name, clause, tamper):
    step = exercising(name, clause)
    with pytest.raises(Broken) as broken:
        BY_NAME[name](tamper(step))
    assert clause in broken.value.clauses


def test_a_payout_that_favours_a_seat_is_found(monkeypatch):
    def first_come(bills, dice, white):
        return las_vegas.score_casino(bills, [n and 9 - seat for seat, n in enumerate(dice)], white)

    step = exercising("payouts_agree_with_the_oracle", "vegas.payout.runners-up")
    monkeypatch.setattr(properties, "score_casino", first_come)
    with pytest.raises(Broken, match="score_casino"):
        BY_NAME["payouts_ignore_seat_order"](step)


def test_every_invariant_has_been_tripped():
    assert {name for name, _, _ in TAMPERINGS} | {"payouts_ignore_seat_order"} == set(BY_NAME)


def test_a_clause_counts_only_when_there_was_something_to_check():
    state = ricochet.start(ricochet.Setup(2, first=0))
    step = Transition(state, ricochet.Roll(1, 2), *ricochet.apply(state, ricochet.Roll(1, 2)))
    assert check(step) == {"ricochet.turn.roll", "ricochet.setup.chips", "ricochet.setup.lanes"}


def test_events_may_be_left_out():
    for clause in clauses():
        assert all(check(evolve(step, events=None)) for step in real_steps(clause))


def test_an_illegal_action_is_broken_whatever_came_of_it():
    state = las_vegas.start(las_vegas.Setup(2))
    with pytest.raises(Broken, match=r"'place 1' is illegal.*\[vegas.deal.minimum\]"):
        check(Transition(state, las_vegas.Place(1), state))


@pytest.mark.parametrize(
    ("bills", "dice", "white", "won", "returned"),
    [
        ([80, 30, 10], [5, 3, 3, 1], 0, (80, 0, 0, 30), (10,)),
        ([80, 30], [2, 1, 2, 1], 0, (0, 0, 0, 0), (80, 30)),
        ([20, 60], [3, 2], 3, (0, 60), (20,)),
        ([80, 30], [1, 0], 3, (30, 0), (80,)),
        ([30, 20], [2, 0], 0, (30, 0), (20,)),
    ],
)
def test_the_payout_oracle_gives_the_known_answers(bills, dice, white, won, returned):
    assert oracle.payout(bills, dice, white) == (won, returned)
