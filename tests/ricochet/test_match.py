from tests.playing import after, seen, step, told
from tests.ricochet.boards import board

WIN = ("roll 1 2", "move 13+3")
LAST_CHIP_FROZEN = ("roll 1 3", "move 8+4")


def test_the_winner_takes_the_chips_in_play_and_the_empty_lanes_are_staked():
    """[ricochet.match.in-play] [ricochet.match.closed] [ricochet.orange.lost]"""
    state = board([0, 7, 13], [0, 1, 12], [0] * 5, greens=[0, 1, 0], pot=1)
    assert after(state, *WIN) == board(
        [0] * 4, [0] * 4, [0] * 5, greens=[1, 1, 0], reserve=[16, 13, 15], pot=1, turn=1
    )
    assert told(state, *WIN) == [
        "Seat 0 moves a chip by 3, from 13 to 16. [ricochet.move.total]",
        "Seat 0 wins the match, and has filled 1 GREEN. [ricochet.match.won]",
        "Seat 0 takes 3 chips from play. [ricochet.match.spoils]",
        "Seat 0 puts 3 chips on START. [ricochet.match.refill]",
        "Seat 1 puts 3 chips on START. [ricochet.match.refill]",
        "Seat 1 starts the next match. [ricochet.match.starter]",
    ]


def test_a_green_on_the_first_die_ends_the_match_at_once():
    state = after(board([13, 15]), "roll 1 3")
    assert seen(after(state, "move 15+1 13+3"), "greens") == [1, 0]
    assert step(state, "move 15+1 13+3")[1][1].seat == 0
    assert told(state, "move 15+1 13+3")[1] == (
        "The first die fills a GREEN, so the second is not played. [ricochet.match.at-once]"
    )


def test_a_green_on_the_second_die_wins_too():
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


def test_the_winner_can_be_given_the_start():
    assert seen(after(board([13], next_starter="winner"), *WIN), "turn", "expects") == (0, "roll")


def test_refilling_can_be_switched_off():
    assert seen(after(board([13], refill="never"), *WIN), "chips") == [[], [0]]


def test_a_match_that_nobody_can_move_in_is_void():
    state = board([8], [12], pot=1, next_starter="winner")
    assert after(state, *LAST_CHIP_FROZEN) == board(
        [0] * 5, [0] * 5, reserve=[13, 14], pot=3, turn=1, next_starter="winner"
    )
    assert told(state, *LAST_CHIP_FROZEN)[2] == (
        "Nobody has a chip to move, so the match is void and the POT gains 2 chips. "
        "[ricochet.match.void]"
    )


def test_with_everyone_broke_the_first_double_restarts_the_game():
    state = after(board([], [], reserve=[0, 0], pot=40), "roll 1 2", "pass", "roll 5 5", "take-pot")
    assert seen(state, "chips", "reserve", "turn") == ([[], [0] * 5], [0, 35], 0)


def test_a_dead_match_can_be_left_to_stall():
    state = after(board([8], [12], dead_match="stall"), *LAST_CHIP_FROZEN)
    assert seen(state, "chips", "turn") == ([[12], [12]], 1)
