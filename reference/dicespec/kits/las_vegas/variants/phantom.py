"""What the tools know of ``phantom``. The rule is in ``las_vegas/phantom.py``."""

from random import Random

from attrs import evolve

from dicespec.core.errors import InputError
from dicespec.core.game import Phase
from dicespec.engine.fields import Fields, each
from dicespec.engine.kit import Switch
from dicespec.engine.oracle import Judgement, Proposal
from dicespec.engine.proofs import SETUPS
from dicespec.kits.las_vegas import oracle, positions, proofs, protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.proofs import payouts
from dicespec.kits.las_vegas.variants import Awaited, Box, Variant
from dicespec.las_vegas import WHITE, WHITE_DIE, Roll, Setup, State
from dicespec.las_vegas.dice import taken_up
from dicespec.las_vegas.phantom import RollingSpares

# The oracle


def _amended(players: int, names: tuple[str, ...]) -> list[str]:
    """Name the clause that brings two more white dice for so many players, if one does."""
    clause = "boulevard.extra-dice.phantom-limit" if players > 5 else "boulevard.extra-dice.white"
    return [clause] * (players >= 5 and "extra-dice" in names)


def _spare_dice(setup: Setup) -> int:
    return 2 if setup.players == 3 and setup.spare_white == "rolled-first" else 0


def _judge_setup(proposal: Proposal) -> Judgement:
    amended = _amended(proposal.players, proposal.variants)
    white, clauses = 10 if amended else 8, (*amended, "vegas.phantom.players")
    return Judgement([] if 4 <= 2 * proposal.players <= white else [clauses], clauses)


def _box(boxed: Box, setup: Setup) -> Box:
    share = (WHITE_DIE,) * (4 if setup.players == 2 else 2)
    white = share * setup.players + (WHITE_DIE,) * _spare_dice(setup)
    boxed = evolve(boxed, hand=boxed.hand + share, unseated=white, owners={WHITE_DIE: WHITE})
    return boxed.citing(WHITE_DIE, *_amended(setup.players, setup.variants), "vegas.phantom.share")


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
        model.rest_on("vegas.phantom.white-hand", "vegas.turn.skip", "vegas.payout.when")
    for scoring in (scoring for scoring in model.scorings if WHITE in scoring.stakes):
        own = {colour: stake for colour, stake in scoring.stakes.items() if colour != WHITE}
        amended = "vegas.payout.ties", "vegas.payout.most-dice"
        model.cite("vegas.phantom.rank", *amended, when=scoring.differs_from(own))


# Positions


def _lay_out(state: State, fields: Fields) -> State:
    setup = state.setup
    share, spare = setup.ruleset.hand.count(WHITE_DIE), _spare_dice(setup)
    placed = [bet.colour for bet in oracle.all_bets(state)].count(WHITE)
    if "white" not in fields and spare < placed < spare + share * setup.players:
        raise InputError("the position needs 'white', to say who still holds white dice")
    white = each(fields, "white", [share if placed <= spare else 0] * setup.players)
    hands = (taken_up(hand, *[WHITE_DIE] * n) for hand, n in zip(state.hands, white, strict=True))
    return evolve(state, hands=tuple(hands))


def _arrange(table: Model, rng: Random, share: float) -> None:
    seats = [*range(table.setup.players)] * table.box.hand.count(WHITE_DIE)
    some = [each for each in positions.placed(table, [WHITE]) if rng.random() < share]
    for (casino, bet), seat in zip(some, rng.sample(seats, len(seats)), strict=False):
        positions.lift(table, casino, bet, seat)


VARIANT = Variant(
    name="phantom",
    switches={"spare-white": Switch("rolled-first", "vegas.phantom.spare")},
    judge_setup=_judge_setup,
    box=_box,
    waits={RollingSpares: lambda _: Awaited("vegas.phantom.spare", (Roll,), (WHITE_DIE,) * 2)},
    plays={(RollingSpares, Roll): _roll_spares},
    opening=_opening,
    review=_review,
    lay_out=_lay_out,
    reaches=lambda setup: {"vegas.phantom.spare": setup.players == 3},
    arrange=_arrange,
    also_proved={
        SETUPS: ["vegas.phantom.players"],
        proofs.every_round_leads_to_the_next: ["vegas.phantom.share"],
        proofs.every_round_opens_in_order: ["vegas.phantom.spare"],
        proofs.every_roll_is_placed_by_number: [
            "vegas.phantom.place",
            "vegas.phantom.white-number",
        ],
        proofs.every_turn_passes_clockwise: ["vegas.phantom.white-hand"],
        payouts.every_payout_is_by_rank: ["vegas.phantom.rank", "vegas.phantom.returned"],
    },
    shown_in={
        "vegas.phantom": "white casinos.white",
        "vegas.phantom.spare": "white casinos.white; turn expects",
        "vegas.phantom.white-hand": f"turn expects {protocol.WINNINGS}; {protocol.ROUND}",
        "vegas.phantom.rank": protocol.PAYOUT,
        "vegas.phantom.returned": f"{protocol.PAYOUT} returned",
    },
)
