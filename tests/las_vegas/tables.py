"""Las Vegas positions in a line or two."""

from dicespec.formats import from_position, make_setup, view
from dicespec.las_vegas import Setup, start

PILES = (90_000, 80_000, 70_000, 60_000, 50_000, 50_000, 60_000)
DEAL = tuple(f"deal {bill}" for bill in PILES[:6])


def opening(players=2, *variants, **switches):
    return start(Setup(players, variants, **switches))


def table(players=2, *variants, at=None, rulings=None, **fields):
    """A dealt table. ``at`` gives the casinos, by number, that hold more than their one bill."""
    setup = make_setup("las-vegas", players, variants, rulings)
    casinos = [
        {"bills": [PILES[number - 1]], **(at or {}).get(number, {})}
        for number in setup.ruleset.casinos
    ]
    return from_position(setup, {"casinos": casinos, **fields})


def last_die(players=2, *variants, at=None, **fields):
    """A table where seat 0 is about to place the round's last die, with ``place 6``.

    The dice that ``at`` leaves over lie on casino 6.
    """
    at = at or {}
    placed = [casino.get("dice", [0] * players) for casino in at.values()]
    rest = [8 - (seat == 0) - sum(dice[seat] for dice in placed) for seat in range(players)]
    at = {**at, 6: {**at.get(6, {}), "dice": rest}}
    return table(players, *variants, at=at, turn=0, roll="6", **fields)


def casino(state, number):
    return view(state)["casinos"][number - 1]


def k(*thousands):
    return [1_000 * bill for bill in thousands]
