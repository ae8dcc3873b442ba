"""What the tools know of ``rainbow-bills``."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import cycle, product

from attrs import evolve

from dicespec.core.game import Action
from dicespec.engine.assertions import expect
from dicespec.engine.fields import Fields, Shape, Verbs
from dicespec.engine.parts.properties import StepInvariant, invariant
from dicespec.engine.proofs import SETUPS, Check, Checker, Work, claim, every_action
from dicespec.formats.reasons import Change
from dicespec.kits.las_vegas import (
    model,
    notation,
    oracle,
    picture,
    properties,
    protocol,
    reasons,
)
from dicespec.kits.las_vegas.notation import read_pieces
from dicespec.kits.las_vegas.oracle import Awaited, Box, box
from dicespec.kits.las_vegas.proofs import tables
from dicespec.kits.las_vegas.proofs.piles import PILES, deals
from dicespec.kits.las_vegas.variant import Variant
from dicespec.las_vegas import Casino, Deal, Setup, State
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.las_vegas.boulevard.events import RainbowLost, RainbowReplaced
from dicespec.las_vegas.boulevard.rainbow_bills import Replacing
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.events import Reshuffled
from dicespec.las_vegas.state import Bills


class Notation(notation.Notation):
    def verbs(self) -> Verbs:
        verbs = super().verbs()
        deal = verbs["deal"]
        return {**verbs, "deal": lambda rest: Deal(RAINBOW) if rest == "rainbow" else deal(rest)}

    def casino_view(self, setup: Setup, number: int, casino: Casino) -> Fields:
        return super().casino_view(setup, number, casino) | {
            "rainbows": casino.bills.count(RAINBOW)
        }

    def position(self, state: State) -> Fields:
        gone = state.setup.ruleset.deck.count(RAINBOW) - properties.all_bills(state).count(RAINBOW)
        return super().position(state) | {"rainbows_gone": gone}

    def shape(self, setup: Setup) -> Shape:
        return {**super().shape(setup), "rainbows_gone": read_pieces}

    def casino_shape(self) -> Shape:
        return {**super().casino_shape(), "rainbows": read_pieces}

    def defined_by(self) -> dict[str, str]:
        return super().defined_by() | {"rainbows_gone": "vegas.setup.bills"}

    def casino(self, setup: Setup, number: int, fields: Fields) -> Casino:
        casino = super().casino(setup, number, fields)
        return evolve(casino, bills=casino.bills + (RAINBOW,) * fields.get("rainbows", 0))

    def out_of_play(self, fields: Fields) -> Bills:
        return (RAINBOW,) * int(fields.get("rainbows_gone", 0))


class Oracle(oracle.Oracle):
    def box(self, setup: Setup) -> Box:
        boxed = super().box(setup).citing(RAINBOW, "boulevard.rainbow-bills.deck")
        bills = boxed.bills + (RAINBOW,) * 6
        return evolve(boxed, bills=bills, spendable=(*boxed.spendable, RAINBOW))

    def worth(self, bills: Iterable[int]) -> int:
        return super().worth([40_000 if bill == RAINBOW else bill for bill in bills])

    def awaited(self, state: State) -> Awaited:
        if isinstance(state.phase, Replacing):
            return Awaited("boulevard.rainbow-bills.replace", (Deal,), heap=state.deck)
        return super().awaited(state)


class Model(model.Model):
    def rainbows(self) -> list[int]:
        """List the casinos that hold a rainbow bill."""
        return [number for number, pile in self.piles.items() if RAINBOW in pile]

    def act(self, action: Action) -> None:
        if not (isinstance(action, Deal) and isinstance(self.phase, Replacing)):
            super().act(action)
            return
        first, *others = self.rainbows()
        self.tell("boulevard.rainbow-bills.replace", "vegas.deal.order")
        self.cite("boulevard.rainbow-bills.order", "vegas.deal.order", when=others)
        self.cite("boulevard.rainbow-bills.again", when=action.bill == RAINBOW)
        self.discard(first)
        self.draw(first, action.bill)
        self.close_round()

    def discard(self, casino: int) -> None:
        """Take a rainbow bill out of the game."""
        self.cite("boulevard.rainbow-bills.leave", "vegas.setup.bills")
        self.piles[casino].remove(RAINBOW)
        self.bills_spent.append(RAINBOW)

    def deal(self, casino: int, bill: int) -> None:
        super().deal(casino, bill)
        if RAINBOW in self.piles[casino]:
            self.cite("boulevard.rainbow-bills.minimum", "vegas.deal.minimum", "vegas.deal.enough")

    def close_round(self) -> None:
        if self.rainbows() and self.deck:
            self.cite("boulevard.rainbow-bills.replace", "vegas.payout.when")
            self.turn, self.phase = self.first_player(), Replacing()
            return
        while left := self.rainbows():
            self.tell("boulevard.rainbow-bills.unreplaced", "vegas.setup.bills")
            self.discard(left[0])
        super().close_round()


@invariant(
    "boulevard.rainbow-bills.unreplaced",
    "boulevard.rainbow-bills.again",
    "boulevard.rainbow-bills.replace",
    variant="rainbow-bills",
)
def rainbows_are_replaced_before_the_payout(step: properties.Step, due: Model) -> None:
    """Once the dice are placed, bills are dealt while a rainbow bill is left to replace."""
    replacing, wanted = isinstance(step.after.phase, Replacing), isinstance(due.phase, Replacing)
    expect("whether a rainbow bill is replaced next", replacing, wanted)
    if replacing:
        expect("the seat on turn", step.after.turn, due.turn, "boulevard.rainbow-bills.replace")


class Properties(properties.Properties):
    def invariants(self) -> Sequence[StepInvariant]:
        return (rainbows_are_replaced_before_the_payout, *super().invariants())


class Picture(picture.Picture):
    def amount(self, dollars: int) -> str:
        return "$?" if dollars == RAINBOW else super().amount(dollars)

    def notes(self, state: State, who: Mapping[Colour, str]) -> list[str]:
        dealt = any(RAINBOW in casino.bills for casino in state.casinos)
        return super().notes(state, who) + ["$? is a rainbow bill."] * dealt


class Reasons(reasons.Reasons):
    def decided(self, change: Change) -> dict[str, object]:
        after, drawn = change.after, change.told(RainbowReplaced)
        thin = any(isinstance(event, Reshuffled | RainbowLost) for event in change.events)
        unbet = any(not change.before.casinos[each.casino - 1].bets for each in drawn)
        left = sum(pile.count(RAINBOW) for pile in (after.deck, *(c.bills for c in after.casinos)))
        return super().decided(change) | {
            "boulevard.rainbow-bills.order": unbet or (drawn and thin),
            "boulevard.rainbow-bills.again": any(each.bill == RAINBOW for each in drawn),
            # A bill that had gone under the deck would count only once the deck ran out.
            "boulevard.rainbow-bills.leave": thin and left < box(after.setup).bills.count(RAINBOW),
            "boulevard.rainbow-bills.unreplaced": change.told(RainbowLost),
        }


RAINBOWS = claim(
    "every_rainbow_bill_is_replaced",
    "Before the payout each rainbow bill leaves the game, for the next bill if there is one.",
    "boulevard.rainbow-bills.replace",
    "boulevard.rainbow-bills.order",
    "boulevard.rainbow-bills.again",
    "boulevard.rainbow-bills.leave",
    "boulevard.rainbow-bills.unreplaced",
)
RAINBOW_PILES = claim(
    "every_rainbow_pile_is_just_enough", PILES.sentence, "boulevard.rainbow-bills.minimum"
)


def _proofs(work: Work) -> Iterator[Check]:
    if not (setups := work.setups(("rainbow-bills",))):
        return
    yield deals(RAINBOW_PILES, setups[:1], work)
    scope = (
        "every way to have up to two rainbow bills on each casino, with every next bill, and "
        "with 0 to 2 bills left to deal; the set-ups and the rounds taken in turn"
    )
    every = product(range(3), repeat=box(setups[0]).casinos)
    counts = (each for each in every if 0 < sum(each) <= box(setups[0]).bills.count(RAINBOW))
    cases = (partial(_replace, setup, each) for each, setup in zip(counts, cycle(setups)))
    yield Check(RAINBOWS, setups, scope, cases)


def _replace(setup: Setup, counts: Sequence[int], checker: Checker) -> None:
    # One more bill closes a pile that a rainbow bill leaves short.
    closers = [bill for bill in box(setup).bills if bill != RAINBOW][: len(counts)]
    given = tuple(
        (number, (*closers[number - 1 : number] * (count == 1), *[RAINBOW] * count))
        for number, count in enumerate(counts, 1)
        if count
    )
    deck, seat = tables.dealt(setup, given)[1], counts.count(1) % setup.players
    round_ = counts.count(2) % setup.rounds + 1
    for left in ({}, *(tables.heaps(setup, deck, *sizes) for sizes in [(0, 0), (1, 0), (1, 1)])):
        last = tables.last_die(setup, seat, {}, piles=given, round=round_, **left)
        if isinstance((table := checker.play(*last)).phase, Replacing):
            every_action(table, checker)


VARIANT = Variant(
    name="rainbow-bills",
    proofs=_proofs,
    also_proved={SETUPS: ["boulevard.rainbow-bills.deck"]},
    shown_in={
        "boulevard.rainbow-bills": f"{protocol.WINNINGS} {protocol.DEAL}",
        "boulevard.rainbow-bills.deck": protocol.DECK,
    },
    bill_phases=(Replacing,),
)
