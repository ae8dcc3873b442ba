"""Tables to analyse, and two slow ways to value them."""

from random import Random

from dicespec import las_vegas
from dicespec.analysis import search
from dicespec.engine.values import Node
from dicespec.formats import from_position
from dicespec.games import game_at
from dicespec.kits import kit_for
from dicespec.sampling.games import fair, walk

PILES = ([50_000], [60_000], [70_000], [80_000], [90_000], [30_000, 20_000])


def dealt(*dice, players=2, variants=(), **fields):
    """The piles whose values are known, with these dice on the first casinos."""
    casinos = [{"bills": bills} for bills in PILES]
    for casino, counts in zip(casinos, dice, strict=False):
        casino["dice"] = counts
    return from_position(las_vegas.Setup(players, variants), {"casinos": casinos, **fields})


def late_in_a_round(setup, dice, seed, expects="roll"):
    """Play at random until no more than so many dice are left in all the hands."""
    while True:
        for step in walk(las_vegas.start(setup), fair, Random(seed)):
            if step.after.expects == expects and sum(map(len, step.after.hands)) <= dice:
                return step.after
        seed += 1000


def searched(state, turns=3):
    root = kit_for(state.setup).values.root(state, turns)
    return search(root, [root], 10**6)[0]


def looked_ahead(solver, node):
    """Value a node by one roll and one choice through ``apply``, and the solver after that."""
    part, seat = kit_for(node.state.setup).values, node.state.turn

    def best(rolled):
        options = [
            part.step(rolled, choice) for choice in game_at(node.state).legal_actions(rolled.state)
        ]
        return max((solver.values(at) if isinstance(at, Node) else at)[seat] for at in options)

    rolls = game_at(node.state).chance_outcomes(node.state)
    return sum(chance * best(part.step(node, roll)) for roll, chance in rolls)
