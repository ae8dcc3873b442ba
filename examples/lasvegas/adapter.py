r"""The `lasvegas` package from PyPI, speaking the dicespec protocol.

The adapter only translates. Every decision about the game is the package's own. It needs numpy
1.x, which has no wheels after Python 3.12, so it gets an environment of its own:

    python3.11 -m venv build/lasvegas
    build/lasvegas/bin/pip install -r examples/lasvegas/requirements.txt
    dicespec check --game las-vegas --known-failures examples/lasvegas/known-failures.txt \
        -- build/lasvegas/bin/python examples/lasvegas/adapter.py

The adapter overrides three of the package's defaults: a deck of 48 bills, white dice in every game,
and shuffled seats.
"""

import json
import sys
from collections import Counter, deque
from typing import Any

from lasvegas.core import GameEnv

Message = dict[str, Any]


def start(request: Message) -> GameEnv:
    """Seat the players in order, and put our deck in place of the shuffled one."""
    white = {} if request["variants"] else {"num_xtr_players": 0}
    env = GameEnv(
        order=True, starter=request.get("first", True), num_players=request["players"], **white
    )
    env.one_step()
    env.bills = deque(request["bills"])
    env()
    return env


def apply(env: GameEnv, action: str) -> None:
    """The package counts faces from 0, and keeps a tally of them for each colour."""
    verb, *dice = action.split()
    if verb == "place":
        env.play(int(dice[0]) - 1)
        env()
        return
    roll = [Counter[int]() for _ in range(env.num_colours)]
    for die in dice:
        roll[-1 if die.endswith("w") else env.current_player_index][int(die[0]) - 1] += 1
    env.roll(roll)


def show(env: GameEnv) -> Message:
    """The package keeps each player's total, but not the bills, so `won` is left out."""
    n, choosing = env.num_players, env.rolled is not None and not env.is_over
    view = {
        "round": env.current_round,
        "turn": env.current_player_index,
        "expects": None if env.is_over else "choice" if choosing else "roll",
        "casinos": [
            {"bills": bills[::-1], "dice": dice[:n], "white": sum(dice[n:])}
            for bills, dice in zip(env.casinos_bills, env.casinos_dice.tolist(), strict=True)
        ],
        "hands": env.dice.diagonal()[:n].tolist(),
        "white": env.dice[:n, n:].sum(axis=1).tolist(),
        "money": env.scores[:, 0].tolist(),
        "winners": (env.rankings() == 0).nonzero()[0].tolist() if env.is_over else [],
    }
    legal = [f"place {face + 1}" for face in env.legal_plays()] if choosing else []
    return {"view": view, "legal": legal, "refuses": False}


def payout(request: Message) -> Message:
    """Score one casino, with white as a last colour that keeps nothing."""
    dice = [*request["dice"], request["white"]]
    env = GameEnv(num_players=len(dice) - 1, num_xtr_players=1, num_xtr_dice=8, xtr_collect=False)
    winners = env.get_winners(casinos_dice=[dice])
    return {"won": env.get_gains(winners, casinos_bills=[request["bills"][::-1]])[:, 0].tolist()}


def is_offered(request: Message) -> bool:
    """Say which games the package has. Its deck is `bills`, and it has no spare white dice."""
    return (
        request["game"] == "las-vegas"
        and "position" not in request
        and set(request["variants"]) <= {"phantom"}
        and set(request["rulings"]) <= {"deck", "spare-white"}
    )


game = None
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "payout":
        reply = payout(request)
    elif request["op"] == "apply":
        apply(game, request["action"])
        reply = show(game)
    elif is_offered(request):
        reply = show(game := start(request))
    else:
        reply = {"unsupported": "not in the lasvegas package"}
    print(json.dumps(reply), flush=True)
