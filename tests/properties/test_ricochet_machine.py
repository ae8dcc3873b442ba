"""Ricochet as a state machine: any action that is possible, in any order, from any board."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from dicespec import RuleViolation, ricochet
from dicespec.ricochet import Move, Pass, Roll, Split, TakePot
from dicespec.verification.strategies import positions, setups
from tests.properties.machine import Table

FACES = st.integers(1, 6)


class Ricochet(Table):
    """On any lane, and with every switch."""

    @initialize(state=positions(setups("ricochet")))
    def lay_out(self, state):
        self.begin(state)

    @precondition(lambda self: self.state.expects == "roll")
    @rule(one=FACES, other=FACES)
    def roll(self, one, other):
        self.play(Roll(one, other))

    @precondition(lambda self: self.legal(Move))
    @rule(data=st.data())
    def move_one_chip(self, data):
        self.play(data.draw(st.sampled_from(self.legal(Move))))

    @precondition(lambda self: self.legal(Split))
    @rule(data=st.data())
    def split_the_roll(self, data):
        self.play(data.draw(st.sampled_from(self.legal(Split))))

    @precondition(lambda self: self.legal(TakePot))
    @rule()
    def take_the_pot(self):
        self.play(TakePot())

    @rule()
    def pass_if_that_is_legal(self):
        """[ricochet.turn.pass]"""
        if self.legal(Pass):
            self.play(Pass())
        else:
            with pytest.raises(RuleViolation):
                ricochet.apply(self.state, Pass())

    @invariant()
    def chips_are_conserved(self):
        """[ricochet.setup.chips]"""
        owned = [len(each.chips) + each.greens + each.reserve for each in self.state.sections]
        assert sum(owned) + self.state.pot == sum_at_the_start(self.state.setup)

    @invariant()
    def no_chip_rests_in_red(self):
        """[ricochet.red.pot]"""
        assert not any(self.squares("R"))

    @invariant()
    def rivals_do_not_share_blue(self):
        """Unless a switch lets them stand on different squares [ricochet.blue.capture]."""
        if self.state.setup.blue_capture == "any-square":
            assert sum(map(bool, self.squares("B"))) <= 1

    @invariant()
    def the_game_goes_on_only_with_a_green_to_fill(self):
        """[ricochet.end.five-greens]"""
        assert all(each.greens < 5 for each in self.state.sections)
        assert self.state.is_over == bool(self.state.winners)

    def squares(self, colour):
        lane = self.state.setup.lane
        return [[at for at in each.chips if lane[at] == colour] for each in self.state.sections]


def sum_at_the_start(setup):
    return sum(len(each.chips) + each.reserve for each in ricochet.start(setup).sections)


TestRicochetMachine = Ricochet.TestCase
