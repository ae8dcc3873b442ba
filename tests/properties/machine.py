"""What the games' state machines share: a table, and the record of how it was reached."""

from hypothesis import note
from hypothesis.stateful import RuleBasedStateMachine

from dicespec.formats import Record
from dicespec.games import game_of
from dicespec.verification.invariants import Transition, check


class Table(RuleBasedStateMachine):
    start = None

    def begin(self, state):
        self.start = self.state = state
        self.game, self.played = game_of(state.setup), []

    def legal(self, kind):
        return [each for each in self.game.legal_actions(self.state) if isinstance(each, kind)]

    def play(self, action):
        """Play an action, and hold the step to every invariant that `dicespec verify` has."""
        self.played.append(action)
        step = Transition(self.state, action, *self.game.apply(self.state, action))
        self.state = step.after
        check(step)

    def __repr__(self):
        record = Record.of(self.start, self.played).text()
        return f"The last table:\n{self.state}\n\n# A record for dicespec replay\n{record}"

    def teardown(self):
        if self.start:
            note(self)
