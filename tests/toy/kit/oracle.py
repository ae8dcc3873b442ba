from fractions import Fraction

from dicespec.engine.parts import oracle
from dicespec.engine.parts.oracle import Judgement
from tests.toy.pig import GO_ON, HOLD


class Oracle(oracle.Oracle):
    def judge_setup(self, record):
        allowed = 2 <= record.players <= 3 and 0 <= (record.first or 0) < record.players
        return Judgement([] if allowed else [("pig.setup.players",)], ["pig.setup.players"])

    def judge(self, state, action):
        clause = "pig.end.goal" if state.is_over else "pig.turn.roll"
        legal = self.odds(state, action) or action in self.choices(state)
        return Judgement([] if legal else [(clause,)], [clause])

    def choices(self, state):
        return [HOLD, GO_ON] if state.expects == "choice" else []

    def odds(self, state, action):
        return Fraction(state.expects == "roll" and action.verb == "roll", 6)
