from dicespec.formats import notation
from dicespec.formats.fields import count, each, heap, nullable, row, word
from dicespec.formats.text import number
from dicespec.formats.verbs import alone
from tests.toy.pig import CHOOSING, GO_ON, HOLD, OVER, ROLLING, Action, State


class Notation(notation.Notation):
    def verbs(self):
        return {
            "roll": lambda rest: Action("roll", number(rest, "the die")),
            "hold": alone(HOLD),
            "go-on": alone(GO_ON),
        }

    def view(self, state):
        return {
            "turn": state.turn,
            "expects": state.expects,
            "scores": list(state.scores),
            "stake": state.stake,
            "winners": list(state.winners),
        }

    def shape(self, setup):
        return {
            "turn": count,
            "expects": nullable(word("roll", "choice")),
            "scores": row(count),
            "stake": count,
            "winners": heap(count),
        }

    def lay_out(self, setup, fields):
        phases = {"roll": ROLLING, "choice": CHOOSING}
        phase = phases.get(fields.get("expects", "roll"), OVER)
        scores = tuple(each(fields, "scores", [0] * setup.players))
        return State(setup, fields.get("turn", setup.first), phase, scores, fields.get("stake", 0))
