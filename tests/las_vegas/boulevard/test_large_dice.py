from dicespec.las_vegas import Setup
from tests.las_vegas.tables import casino, opening, table
from tests.playing import after, refusal, seen, violation


def test_one_of_the_eight_dice_is_large():
    """[boulevard.large-dice.hand]"""
    assert seen(opening(7, "large-dice", "extra-dice"), "hands", "large") == ([8] * 7, [1] * 7)
    assert refusal(table(2, "large-dice"), "roll 1") == (
        "7 plain dice and 1 large die must be rolled, not 1 plain die [vegas.turn.roll]"
    )


def test_it_counts_as_two():
    """[boulevard.large-dice.weight]"""
    state = after(table(2, "large-dice"), "roll 1 1b 2 2 2 2 2 2", "place 1")
    assert (casino(state, 1)["dice"], seen(state, "hands")) == ([3, 0], [6, 8])


def test_there_are_too_few_for_eight():
    assert violation(Setup, 8, ["large-dice", "extra-dice"]) == (
        "there are 7 large dice, too few for 8 [boulevard.large-dice.players]"
    )
