import gc
import io
import json
import tracemalloc
from itertools import pairwise

import pytest

from dicespec.conformance import Server
from dicespec.conformance.server import LONGEST_LINE, serve

START = {"op": "start", "game": "ricochet", "players": 2, "first": 0}
ROLL = {"op": "apply", "action": "roll 3 4"}
SPLIT = {"op": "apply", "action": "move 0+3 0+4"}


def served(*requests):
    lines = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in requests]
    replies = io.BytesIO()
    serve(io.BytesIO(b"\n".join(lines)), replies)
    return [json.loads(line) for line in replies.getvalue().splitlines()]


def test_a_game_is_played_and_a_refusal_names_its_clause():
    """[ricochet.move.seven]"""
    _, rolled, refused, moved = served(START, ROLL, {**ROLL, "action": "move 0+7"}, SPLIT)
    assert sorted(rolled["legal"]) == ["move 0+3 0+4", "move 0+4 0+3"]
    assert refused["clause"] == "ricochet.move.seven"
    assert moved["view"]["chips"] == [[0, 0, 0, 3, 4], [0] * 5]


@pytest.mark.parametrize(
    ("bad", "answer"),
    [
        (b"", "error"),
        (b"{", "error"),
        (b"[1]", "error"),
        (b"\xff\xfe", "error"),
        pytest.param(b"[" * 100_000, "error", id="deep"),
        pytest.param(b'{"op": ' + b"9" * 10_000 + b"}", "error", id="long number"),
        pytest.param(b" " * (3 * LONGEST_LINE) + json.dumps(START).encode(), "error", id="huge"),
        ({}, "error"),
        ({"op": ["start"]}, "error"),
        ({"op": "stop"}, "error"),
        ({"op": "apply"}, "error"),
        ({"op": "apply", "action": 7}, "error"),
        ({"op": "apply", "action": "dance \ud800"}, "refused"),
        ({"op": "apply", "action": ""}, "refused"),
        ({"op": "apply", "action": "place 3"}, "refused"),
        ({"op": "apply", "action": "roll 0 9"}, "refused"),
        (ROLL, "refused"),
        ({"op": "start"}, "error"),
        ({**START, "game": "chess"}, "error"),
        ({**START, "game": {}}, "error"),
        ({**START, "players": True}, "error"),
        ({**START, "players": 9}, "refused"),
        ({**START, "first": "Ann"}, "error"),
        ({**START, "variants": "phantom"}, "error"),
        ({**START, "rulings": {"refill": []}}, "error"),
        ({**START, "position": []}, "error"),
        ({**START, "position": {"reserve": [99, 99]}}, "refused"),
        ({"op": "payout", "bills": [1.5], "dice": [1]}, "error"),
        ({"op": "payout", "bills": [10_000], "dice": [-1]}, "error"),
        ({"op": "payout", "bills": [10_000]}, "error"),
    ],
)
def test_a_bad_request_is_answered_and_leaves_the_game_intact(bad, answer):
    _, _, reply, moved = served(START, ROLL, bad, SPLIT)
    assert reply.keys() == {answer} | ({"clause"} if answer == "refused" else set())
    assert moved == served(START, ROLL, SPLIT)[-1]


def test_apply_needs_a_game_and_payout_does_not():
    payout = {"op": "payout", "bills": [30_000, 80_000], "dice": [1, 0], "white": 3, "x": 1}
    early, paid = served(ROLL, payout)
    assert "start" in early["error"]
    assert paid == {"won": [30_000, 0]}


def test_memory_does_not_grow_with_the_number_of_games():
    server = Server()

    def memory_after(games):
        for game in games:
            rulings = {"deck": {str(50_000 + game): 30}}
            server({"op": "start", "game": "las-vegas", "players": 2, "rulings": rulings})
            assert "view" in server({"op": "apply", "action": f"deal {50_000 + game}"})
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        sizes = [memory_after(range(first, first + 300)) for first in range(0, 1200, 300)]
    finally:
        tracemalloc.stop()
    # Other threads are traced too, and may add to one batch. A leak adds to them all.
    assert min(later - earlier for earlier, later in pairwise(sizes)) < 6_000
