from tests.playing import after, legal, odds, refusal, seen, told
from tests.ricochet.boards import board

WIN = ("roll 1 2", "move 13+3")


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
    assert refusal(over, "roll 1 1") == (
        "'roll 1 1' is not possible now: the game is over [ricochet.end.five-greens]"
    )


def test_chips_on_start_can_beat_the_finisher():
    """[ricochet.end.start-chips]"""
    state = after(board([13], [0, 0, 0], greens=[4, 0], reserve=[14, 18]), *WIN)
    assert seen(state, "reserve", "finisher", "winners") == ([19, 18], 0, [1])


def test_equal_chips_share_the_win():
    state = board([13], greens=[4, 0])
    assert after(state, *WIN).winners == (0, 1)
    assert told(state, *WIN)[-1] == (
        "Seat 0 and Seat 1 share the win, with 20 chips each. [ricochet.end.shared]"
    )
