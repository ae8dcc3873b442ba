"""What the tools know of the variants in ``las_vegas/boulevard/components.py``."""

from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.errors import RuleViolation
from dicespec.engine.fields import Fields, each
from dicespec.engine.oracle import Judgement, Proposal
from dicespec.engine.proofs import SETUPS, Proof, Work
from dicespec.kits.las_vegas import protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.notation import read_counts
from dicespec.kits.las_vegas.oracle import RANKS, all_bets
from dicespec.kits.las_vegas.proofs import piles
from dicespec.kits.las_vegas.proofs.payouts import every_count_is_paid_by_rank
from dicespec.kits.las_vegas.variants import Box, CasinoField, Field, Names, Variant
from dicespec.las_vegas import Casino, Die, Setup, State
from dicespec.las_vegas.boulevard import LARGE
from dicespec.las_vegas.dice import Bet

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


def _prove_scaling(work: Work) -> Iterator[Proof]:
    name, clause = "every_pile_meets_the_scaled_minimum", "boulevard.scaled-minimum.amount"
    scaled = piles.every_pile_is_just_enough.restated(name, clause)
    setups = work.setups(("scaled-minimum",), ("extra-dice", "scaled-minimum"))
    yield scaled.of(setups, piles.too_many(setups, work))


SCALED_MINIMUM = Variant(
    name="scaled-minimum",
    judge_setup=_judge_scaling,
    box=lambda boxed, setup: evolve(boxed, minimum=10_000 * (setup.players + 1)),
    review=_review_scaling,
    shown_in={"boulevard.scaled-minimum": protocol.DEAL},
    proofs=_prove_scaling,
)


def _prove_crowds(work: Work) -> Iterator[Proof]:
    if not work.named:
        crowded = every_count_is_paid_by_rank.restated("every_crowded_payout_is_by_rank")
        every = work.setups(("extra-dice", "phantom"), ("extra-dice",))
        yield crowded.of([setup for setup in every if setup.players > 4])


_CROWDED = "boulevard.extra-dice.players", "boulevard.extra-dice.phantom-limit"

EXTRA_DICE = Variant(
    name="extra-dice",
    seats=(range(2, 9), "boulevard.extra-dice.players"),
    reaches=lambda setup: {
        **dict.fromkeys(_CROWDED, setup.players > 5),
        "boulevard.extra-dice.white": setup.players == 5 and "phantom" in setup.variants,
    },
    proofs=_prove_crowds,
    also_proved={SETUPS: [*_CROWDED, "boulevard.extra-dice.white"]},
)


# Large dice


def _box(boxed: Box, _setup: Setup) -> Box:
    return evolve(boxed.with_dice(LARGE, 1, "boulevard.large-dice.hand"), weights={LARGE: 2})


def _review(model: Model) -> None:
    """The weight has a say when a large die is placed, and if it changes a payout."""
    model.cite("boulevard.large-dice.weight", when=any(die.kind == LARGE for die in model.placed))
    for scoring in model.scorings:
        if any(die.kind == LARGE for _, die in scoring.bets):
            small = [Bet(colour, Die(die.face)) for colour, die in scoring.bets]
            matters = scoring.differs_from(model.stakes(scoring.number, small))
            model.cite("boulevard.large-dice.weight", *RANKS, when=matters)


def _in_hand(state: State) -> list[int]:
    return [hand.count(LARGE) for hand in state.hands]


def _on_casino(setup: Setup, casino: Casino) -> list[int]:
    owners = [colour for colour, die in casino.bets if die.kind == LARGE]
    return [owners.count(seat) for seat in range(setup.players)]


def _casino(laid: Casino, setup: Setup, number: int, fields: Fields) -> Casino:
    """Put each large die in the place of the two that ``dice`` counts for it."""
    if number not in FACES:
        return laid
    seats = enumerate(each(fields, "large", [0] * setup.players))
    owners = [seat for seat, count in seats for _ in range(count)]
    bets, counted = Counter(laid.bets), Counter(Bet(seat, Die(number)) for seat in owners * 2)
    if not counted <= bets:
        raise RuleViolation("boulevard.large-dice.weight", "a large die counts as two in 'dice'")
    large = (Bet(seat, Die(number, LARGE)) for seat in owners)
    return Casino(laid.bills, (*(bets - counted).elements(), *large))


def _note(state: State, _who: Names) -> str:
    placed = any(bet.die.kind == LARGE for bet in all_bets(state))
    return "* includes a large die, counted as two." * placed


WEIGHTS = every_count_is_paid_by_rank.restated(
    "every_large_die_counts_as_two",
    "boulevard.large-dice.weight",
    claim="At the payout a large die counts as two dice, for ties as for the lead.",
)


LARGE_DICE = Variant(
    name="large-dice",
    judge_setup=lambda setup: Judgement([("boulevard.large-dice.players",)] * (setup.players > 7)),
    box=_box,
    review=_review,
    kinds=(LARGE,),
    fields={"large": Field(read_counts, _in_hand, "boulevard.large-dice.hand")},
    casino_fields={"large": CasinoField(read_counts, _on_casino)},
    casino=_casino,
    reaches=lambda _: {"boulevard.large-dice.players": False},  # Only a refusal shows it.
    note=_note,
    # Each further player multiplies the bets by sixteen.
    proofs=lambda work: [WEIGHTS.of(work.setups(("large-dice",))[:3])],
    also_proved={SETUPS: ["boulevard.large-dice.players", "boulevard.large-dice.hand"]},
    shown_in={
        "boulevard.large-dice": f"{protocol.DICE}; large casinos.large",
        "boulevard.large-dice.weight": f"{protocol.DICE}; {protocol.WINNINGS}",
    },
)
