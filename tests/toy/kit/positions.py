from attrs import evolve

from dicespec.engine.parts import positions
from tests.toy.pig import GO_ON, HOLD, Action, start


def mid_game(setup, rng):
    return evolve(start(setup), scores=tuple(rng.choices(range(20), k=setup.players)))


class Positions(positions.Positions):
    def edge_positions(self):
        return {"mid_game": mid_game}

    def near_misses(self, state):
        return [HOLD, GO_ON, Action("roll", 2)]
