"""What the tools know of ``phantom``. The rule is in ``las_vegas/phantom.py``."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from dicespec.core.errors import InputError
from dicespec.core.game import Action, Phase
from dicespec.engine.fields import Fields, each
from dicespec.engine.kit import Cause, Switch, Theme
from dicespec.engine.oracle import Judgement, Proposal
from dicespec.engine.proofs import SETUPS
from dicespec.engine.step import Refusal
from dicespec.engine.text import name_of
from dicespec.kits.las_vegas import protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.oracle import all_bets, showing
from dicespec.kits.las_vegas.positions import Layout
from dicespec.kits.las_vegas.proofs import CHANGES, OPENINGS, PLACINGS, TURN_ORDERS
from dicespec.kits.las_vegas.proofs.payouts import PAYOUTS
from dicespec.kits.las_vegas.reasons import at_work
from dicespec.kits.las_vegas.variant import Awaited, Box, Variant
from dicespec.las_vegas.dice import WHITE, WHITE_DIE, Place, Roll, taken_up
from dicespec.las_vegas.phantom import RollingSpares
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import State

# The oracle


def _white_dice(players: int, names: Sequence[str]) -> tuple[int, tuple[str, ...]]:
    """Count the white dice there are for so many, with any clause that changes that."""
    if players < 5 or "extra-dice" not in names:
        return 8, ()
    return 10, (
        "boulevard.extra-dice.phantom-limit" if players > 5 else "boulevard.extra-dice.white",
    )


def _spare_dice(setup: Setup) -> int:
    return 2 if setup.players == 3 and setup.spare_white == "rolled-first" else 0


def _judge_setup(proposal: Proposal) -> Judgement:
    white, amended = _white_dice(proposal.players, proposal.variants)
    clauses = *amended, "vegas.phantom.players"
    return Judgement([] if 4 <= 2 * proposal.players <= white else [clauses], clauses)


def _box(boxed: Box, setup: Setup) -> Box:
    share = (WHITE_DIE,) * (4 if setup.players == 2 else 2)
    white = share * setup.players + (WHITE_DIE,) * _spare_dice(setup)
    boxed = evolve(boxed, hand=boxed.hand + share, unseated=white, owners={WHITE_DIE: WHITE})
    _, amended = _white_dice(setup.players, setup.variants)
    return boxed.citing(WHITE_DIE, *amended, "vegas.phantom.share")


def _awaited(state: State, usual: Awaited) -> Awaited:
    if isinstance(state.phase, RollingSpares):
        return Awaited("vegas.phantom.spare", (Roll,), dice=(WHITE_DIE,) * 2)
    return usual


def _judge(state: State, action: Action) -> Judgement | None:
    if isinstance(action, Place) and {d.kind for d in showing(state, action.number)} == {WHITE_DIE}:
        return Judgement([], ["vegas.phantom.white-number", "vegas.turn.choose"])
    return None


# The model


def _opening(model: Model) -> Phase | None:
    if any(model.bets.values()) or model.setup.players != 3:
        return None
    model.cite("vegas.phantom.spare", "vegas.turn.first")
    return RollingSpares() if _spare_dice(model.setup) else None


def _roll_spares(model: Model, roll: Roll) -> None:
    model.tell("vegas.phantom.spare", "vegas.turn.place", "vegas.turn.first")
    model.scatter(roll)
    model.open_round()


def _review(model: Model) -> None:
    model.cite("vegas.phantom.share", "vegas.setup.dice", when="vegas.setup.dice" in model.cited)
    white = any(die.kind == WHITE_DIE for die in model.placed)
    model.cite("vegas.phantom.place", "vegas.turn.place", when=white)
    if "vegas.turn.order" in model.cited and set(model.hands[model.turn]) == {WHITE_DIE}:
        model.cite("vegas.phantom.white-hand", "vegas.turn.skip", "vegas.payout.when")
    for scoring in (scoring for scoring in model.scorings if WHITE in scoring.stakes):
        own = {colour: stake for colour, stake in scoring.stakes.items() if colour != WHITE}
        amended = "vegas.payout.ties", "vegas.payout.most-dice"
        model.cite("vegas.phantom.rank", *amended, when=scoring.differs_from(own))


# Positions and records


def _holdings(state: State, fields: Fields) -> State:
    setup = state.setup
    share, spare = setup.ruleset.hand.count(WHITE_DIE), _spare_dice(setup)
    placed = [bet.colour for bet in all_bets(state)].count(WHITE)
    if "white" not in fields and spare < placed < spare + share * setup.players:
        raise InputError("the position needs 'white', to say who still holds white dice")
    white = each(fields, "white", [share if placed <= spare else 0] * setup.players)
    hands = (taken_up(hand, *[WHITE_DIE] * n) for hand, n in zip(state.hands, white, strict=True))
    return evolve(state, hands=tuple(hands))


def _causes(state: State, foul: Refusal, names: Sequence[str]) -> Iterator[Cause]:
    if foul.seat != state.turn and set(state.hands[state.turn]) == {WHITE_DIE}:
        message = f"{name_of(state.turn, names)} still has white dice to place."
        yield Cause("vegas.phantom.white-hand", message)


def _wind_back(table: Layout, share: float) -> None:
    seats = [*range(table.setup.players)] * table.box.hand.count(WHITE_DIE)
    holders = table.rng.sample(seats, len(seats))
    for placing, seat in zip(table.some(share, [WHITE]), holders, strict=False):
        table.lift(placing, seat)


VARIANT = Variant(
    name="phantom",
    switches={"spare-white": Switch("rolled-first", "vegas.phantom.spare")},
    judge_setup=_judge_setup,
    box=_box,
    awaited=_awaited,
    judge=_judge,
    plays={(RollingSpares, Roll): _roll_spares},
    opening=_opening,
    review=_review,
    holdings=_holdings,
    decided=lambda step: at_work(step, "vegas.phantom.white-hand"),
    causes=_causes,
    reaches=lambda setup: {"vegas.phantom.spare": setup.players == 3},
    theme=Theme(("phantom",), players=3),
    wind_back=_wind_back,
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
        "vegas.phantom.white-hand": f"turn expects {protocol.WINNINGS}; white {protocol.ROUND}",
        "vegas.phantom.rank": protocol.PAYOUT,
        "vegas.phantom.returned": f"{protocol.PAYOUT} returned",
    },
)
