from tests.las_vegas.tables import DEAL, last_die, opening
from tests.playing import after, seen, told

ALL_ON_ONE = ("roll 1 1 1 1 1 1 1 1", "place 1")


def test_the_dice_come_back_and_the_casinos_are_dealt_afresh():
    """[vegas.round.dice-back] [vegas.round.new-deal]"""
    state = after(last_die(3), "place 6")
    assert seen(state, "round", "turn", "expects", "hands") == (2, 1, "deal", [8, 8, 8])
    assert seen(state, "casinos") == seen(opening(3), "casinos")
    assert told(last_die(3), "place 6")[-1] == (
        "The First Player card passes to Seat 1 for round 2. [vegas.round.first-player]"
    )


def test_the_first_player_card_goes_round_the_table():
    state, starters = opening(3, first=1, deck={90_000: 24}), []
    while not state.is_over:
        state = after(state, *[DEAL[0]] * 6)
        starters.append(state.turn)
        state = after(state, *ALL_ON_ONE * 3)
    assert starters == [1, 2, 0, 1]
