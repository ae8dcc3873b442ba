"""The games as state machines: any action that is possible, in any order, from any table."""

import pytest
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dicespec import RuleViolation, las_vegas, ricochet
from dicespec.formats import Record
from dicespec.games import game_of
from dicespec.las_vegas import Deal, Die, Pass, Place, Roll
from dicespec.las_vegas.boulevard import Kick, Reroll, Slot, TakeBack
from dicespec.ricochet import Move, Split, TakePot
from dicespec.verification.invariants import Transition, check
from dicespec.verification.strategies import actions, positions, setups, standard

FACES = st.integers(1, 6)


def choice(kind):
    """Make the rule that plays any legal choice of one kind."""

    def choose(self, data):
        self.play(data.draw(st.sampled_from(self.legal(kind))))

    choose.__name__ = kind.__name__.lower()
    return precondition(lambda self: self.legal(kind))(rule(data=st.data())(choose))


class Table(RuleBasedStateMachine):
    start = None

    def begin(self, state):
        self.start = self.state = state
        self.game, self.played = game_of(state.setup), []

    def legal(self, kind):
        return [each for each in self.game.legal_actions(self.state) if isinstance(each, kind)]

    def play(self, action):
        """Play an action, and hold the step to the model and to every claim."""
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


class LasVegas(Table):
    @initialize(state=positions(standard("las-vegas")))
    def lay_out(self, state):
        self.begin(state)

    @precondition(lambda self: self.state.expects == "deal")
    @rule(data=st.data())
    def deal(self, data):
        self.play(Deal(data.draw(st.sampled_from(self.state.deck))))

    @precondition(lambda self: self.state.expects == "roll")
    @rule(data=st.data())
    def roll(self, data):
        self.play(Roll(Die(data.draw(FACES), kind) for kind in self.state.hands[self.state.turn]))

    place = choice(Place)

    @rule()
    def try_to_pass(self):
        """[vegas.turn.no-pass]"""
        with pytest.raises(RuleViolation):
            las_vegas.apply(self.state, Pass())


class Boulevard(LasVegas):
    """Every variant and switch. Chance also deals cards, draws rivals and rolls spare dice."""

    @initialize(state=positions(setups("las-vegas")))
    def lay_out(self, state):
        self.begin(state)

    @precondition(lambda self: self.state.expects == "deal")
    @rule(data=st.data())
    def deal(self, data):
        self.play(data.draw(actions(self.state)))

    @precondition(lambda self: self.state.expects == "roll")
    @rule(data=st.data())
    def roll(self, data):
        self.play(data.draw(actions(self.state)))

    play_the_slot_machine = choice(Slot)
    kick = choice(Kick)
    reroll = choice(Reroll)
    take_back = choice(TakeBack)


class Ricochet(Table):
    """On any lane, and with every switch."""

    @initialize(state=positions(setups("ricochet")))
    def lay_out(self, state):
        self.begin(state)

    @precondition(lambda self: self.state.expects == "roll")
    @rule(one=FACES, other=FACES)
    def roll(self, one, other):
        self.play(ricochet.Roll(one, other))

    move_one_chip = choice(Move)
    split_the_roll = choice(Split)
    take_the_pot = choice(TakePot)

    @rule()
    def pass_if_that_is_legal(self):
        """[ricochet.turn.pass]"""
        if self.legal(ricochet.Pass):
            self.play(ricochet.Pass())
        else:
            with pytest.raises(RuleViolation):
                ricochet.apply(self.state, ricochet.Pass())

    @invariant()
    def rivals_do_not_share_blue(self):
        """Unless a switch lets them stand on different squares [ricochet.blue.capture]."""
        setup, sections = self.state.setup, self.state.sections
        in_blue = sum(any(setup.lane[at] == "B" for at in each.chips) for each in sections)
        assert in_blue <= 1 or setup.blue_capture == "same-square"


TestLasVegas = LasVegas.TestCase
TestBoulevard = Boulevard.TestCase
TestRicochet = Ricochet.TestCase
