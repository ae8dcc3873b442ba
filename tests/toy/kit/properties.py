from dicespec.engine.assertions import expect
from dicespec.engine.parts import properties
from dicespec.engine.parts.properties import invariant


@invariant("pig.turn.bust", "pig.turn.hold", "pig.turn.roll")
def only_holding_scores(step, due):
    """The stake grows with each roll, and is scored by holding or lost to a 1."""
    expect("the scores", step.after.scores, due.table().scores)
    expect("the stake", step.after.stake, due.table().stake)


@invariant("pig.end.goal", "pig.turn.order")
def seats_take_turns_until_one_has_twenty(step, due):
    """The turn passes on a 1 or a hold, unless that wins."""
    expect("the turn", (step.after.turn, step.after.phase), (due.table().turn, due.table().phase))


class Properties(properties.Properties):
    def check_opening(self, record, state):
        expect("the scores", state.scores, (0,) * record.players, "pig.setup.players")
        return ["pig.setup.players"]
