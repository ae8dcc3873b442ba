"""What the tools know of the variants that only change the box."""

from collections.abc import Iterator

from attrs import evolve

from dicespec.engine.kit import Theme
from dicespec.engine.oracle import Judgement, Proposal
from dicespec.engine.proofs import SETUPS, Check, Work, claim
from dicespec.kits.las_vegas import protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.proofs.payouts import PAYOUTS, of_counts
from dicespec.kits.las_vegas.proofs.piles import PILES, deals
from dicespec.kits.las_vegas.variant import Variant

BIG_BILLS = Variant(
    name="big-bills",
    box=lambda boxed, _: boxed.with_bills(100_000, 5, "boulevard.big-bills.deck"),
    also_proved={SETUPS: ["boulevard.big-bills.deck"]},
    shown_in={"boulevard.big-bills.deck": protocol.DECK},
)


def _judge_scaling(proposal: Proposal) -> Judgement:
    has_its_own = proposal.rulings.get("minimum", 50_000) != 50_000
    return Judgement([("boulevard.scaled-minimum.amount",)] * has_its_own)


def _review_scaling(model: Model) -> None:
    amended = "vegas.deal.minimum", "vegas.deal.enough"
    model.cite("boulevard.scaled-minimum.amount", *amended, when=model.dealt_to)


def _prove_scaling(work: Work) -> Iterator[Check]:
    clause = "boulevard.scaled-minimum.amount"
    scaled = claim("every_pile_meets_the_scaled_minimum", PILES.sentence, clause)
    yield deals(scaled, work.setups(("scaled-minimum",), ("extra-dice", "scaled-minimum")), work)


SCALED_MINIMUM = Variant(
    name="scaled-minimum",
    judge_setup=_judge_scaling,
    box=lambda boxed, setup: evolve(boxed, minimum=10_000 * (setup.players + 1)),
    review=_review_scaling,
    shown_in={"boulevard.scaled-minimum": protocol.DEAL},
    proofs=_prove_scaling,
)


def _prove_crowds(work: Work) -> Iterator[Check]:
    if not work.named:
        crowded = claim("every_crowded_payout_is_by_rank", PAYOUTS.sentence)
        every = work.setups(("extra-dice", "phantom"), ("extra-dice",))
        yield of_counts(crowded, [setup for setup in every if setup.players > 4])


EXTRA_DICE = Variant(
    name="extra-dice",
    seats=(range(2, 9), "boulevard.extra-dice.players"),
    reaches=lambda setup: {
        "boulevard.extra-dice.players": setup.players > 5,
        "boulevard.extra-dice.phantom-limit": setup.players > 5,
        "boulevard.extra-dice.white": setup.players == 5 and "phantom" in setup.variants,
    },
    theme=Theme(("extra-dice", "phantom"), players=5),
    proofs=_prove_crowds,
    also_proved={
        SETUPS: [
            "boulevard.extra-dice.players",
            "boulevard.extra-dice.white",
            "boulevard.extra-dice.phantom-limit",
        ]
    },
)
