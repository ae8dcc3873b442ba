import re

from dicespec.ricochet import Setup, start
from dicespec.ricochet.events import BoardSwept
from dicespec.ricochet.game import check_position
from tests.playing import after, legal, odds, refusal, seen, step, told
from tests.ricochet.boards import board

OPENING = start(Setup(3))


def test_only_those_tied_for_the_highest_roll_again():
    rolls = ("roll 4 4", "roll 2 3", "roll 2 6")
    assert told(OPENING, *rolls)[1] == (
        "Seat 0 and Seat 2 tie for the highest total and roll again. [ricochet.setup.roll-off-tie]"
    )
    assert after(OPENING, *rolls).turn == 0
    assert after(OPENING, *rolls, "roll 1 1").turn == 2
    assert told(OPENING, *rolls, "roll 1 1", "roll 1 2")[1].startswith("Seat 2 starts")


def test_the_highest_total_starts_with_a_fresh_roll():
    assert OPENING.expects == "roll"
    assert refusal(OPENING, "pass") == (
        "'pass' is not possible now: the players must roll to see who starts "
        "[ricochet.setup.roll-off]"
    )
    rolls = ("roll 1 2", "roll 6 5", "roll 1 2")
    assert [after(OPENING, *rolls[:n]).turn for n in range(3)] == [0, 1, 2]
    assert after(OPENING, *rolls).turn == 1
    assert told(OPENING, *rolls) == [
        "Seat 2 rolls a total of 3 for the start. [ricochet.setup.roll-off]",
        "Seat 1 starts, with a fresh roll. [ricochet.setup.first-roll]",
    ]
    assert seen(after(OPENING, *rolls, "roll 1 2"), "turn", "expects") == (1, "choice")


WIN = ("roll 1 2", "move 13+3")
LAST_CHIP_FROZEN = ("roll 1 3", "move 8+4")


def test_the_winner_takes_the_chips_in_play_and_the_empty_lanes_are_staked():
    """[ricochet.match.in-play] [ricochet.match.closed] [ricochet.orange.lost]"""
    state = board([0, 7, 13], [0, 1, 12], [0] * 5, greens=[0, 1, 0], pot=1)
    due = board([0] * 4, [0] * 4, [0] * 5, greens=[1, 1, 0], reserve=[16, 13, 15], pot=1, turn=1)
    assert after(state, *WIN) == due
    assert told(state, *WIN) == [
        "Seat 0 moves a chip by 3, from 13 to 16. [ricochet.move.total]",
        "Seat 0 wins the match, and has filled 1 GREEN. [ricochet.match.won]",
        "Seat 0 takes 3 chips from play. [ricochet.match.spoils]",
        "Seat 0 puts 3 chips on START. [ricochet.match.refill]",
        "Seat 1 puts 3 chips on START. [ricochet.match.refill]",
        "Seat 1 starts the next match. [ricochet.match.starter]",
    ]


def test_a_green_on_either_die_wins_and_on_the_first_at_once():
    state = after(board([13, 15]), "roll 1 3")
    assert seen(after(state, "move 15+1 13+3"), "greens") == [1, 0]
    assert step(state, "move 15+1 13+3")[1][1].seat == 0
    due = "The first die fills a GREEN, so the second is not played. [ricochet.match.at-once]"
    assert told(state, "move 15+1 13+3")[1] == due
    state = after(board([3, 15]), "roll 1 3", "move 3+3 15+1")
    assert seen(state, "greens", "pot", "chips") == ([1, 0], 1, [[0] * 4, [0] * 5])


def test_a_player_stakes_as_far_as_the_reserve_goes():
    state = after(board([13], [], [], reserve=[57, 2, 0]), *WIN)
    assert seen(state, "chips", "reserve") == ([[0] * 4, [0, 0], []], [53, 0, 0])


def test_the_winner_can_be_given_the_pot():
    state = board([1, 13], pot=2, match_pot="to-winner")
    assert seen(after(state, *WIN), "reserve", "pot") == ([15, 15], 0)
    assert told(state, *WIN)[3] == "Seat 0 takes the POT of 2 chips. [ricochet.match.pot]"
    assert "POT" not in " ".join(told(board([13], match_pot="to-winner"), *WIN))


def test_the_switches_of_the_next_match():
    assert seen(after(board([13], next_starter="winner"), *WIN), "turn", "expects") == (0, "roll")
    assert seen(after(board([13], refill="never"), *WIN), "chips") == [[], [0]]
    state = after(board([8], [12], dead_match="stall"), *LAST_CHIP_FROZEN)
    assert seen(state, "chips", "turn") == ([[12], [12]], 1)


def test_a_match_that_nobody_can_move_in_is_void_until_someone_has_a_stake():
    state = board([8], [12], pot=1, next_starter="winner")
    got = after(state, *LAST_CHIP_FROZEN)
    assert got == board([0] * 5, [0] * 5, reserve=[13, 14], pot=3, turn=1, next_starter="winner")
    assert told(state, *LAST_CHIP_FROZEN)[2] == (
        "Nobody has a chip to move, so the match is void and the POT gains 2 chips. "
        "[ricochet.match.void]"
    )
    state = after(board([], [], reserve=[0, 0], pot=40), "roll 1 2", "pass", "roll 5 5", "take-pot")
    assert seen(state, "chips", "reserve", "turn") == ([[], [0] * 5], [0, 35], 0)


def test_the_fifth_green_ends_the_game_and_sweeps_the_board():
    """[ricochet.end.in-play]"""
    state = board([0, 8, 12], [13], greens=[1, 4], pot=2, turn=1)
    over = after(state, *WIN)
    assert seen(over, "chips", "greens", "reserve", "pot") == ([[0], []], [0, 0], [14, 25], 0)
    assert seen(over, "expects", "finisher", "winners") == (None, 1, [1])
    assert told(state, *WIN)[1:] == [
        "Seat 1 wins the match, and has filled 5 GREENs. [ricochet.match.won]",
        "Seat 1 has filled the last GREEN, and the game is over. [ricochet.end.five-greens]",
        "Seat 1 takes 10 chips from the lanes, the GREENs and the POT. [ricochet.end.spoils]",
        "Seat 1 is the ultimate winner, with 25 chips. [ricochet.end.most-chips]",
    ]
    assert (legal(over), odds(over), over.turn) == ([], {}, 1)
    said = refusal(over, "roll 1 1")
    assert said == "'roll 1 1' is not possible now: the game is over [ricochet.end.five-greens]"


def test_the_most_chips_win_with_those_on_start_and_equals_share():
    """[ricochet.end.start-chips]"""
    state = after(board([13], [0, 0, 0], greens=[4, 0], reserve=[14, 18]), *WIN)
    assert seen(state, "reserve", "finisher", "winners") == ([19, 18], 0, [1])
    state = board([13], greens=[4, 0])
    assert after(state, *WIN).winners == (0, 1)
    said = told(state, *WIN)[-1]
    assert said == "Seat 0 and Seat 1 share the win, with 20 chips each. [ricochet.end.shared]"


def test_the_last_sweep_may_spare_the_greens_or_the_pot():
    assert repr(BoardSwept(0, 9)) == "BoardSwept(seat=0, chips=9)"
    assert BoardSwept(0, 9).sweep == "all"
    for sweep, reserve, pot, said in [
        ("keeps-greens", [20, 20], 0, "3 chips from the lanes and the POT, and everyone keeps"),
        ("no-pot", [21, 17], 2, "9 chips from the lanes and the GREENs, and the POT counts for"),
    ]:
        state = board([13], [8], greens=[4, 3], reserve=[12, 17], pot=2, last_sweep=sweep)
        check_position(over := after(state, *WIN))
        assert seen(over, "reserve", "greens", "pot") == (reserve, [0, 0], pot)
        assert re.match(rf"Seat 0 takes {said} (their GREENs|nobody)\. ", told(state, *WIN)[3])
