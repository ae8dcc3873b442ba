from fractions import Fraction

from attrs import evolve

from dicespec.las_vegas.boulevard import DealBonusCard
from dicespec.las_vegas.game import check_position
from tests.las_vegas.tables import DEAL, k, last_die, opening, table
from tests.playing import after, odds, refusal, seen, told, violation
from tests.rows import for_each

DEALT = after(opening(3, "bonus-cards", first=1), *DEAL)


def test_one_card_names_each_value_in_the_box():
    assert odds(DEALT) == {f"bonus-card {n}0000": Fraction(1, 9) for n in range(1, 10)}
    got = odds(opening(2, "bonus-cards", "big-bills"), *DEAL)["bonus-card 100000"]
    assert got == Fraction(1, 10)
    said = refusal(DEALT, "bonus-card 10k", "bonus-card 10k")
    assert said == "no undealt card names $10,000 [boulevard.bonus-cards.cards]"
    assert str(DealBonusCard(1)) == "bonus-card 1"


def test_each_player_is_dealt_one_after_the_bills_from_the_first_player_on():
    assert seen(DEALT, "expects", "turn", "bonus") == ("deal", 1, [0, 0, 0])
    said = refusal(DEALT, "roll 1")
    assert said.endswith("now: each player must be dealt a bonus card [boulevard.bonus-cards.deal]")
    cards = ("bonus-card 10k", "bonus-card 20k", "bonus-card 30k")
    assert seen(after(DEALT, *cards), "bonus_cards", "expects") == (k(30, 10, 20), "roll")
    said = told(DEALT, *cards)[0]
    assert said == "Seat 0 is dealt the bonus card for $30,000. [boulevard.bonus-cards.deal]"


def test_a_card_pays_once_for_a_bill_won_this_round():
    """[boulevard.bonus-cards.once] [boulevard.bonus-cards.reshuffle]"""
    at = {1: {"bills": k(50), "dice": [1, 0]}, 5: {"dice": [1, 0]}}
    fields = {"bonus_cards": k(50, 20), "bonus": k(50, 0), "won": [k(10), k(20)], "round": 2}
    state = last_die(2, "bonus-cards", at=at, **fields)
    assert seen(after(state, "place 6"), "bonus", "money") == (k(100, 0), k(210, 70))
    assert after(state, "place 6").money == (210_000, 70_000)
    assert seen(after(state, "place 6"), "bonus_cards") == [0, 0]
    due = "Seat 0 gets a bonus of $50,000 for winning a $50,000 bill. [boulevard.bonus-cards.bonus]"
    assert told(state, "place 6")[-2] == due
    assert told(state, "place 6")[0].endswith("[vegas.turn.place]")


def test_a_bonus_is_paid_for_any_bill_of_ones_own():
    """[boulevard.bonus-cards.rainbow]"""
    at = {1: {"bills": k(10), "rainbows": 1, "dice": [1, 0]}}
    state = last_die(2, "bonus-cards", "rainbow-bills", at=at, bonus_cards=k(90, 20))
    assert seen(after(state, "place 6", "deal 90k"), "bonus") == k(50, 0)
    at = {1: {"bills": k(40, 30), "dice": [2, 1]}}
    state = last_die(2, "bonus-cards", at=at, bonus_cards=k(30, 10))
    assert seen(after(state, "place 6"), "bonus") == [0, 0]
    state = last_die(2, "bonus-cards", at=at, bonus_cards=k(10, 30))
    assert seen(after(state, "place 6"), "bonus") == k(0, 50)


def test_a_bonus_is_money_but_no_bill():
    """[boulevard.bonus-cards.bank]"""
    fields = {"bonus_cards": k(10, 20), "bonus": k(50, 0), "won": [k(10), k(30, 30)], "round": 4}
    state = after(last_die(2, "bonus-cards", **fields), "place 6")
    assert seen(state, "money", "winners") == (k(60, 60), [1])


NOT_NOW = "these cards are not dealt at this point of a round [boulevard.bonus-cards.order]"
NOT_IN_THE_BOX = "the box does not hold these cards [boulevard.bonus-cards.cards]"
TOO_MUCH = "seat 0 cannot have {} in bonuses [boulevard.bonus-cards.once]"


@for_each(
    "fields, message",
    ({"bonus_cards": k(10, 10)}, NOT_IN_THE_BOX),
    ({"bonus_cards": k(100, 10)}, NOT_IN_THE_BOX),
    (
        {"bonus_cards": k(0, 10)},
        "the cards are dealt clockwise from the First Player [boulevard.bonus-cards.order]",
    ),
    ({"bonus_cards": k(10, 0), "at": {6: {"bills": []}}, "expects": "deal"}, NOT_NOW),
    ({"bonus": k(50, 0), "won": [k(10), []]}, TOO_MUCH.format("$50,000")),
    ({"bonus": k(50, 0), "round": 2}, TOO_MUCH.format("$50,000")),
    ({"bonus": k(10, 0), "won": [k(10), []], "round": 2}, TOO_MUCH.format("$10,000")),
)
def test_impossible_cards_and_bonuses_are_refused(fields, message):
    assert violation(table, 2, "bonus-cards", **fields) == message


def test_a_finished_game_may_have_four_bonuses_and_has_no_cards():
    fields = {"bonus_cards": k(90, 20), "bonus": k(150, 0), "won": [k(10, 10, 10), []], "round": 4}
    state = last_die(2, "bonus-cards", at={1: {"dice": [1, 0]}}, **fields)
    over = after(state, "place 6")
    assert (check_position(over), seen(over, "bonus")) == (None, k(200, 0))
    assert violation(check_position, evolve(over, extras=state.extras)) == NOT_NOW


def test_money_in_thousands_is_refused_with_a_hint():
    assert "names $30 (did you mean 30k?)" in refusal(DEALT, "bonus-card 30")
    cards = violation(table, 2, "bonus-cards", bonus_cards=[30, 0])
    assert "these cards (did you mean 30k?)" in cards
    for paid, hint in [(50, " (did you mean 50k?)"), (100, " (did you mean 100k?)"), (150, "")]:
        said = violation(table, 2, "bonus-cards", round=3, bonus=[paid, 0])
        assert f"cannot have ${paid} in bonuses{hint} [" in said
