"""What the tools know of ``large-dice``."""

from collections.abc import Iterator, Mapping

from attrs import evolve

from dicespec.core.errors import RuleViolation
from dicespec.engine.fields import Fields, Shape, each, row
from dicespec.engine.parts.oracle import Fault
from dicespec.engine.proofs import SETUPS, Check, Work, claim
from dicespec.formats import Record
from dicespec.kits.las_vegas import model, notation, oracle, picture, protocol, setups
from dicespec.kits.las_vegas.notation import read_pieces
from dicespec.kits.las_vegas.oracle import Box, all_bets, exchanged, payouts
from dicespec.kits.las_vegas.proofs.payouts import of_counts
from dicespec.kits.las_vegas.variant import Variant
from dicespec.las_vegas import Casino, Die, Setup, State
from dicespec.las_vegas.boulevard import LARGE
from dicespec.las_vegas.dice import Bet, Colour, Kind
from dicespec.las_vegas.state import Bills


class Notation(notation.Notation):
    def kinds(self) -> list[Kind]:
        return [*super().kinds(), LARGE]

    def view(self, state: State) -> Fields:
        return super().view(state) | {"large": [hand.count(LARGE) for hand in state.hands]}

    def casino_view(self, setup: Setup, number: int, casino: Casino) -> Fields:
        owners = [colour for colour, die in casino.bets if die.kind == LARGE]
        large = [owners.count(seat) for seat in range(setup.players)]
        return super().casino_view(setup, number, casino) | {"large": large}

    def shape(self, setup: Setup) -> Shape:
        return {**super().shape(setup), "large": row(read_pieces)}

    def casino_shape(self) -> Shape:
        return {**super().casino_shape(), "large": row(read_pieces)}

    def defined_by(self) -> dict[str, str]:
        return super().defined_by() | {"large": "boulevard.large-dice.hand"}

    def bets(self, setup: Setup, number: int, fields: Fields) -> list[Bet]:
        dice, large = (each(fields, key, [0] * setup.players) for key in ("dice", "large"))
        plain = [count - LARGE.weight * n for count, n in zip(dice, large, strict=True)]
        if min(plain) < 0:
            raise RuleViolation(
                "boulevard.large-dice.weight", "a large die counts as two in 'dice'"
            )
        own = [Bet(seat, Die(number, LARGE)) for seat, n in enumerate(large) for _ in range(n)]
        return own + super().bets(setup, number, fields | {"dice": plain})


class Oracle(oracle.Oracle):
    def box(self, setup: Setup) -> Box:
        boxed = super().box(setup).citing(LARGE, "boulevard.large-dice.hand")
        return evolve(boxed, hand=exchanged(boxed.hand, LARGE, 1))

    def setup_faults(self, record: Record) -> Iterator[Fault]:
        yield from super().setup_faults(record)
        if record.players > 7:
            yield ("boulevard.large-dice.players",)


class Model(model.Model):
    def weight(self, die: Die) -> int:
        return 2 if die.kind.mark == "b" else super().weight(die)

    def put(self, casino: int, die: Die) -> None:
        self.cite("boulevard.large-dice.weight", when=die.kind == LARGE)
        super().put(casino, die)

    def score(self, casino: int, bills: Bills, bets: list[Bet]) -> model.Scoring:
        scoring = super().score(casino, bills, bets)
        if any(die.kind == LARGE for _, die in bets):
            small = self.stakes(casino, [Bet(colour, Die(die.face)) for colour, die in bets])
            matters = scoring.differs_from(small)
            self.cite("boulevard.large-dice.weight", *payouts.RANKS, when=matters)
        return scoring


class Setups(setups.Setups):
    def reaches(self, record: Record) -> dict[str, bool]:
        # Only a set-up that cannot be played shows it.
        return super().reaches(record) | {"boulevard.large-dice.players": False}


class Picture(picture.Picture):
    def stake(self, casino: Casino, colour: Colour) -> str:
        large = any(bet.colour == colour and bet.die.kind == LARGE for bet in casino.bets)
        return super().stake(casino, colour) + "*" * large

    def notes(self, state: State, who: Mapping[Colour, str]) -> list[str]:
        large = any(bet.die.kind == LARGE for bet in all_bets(state))
        return super().notes(state, who) + ["* includes a large die, counted as two."] * large


WEIGHTS = claim(
    "every_large_die_counts_as_two",
    "At the payout a large die counts as two dice, for ties as for the lead.",
    "boulevard.large-dice.weight",
)


def _proofs(work: Work) -> Iterator[Check]:
    # Each further player multiplies the bets by sixteen.
    yield of_counts(WEIGHTS, work.setups(("large-dice",))[:3])


VARIANT = Variant(
    name="large-dice",
    proofs=_proofs,
    also_proved={SETUPS: ["boulevard.large-dice.players", "boulevard.large-dice.hand"]},
    shown_in={
        "boulevard.large-dice": f"{protocol.DICE}; large casinos.large",
        "boulevard.large-dice.weight": f"{protocol.DICE}; {protocol.WINNINGS}",
    },
)
