"""Play the engine in casino.py at random, and print a log of so many games."""

import json
import random
import sys

from casino import Game


def log(**line: object) -> None:
    """Print one line of the log."""
    print(json.dumps(line))


def piles(game: Game) -> list[dict[str, list[int]]]:
    """Write the casinos as a view does."""
    return [{"bills": pile} for pile in game.piles]


rng = random.Random(0)
for _ in range(int(sys.argv[1])):
    game = Game(3, rng)
    log(game="las-vegas", players=3)
    log(view={"casinos": piles(game)})
    while not game.winners:
        seat = game.turn
        game.roll()
        log(seat=seat, action=f"roll {' '.join(map(str, game.dice))}")
        game.place(number := rng.choice(game.dice))
        view = {"casinos": piles(game), "won": game.won, "winners": game.winners}
        log(seat=seat, action=f"place {number}", view=view)
