from dicespec.ricochet import Setup, start
from tests.playing import after, refusal, seen, told

OPENING = start(Setup(3))


def test_the_highest_total_starts_with_a_fresh_roll():
    rolls = ("roll 1 2", "roll 6 5", "roll 1 2")
    assert [after(OPENING, *rolls[:n]).turn for n in range(3)] == [0, 1, 2]
    assert after(OPENING, *rolls).turn == 1
    assert told(OPENING, *rolls) == [
        "Seat 2 rolls a total of 3 for the start. [ricochet.setup.roll-off]",
        "Seat 1 starts, with a fresh roll. [ricochet.setup.first-roll]",
    ]
    assert seen(after(OPENING, *rolls, "roll 1 2"), "turn", "expects") == (1, "choice")


def test_only_those_tied_for_the_highest_roll_again():
    rolls = ("roll 4 4", "roll 2 3", "roll 2 6")
    assert told(OPENING, *rolls)[1] == (
        "Seat 0 and Seat 2 tie for the highest total and roll again. [ricochet.setup.roll-off-tie]"
    )
    assert after(OPENING, *rolls).turn == 0
    assert after(OPENING, *rolls, "roll 1 1").turn == 2
    assert told(OPENING, *rolls, "roll 1 1", "roll 1 2")[1].startswith("Seat 2 starts")


def test_nothing_else_happens_first():
    assert OPENING.expects == "roll"
    assert refusal(OPENING, "pass") == (
        "'pass' is not possible now: the players must roll to see who starts "
        "[ricochet.setup.roll-off]"
    )
