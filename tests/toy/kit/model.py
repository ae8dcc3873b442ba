from attrs import evolve

from dicespec.engine.parts import model
from tests.toy.pig import CHOOSING, GO_ON, HOLD, OVER, ROLLING


class Model(model.Model):
    def __init__(self, before):
        super().__init__(before)
        self.state = before

    def table(self):
        return self.state

    def play(self, action):
        seat, scores, stake = self.state.turn, list(self.state.scores), self.state.stake
        if action == GO_ON:
            self.state = evolve(self.state, phase=ROLLING)
        elif action.face > 1:
            self.tell("pig.turn.roll")
            self.state = evolve(self.state, phase=CHOOSING, stake=stake + action.face)
        else:
            self.tell("pig.turn.hold" if action == HOLD else "pig.turn.bust")
            scores[seat] += stake * (action == HOLD)
            if over := max(scores) > 19:
                self.tell("pig.end.goal")
            self.cite("pig.turn.order", when=not over)
            turn, phase = (seat, OVER) if over else ((seat + 1) % len(scores), ROLLING)
            self.state = evolve(self.state, turn=turn, phase=phase, scores=tuple(scores), stake=0)
