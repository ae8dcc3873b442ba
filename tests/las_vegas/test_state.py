import pytest

from dicespec.las_vegas import WHITE, Casino
from tests.las_vegas.tables import k, opening, table
from tests.playing import after, unusable


def test_a_state_gives_each_seats_money():
    assert table(3, won=[k(10, 30), [], k(20)], round=2).money == (40_000, 0, 20_000)


def test_a_record_that_holds_no_money_adds_none():
    assert opening(2, "action-cards").money == (0, 0)


def test_a_rival_has_no_seat_in_the_money():
    assert opening(1, "solitaire").money == (0,)


def test_a_casino_counts_a_large_die_as_two_and_white_apart():
    state = after(table(2, "large-dice", "phantom"), "roll 1 1 1b 1w 2 2 2 2 2 2w 2w 2w", "place 1")
    assert [state.casinos[0].count(colour) for colour in (0, 1, WHITE)] == [4, 0, 1]


@pytest.mark.parametrize(
    ("colour", "message"),
    [
        ("0", "a colour must be a whole number, not '0'"),
        (-2, "a colour must be at least -1, not -2"),
    ],
)
def test_only_a_colour_can_be_counted(colour, message):
    assert unusable(Casino().count, colour) == message
