from fractions import Fraction

from dicespec.las_vegas import Setup
from tests.las_vegas.tables import DEAL, casino, k, last_die, opening, table
from tests.playing import after, legal, odds, refusal, seen, told, violation

DEALT = after(opening(2, "action-cards", first=1), *DEAL)


def holding(card):
    at = {1: {"dice": [0, 2]}, 2: {"dice": [3, 3]}, 6: {"dice": [3, 1]}}
    return table(2, "action-cards", at=at, action_cards=["reroll", card], turn=1, roll="4 4")


def test_each_player_is_dealt_one_of_ten_cards_or_of_a_house_deck():
    assert seen(DEALT, "expects", "turn") == ("deal", 1)
    got = odds(DEALT, "action-card reroll")
    assert got == {"action-card reroll": Fraction(4, 9), "action-card take-back": Fraction(5, 9)}
    said = told(DEALT, "action-card reroll")
    assert said == ["Seat 1 is dealt a reroll card. [boulevard.action-cards.deal]"]
    state = after(DEALT, "action-card reroll", "action-card take-back")
    assert seen(state, "action_cards", "expects") == (["take-back", "reroll"], "roll")
    assert refusal(DEALT, "roll 1").endswith(
        "now: each player must be dealt an action card [boulevard.action-cards.deal]"
    )
    state = after(opening(2, "action-cards", action_deck={"reroll": 1, "take-back": 1}), *DEAL)
    said = refusal(state, "action-card reroll", "action-card reroll")
    assert said == "no reroll card is undealt [boulevard.action-cards.cards]"
    due = "3 players need an action card each, and the deck has 2 [boulevard.action-cards.cards]"
    assert violation(Setup, 3, ["action-cards"], action_deck={"reroll": 2}) == due


def test_a_round_opens_with_bills_bonus_cards_action_cards_and_spare_dice():
    state = after(opening(3, "phantom", "action-cards", "bonus-cards"), *DEAL)
    bonus_cards = [f"bonus-card {n}0k" for n in (1, 2, 3)]
    state = after(state, *bonus_cards, *["action-card reroll"] * 3)
    assert told(state, "roll 1w 2w")[-1].endswith("[vegas.turn.first]")
    assert violation(table, 2, "action-cards", "bonus-cards", action_cards=["reroll", "none"]) == (
        "these cards are not dealt at this point of a round [boulevard.action-cards.order]"
    )


def test_a_reroll_sets_the_whole_roll_aside():
    state = holding("reroll")
    assert legal(state) == ["place 4", "reroll"]
    assert told(state, "reroll") == ["Seat 1 uses the reroll card. [boulevard.action-cards.reroll]"]
    assert seen(after(state, "reroll"), "turn", "expects", "hands") == (1, "roll", [2, 2])
    said = refusal(holding("take-back"), "reroll")
    assert said == "the player holds no reroll card [boulevard.action-cards.reroll]"


def test_a_take_back_fetches_all_own_dice_from_one_casino():
    state = holding("take-back")
    assert legal(state) == ["place 4", "take-back 1", "take-back 2", "take-back 6"]
    assert told(state, "take-back 2") + told(state, "take-back 6") == [
        "Seat 1 takes 3 dice back from casino 2. [boulevard.action-cards.take-back]",
        "Seat 1 takes 1 die back from casino 6. [boulevard.action-cards.take-back]",
    ]
    assert casino(after(state, "take-back 2"), 2)["dice"] == [3, 0]
    assert seen(after(state, "take-back 2"), "turn", "expects", "hands") == (1, "roll", [2, 5])
    said = refusal(state, "take-back 3")
    assert said == "the player has no dice on casino 3 [boulevard.action-cards.take-back]"
    said = refusal(holding("reroll"), "take-back 2")
    assert said == "the player holds no take-back card [boulevard.action-cards.take-back]"


def test_white_dice_stay_and_a_large_die_comes_back():
    """[boulevard.action-cards.own-dice]"""
    at = {1: {"dice": [9, 0], "large": [1, 0], "white": 3}}
    fields = {"at": at, "white": [1, 4], "roll": "2w", "action_cards": ["take-back"] * 2}
    state = after(table(2, "action-cards", "large-dice", "phantom", **fields), "take-back 1")
    assert seen(state, "hands", "large", "white") == ([8, 8], [1, 1], [1, 4])


def test_a_card_is_used_once_and_then_all_go_back():
    """[boulevard.action-cards.reshuffle]"""
    state = after(holding("reroll"), "reroll", "roll 1 1")
    assert (legal(state), seen(state, "action_cards")) == (["place 1"], ["reroll", "used"])
    said = refusal(state, "reroll")
    assert said == "this round's card has been used [boulevard.action-cards.once]"
    state = after(last_die(2, "action-cards", action_cards=["used", "reroll"]), "place 6")
    assert seen(state, "action_cards") == ["none", "none"]
    assert odds(state, *DEAL)["action-card reroll"] == Fraction(1, 2)


def test_impossible_cards_are_refused():
    deck = {"action-deck": {"reroll": 1, "take-back": 1}}
    said = violation(table, 2, "action-cards", rulings=deck, action_cards=["reroll"] * 2)
    assert said == "the deck does not hold these cards [boulevard.action-cards.cards]"
    said = violation(table, 2, "action-cards", action_cards=["used", "none"])
    assert said == "a card was used during the deal [boulevard.action-cards.deal]"
    fields = {"bonus_cards": k(10, 20), "action_cards": ["reroll", "none"]}
    assert table(2, "action-cards", "bonus-cards", **fields).expects == "deal"
