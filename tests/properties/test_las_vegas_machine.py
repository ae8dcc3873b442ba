"""Las Vegas as a state machine: any action that is possible, in any order, from any table."""

from collections import Counter

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from dicespec import RuleViolation, las_vegas
from dicespec.las_vegas import Deal, Die, Pass, Place, Roll
from dicespec.las_vegas.boulevard import RAINBOW, Kick, Reroll, Slot, TakeBack
from dicespec.verification.strategies import actions, positions, setups, standard
from tests.properties.machine import Table

FACES = st.integers(1, 6)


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

    @precondition(lambda self: self.legal(Place))
    @rule(data=st.data())
    def place(self, data):
        self.play(Place(data.draw(st.sampled_from(self.state.roll.numbers))))

    @rule()
    def try_to_pass(self):
        """[vegas.turn.no-pass]"""
        with pytest.raises(RuleViolation):
            las_vegas.apply(self.state, Pass())

    @invariant()
    def bills_are_conserved(self):
        """A rainbow bill leaves when it has been dealt, and no other does [vegas.setup.bills]."""
        state, piles = self.state, [casino.bills for casino in self.state.casinos]
        found = Counter(
            b for heap in (state.deck, state.returned, *piles, *state.won) for b in heap
        )
        boxed = Counter(las_vegas.start(state.setup).deck)
        assert found <= boxed
        assert set(boxed - found) <= {RAINBOW}

    @invariant()
    def the_seat_on_turn_has_dice_to_roll(self):
        """[vegas.turn.skip]"""
        assert self.state.expects != "roll" or self.state.hands[self.state.turn]

    @invariant()
    def there_are_winners_only_after_the_last_round(self):
        """[vegas.end.four-rounds]"""
        state = self.state
        assert 1 <= state.round <= state.setup.rounds
        assert not state.winners or (state.is_over and state.round == state.setup.rounds)


class Standard(LasVegas):
    @invariant()
    def dice_are_conserved(self):
        """[vegas.setup.dice]"""
        for seat, hand in enumerate(self.state.hands):
            assert len(hand) + sum(casino.count(seat) for casino in self.state.casinos) == 8

    @invariant()
    def every_casino_holds_the_minimum_while_the_bills_last(self):
        """[vegas.deal.minimum]"""
        if self.state.expects in {"roll", "choice"} and self.state.deck:
            assert all(sum(casino.bills) >= 50_000 for casino in self.state.casinos)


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

    @precondition(lambda self: self.legal(Slot))
    @rule(data=st.data())
    def play_the_slot_machine(self, data):
        self.play(data.draw(st.sampled_from(self.legal(Slot))))

    @precondition(lambda self: self.legal(Kick))
    @rule(data=st.data())
    def kick(self, data):
        self.play(data.draw(st.sampled_from(self.legal(Kick))))

    @precondition(lambda self: self.legal(Reroll))
    @rule()
    def reroll(self):
        self.play(Reroll())

    @precondition(lambda self: self.legal(TakeBack))
    @rule(data=st.data())
    def take_back(self, data):
        self.play(data.draw(st.sampled_from(self.legal(TakeBack))))


TestStandardMachine = Standard.TestCase
TestBoulevardMachine = Boulevard.TestCase
