"""What the tools know of ``phantom``."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from dicespec.core.errors import InputError
from dicespec.core.game import Action, Event, Phase
from dicespec.engine.fields import Fields, each
from dicespec.engine.parts.oracle import Fault, Judgement
from dicespec.engine.parts.setups import Theme
from dicespec.engine.proofs import SETUPS
from dicespec.engine.step import Refusal
from dicespec.engine.text import name_of
from dicespec.formats import Record
from dicespec.formats.reasons import Cause
from dicespec.kits.las_vegas import (
    edges,
    model,
    notation,
    oracle,
    picture,
    protocol,
    reasons,
    setups,
)
from dicespec.kits.las_vegas.oracle import Awaited, Box, all_bets, showing
from dicespec.kits.las_vegas.proofs import CHANGES, OPENINGS, PLACINGS, TURN_ORDERS
from dicespec.kits.las_vegas.proofs.payouts import PAYOUTS
from dicespec.kits.las_vegas.variant import Variant
from dicespec.las_vegas import WHITE, WHITE_DIE, Die, Place, Roll, Setup, State
from dicespec.las_vegas.dice import Bet, Colour, Kind, taken_up
from dicespec.las_vegas.phantom import RollingSpares, spares
from dicespec.las_vegas.state import Bills


def spare_dice(setup: Setup) -> int:
    """Count the white dice that are rolled before the first turn."""
    return 2 if setup.players == 3 and setup.spare_white == "rolled-first" else 0


class Notation(notation.Notation):
    def with_holdings(self, state: State, fields: Fields) -> State:
        state, setup = super().with_holdings(state, fields), state.setup
        share, spare = setup.ruleset.hand.count(WHITE_DIE), len(spares(setup))
        placed = [bet.colour for bet in all_bets(state)].count(WHITE)
        if "white" not in fields and spare < placed < spare + share * setup.players:
            raise InputError("the position needs 'white', to say who still holds white dice")
        white = each(fields, "white", [share if placed <= spare else 0] * setup.players)
        hands = (
            taken_up(hand, *[WHITE_DIE] * n) for hand, n in zip(state.hands, white, strict=True)
        )
        return evolve(state, hands=tuple(hands))


class Oracle(oracle.Oracle):
    def defaults(self) -> dict[str, tuple[object, str]]:
        return super().defaults() | {"spare-white": ("rolled-first", "vegas.phantom.spare")}

    def box(self, setup: Setup) -> Box:
        _, amended = self.white_dice(setup.players)
        boxed = super().box(setup).citing(WHITE_DIE, *amended, "vegas.phantom.share")
        share = (WHITE_DIE,) * (4 if setup.players == 2 else 2)
        white = share * setup.players + (WHITE_DIE,) * spare_dice(setup)
        return evolve(boxed, hand=boxed.hand + share, unseated=white)

    def colour_of(self, kind: Kind, seat: int) -> int:
        return WHITE if kind.mark == "w" else super().colour_of(kind, seat)

    def setup_faults(self, record: Record) -> Iterator[Fault]:
        yield from super().setup_faults(record)
        white, amended = self.white_dice(record.players)
        if not 4 <= 2 * record.players <= white:
            yield *amended, "vegas.phantom.players"

    def judge_setup(self, record: Record) -> Judgement:
        faults, allowed_by = super().judge_setup(record)
        amended = self.white_dice(record.players)[1]
        return Judgement(faults, [*amended, "vegas.phantom.players", *allowed_by])

    def awaited(self, state: State) -> Awaited:
        if isinstance(state.phase, RollingSpares):
            return Awaited("vegas.phantom.spare", (Roll,), dice=(WHITE_DIE,) * 2)
        return super().awaited(state)

    def judge_choice(self, state: State, action: Action) -> Judgement:
        faults, allowed_by = super().judge_choice(state, action)
        dice = showing(state, action.number) if isinstance(action, Place) else ()
        only_white = {die.kind for die in dice} == {WHITE_DIE}
        return Judgement(faults, [only_white and "vegas.phantom.white-number", *allowed_by])


class Model(model.Model):
    def act(self, action: Action) -> None:
        self.cite("vegas.phantom.share", "vegas.setup.dice")
        if isinstance(action, Roll) and isinstance(self.phase, RollingSpares):
            self.tell("vegas.phantom.spare", "vegas.turn.place", "vegas.turn.first")
            self.scatter(action)
            self.open_round()
        else:
            super().act(action)

    def opening(self) -> Phase | None:
        earlier = super().opening()
        if earlier or any(self.bets.values()) or self.setup.players != 3:
            return earlier
        self.cite("vegas.phantom.spare", "vegas.turn.first")
        return RollingSpares() if spare_dice(self.setup) else None

    def place(self, number: int, casino: int) -> list[Die]:
        dice = super().place(number, casino)
        self.cite("vegas.phantom.place", "vegas.turn.place", when=Die(number, WHITE_DIE) in dice)
        return dice

    def end_turn(self) -> None:
        super().end_turn()
        if set(self.hands[self.turn]) == {WHITE_DIE}:
            self.cite("vegas.phantom.white-hand", "vegas.turn.skip", "vegas.payout.when")

    def score(self, casino: int, bills: Bills, bets: list[Bet]) -> model.Scoring:
        scoring = super().score(casino, bills, bets)
        if WHITE in scoring.stakes:
            own = {colour: stake for colour, stake in scoring.stakes.items() if colour != WHITE}
            amended = "vegas.payout.ties", "vegas.payout.most-dice"
            self.cite("vegas.phantom.rank", *amended, when=scoring.differs_from(own))
        return scoring

    def award(self, colour: int, bill: int, place: int) -> None:
        if colour == WHITE:
            self.tell("vegas.phantom.returned", "vegas.payout.returned")
            self.returned.append(bill)
        else:
            super().award(colour, bill, place)


class Layout(edges.Layout):
    def place(self, alike: int, casinos: int) -> None:
        seats = [*range(self.setup.players)] * self.box.hand.count(WHITE_DIE)
        #: The seat that each white die was shared out to.
        self.holders = self.rng.sample(seats, len(seats))
        super().place(alike, casinos)

    def lift(self, placed: edges.Placed) -> None:
        if placed[1].colour == WHITE and self.holders:
            self.hands[self.holders.pop()].append(WHITE_DIE)
            self.bets.remove(placed)
        else:
            super().lift(placed)


class Setups(setups.Setups):
    def reaches(self, record: Record) -> dict[str, bool]:
        return super().reaches(record) | {"vegas.phantom.spare": record.players == 3}

    def themes(self) -> list[Theme]:
        return [*super().themes(), Theme(("phantom",), players=3)]


class Picture(picture.Picture):
    def colours(self, state: State) -> list[Colour]:
        return [*super().colours(state), WHITE]


class Reasons(reasons.Reasons):
    def causes(
        self, state: State, foul: Refusal, told: Sequence[Event], names: Sequence[str]
    ) -> Iterator[Cause]:
        yield from super().causes(state, foul, told, names)
        if foul.seat != state.turn and set(state.hands[state.turn]) == {WHITE_DIE}:
            message = f"{name_of(state.turn, names)} still has white dice to place."
            yield Cause("vegas.phantom.white-hand", message)


VARIANT = Variant(
    name="phantom",
    also_proved={
        SETUPS: ["vegas.phantom.players"],
        CHANGES: ["vegas.phantom.share"],
        OPENINGS: ["vegas.phantom.spare"],
        PLACINGS: ["vegas.phantom.place", "vegas.phantom.white-number"],
        TURN_ORDERS: ["vegas.phantom.white-hand"],
        PAYOUTS: ["vegas.phantom.rank", "vegas.phantom.returned"],
    },
    shown_in={
        "vegas.phantom": "white casinos.white",
        "vegas.phantom.spare": "white casinos.white; turn expects",
        "vegas.phantom.white-hand": f"white casinos.white; {protocol.ROUND}",
        "vegas.phantom.rank": protocol.WINNINGS,
        "vegas.phantom.returned": protocol.WINNINGS,
    },
)
