"""Each invariant passes a real transition, and trips when that transition is tampered with."""

from functools import cache, partial

import pytest
from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.core.catalogue import clauses
from dicespec.formats import parse_record
from dicespec.formats.records import steps_of
from dicespec.kits.las_vegas import claims, notation
from dicespec.las_vegas.boulevard.action_cards import ActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.state import DEALING, ROLLING, Over
from dicespec.ricochet.state import Over as Finished
from dicespec.verification.invariants import INVARIANTS, Broken, Transition, check

BY_NAME = {name: each for book in INVARIANTS.values() for name, each in book.items()}


@cache
def real_steps(clause):
    records = (record for record in map(parse_record, clauses()[clause].examples) if record.actions)
    return [step for record in records for step in steps_of(record) if not step.refusal]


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


def left_in_red(step):
    return every_section(chips=(step.after.setup.lane.index("R"),))(step)


def mistimed(step):
    return after(round=step.before.round + (step.after.round == step.before.round))(step)


def hands(kept):
    return after(hands=lambda state: (state.hands[0][kept], *state.hands[1:]))


def casinos_before(*bills):
    piles = (las_vegas.Casino(bills),) * 6
    return lambda step: evolve(step, before=evolve(step.before, casinos=piles))


def over_or_not(step):
    return after(phase=DEALING if step.after.is_over else Over((0,)), round=9)(step)


def finisher_or_not(step):
    return after(phase=step.before.phase if step.after.is_over else Finished(0, (0,)))(step)


def only_seat_0_wins(step):
    return after(phase=evolve(step.after.phase, leaders=(0,)))(step)


AGAINST_THE_MODEL = [
    ("boulevard.kickers.must-kick", after(phase=ROLLING)),
    ("boulevard.rainbow-bills.again", after(phase=DEALING)),
    ("vegas.turn.place", undone("casinos")),
    ("boulevard.kickers.white", undone("hands")),
    ("vegas.turn.skip", after(turn=next_seat)),
    ("vegas.payout.when", mistimed),
    ("vegas.payout.most-dice", undone("won")),
    ("vegas.payout.returned", undone("returned")),
    ("vegas.round.dice-back", undone("hands")),
    ("vegas.round.first-player", after(turn=next_seat)),
    ("vegas.deal.order", after(casinos=lambda state: state.casinos[::-1])),
    ("vegas.deal.minimum", after(phase=ROLLING)),
    ("boulevard.bonus-cards.reshuffle", undone("extras")),
    ("boulevard.bonus-cards.once", after(extras=(Bonuses((None, None), (100_000, 100_000)),))),
    ("boulevard.action-cards.once", undone("extras")),
    ("boulevard.action-cards.deal", after(extras=(ActionCards(("used", "used")),))),
    ("vegas.phantom.spare", after(phase=ROLLING)),
    ("vegas.end.most-bills", after(phase=Over((0, 1)))),
    ("boulevard.rainbow-bills.leave", after(deck=lambda state: (*state.deck, -1))),
    ("vegas.turn.roll", partial(evolve, events=())),
    ("ricochet.setup.roll-off-tie", after(turn=next_seat)),
    ("ricochet.match.won", undone("sections")),
    ("ricochet.match.void", after(pot=30)),
    ("ricochet.move.ricochet", undone("sections")),
    ("ricochet.pot.take", undone("pot")),
    ("ricochet.red.pot", undone("pot")),
    ("ricochet.match.spoils", every_section(reserve=0)),
    ("ricochet.match.pot", after(pot=30)),
    ("ricochet.match.refill", every_section(chips=())),
    ("ricochet.end.shared", only_seat_0_wins),
]
AGAINST_A_CLAIM = [
    ("bills_are_conserved", "vegas.setup.bills", after(deck=lambda state: state.deck[1:])),
    ("bills_are_conserved", "vegas.setup.bills", after(returned=(90_000,))),
    ("dice_are_conserved", "vegas.setup.dice", hands(slice(1, None))),
    ("every_casino_holds_the_minimum", "vegas.deal.minimum", casinos_before(40_000)),
    ("no_casino_gets_a_bill_too_many", "vegas.deal.enough", casinos_before(50_000)),
    ("the_seat_on_turn_has_dice_to_roll", "vegas.turn.roll", after(hands=((),) * 5)),
    ("every_round_ends", "vegas.payout.when", lambda step: evolve(step, after=step.before)),
    ("bills_are_won_only_as_the_payout_tells", "vegas.payout.when", after(won=((1,),) * 5)),
    ("a_payout_clears_the_table", "vegas.round.dice-back", undone("hands")),
    ("only_the_last_payout_ends_the_game", "vegas.end.four-rounds", over_or_not),
    ("the_richest_player_wins", "vegas.end.most-money", after(phase=Over((0, 1, 2)))),
    ("chips_total_twenty_a_player", "ricochet.setup.chips", after(pot=lambda state: state.pot + 1)),
    ("no_chip_rests_on_red_or_past_green", "ricochet.move.landing", left_in_red),
    ("no_chip_rests_on_red_or_past_green", "ricochet.move.landing", every_section(chips=(17,))),
    ("play_passes_clockwise", "ricochet.turn.order", undone("turn")),
    ("only_an_exact_count_wins_the_match", "ricochet.move.exact", undone("sections")),
    ("only_landing_in_blue_captures", "ricochet.blue.capture", every_section(chips=(4,) * 3)),
    ("the_match_winner_takes_the_chips_in_play", "ricochet.match.spoils", every_section(reserve=0)),
    ("only_the_fifth_green_ends_the_game", "ricochet.end.five-greens", finisher_or_not),
    ("the_most_chips_win_the_game", "ricochet.end.most-chips", every_section(chips=(), reserve=1)),
]


@pytest.mark.parametrize(
    ("name", "clause", "tamper"),
    [*(("agrees_with_the_model", *each) for each in AGAINST_THE_MODEL), *AGAINST_A_CLAIM],
)
def test_a_broken_transition_trips_the_invariant(name, clause, tamper):
    step = exercising(name, clause)
    with pytest.raises(Broken) as broken:
        BY_NAME[name](tamper(step))
    assert clause in broken.value.clauses


def test_a_lost_white_die_is_missed():
    step = exercising("agrees_with_the_model", "vegas.phantom.share")
    with pytest.raises(Broken, match=r"white dice .* \[vegas.phantom.share\]"):
        claims.dice_are_conserved(hands(slice(-1))(step))


def test_a_payout_that_favours_a_seat_is_found(monkeypatch):
    def first_come(bills, dice, white):
        return las_vegas.score_casino(bills, [n and 9 - seat for seat, n in enumerate(dice)], white)

    step = exercising("agrees_with_the_model", "vegas.payout.ties")
    monkeypatch.setattr(claims, "score_casino", first_come)
    with pytest.raises(Broken, match="score_casino"):
        claims.payouts_ignore_seat_order(step)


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


def test_a_seat_with_no_bonus_card_earns_no_bonus():
    setup = las_vegas.Setup(2, ["rainbow-bills", "bonus-cards"])
    casinos = [{"bills": [60_000], "rainbows": 1, "dice": [8, 8]}, *[{"bills": [50_000]}] * 5]
    state = notation.lay_out(setup, {"casinos": casinos})
    deal = las_vegas.Deal(10_000)
    assert check(Transition(state, deal, *las_vegas.apply(state, deal)))
