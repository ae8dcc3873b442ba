"""What the tools know of ``large-dice``. The rule is in ``las_vegas/boulevard/components.py``."""

from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.errors import RuleViolation
from dicespec.engine.fields import Fields, each, row
from dicespec.engine.oracle import Judgement
from dicespec.engine.proofs import SETUPS, Check, Work, claim
from dicespec.kits.las_vegas import protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.notation import read_pieces
from dicespec.kits.las_vegas.oracle import RANKS, all_bets
from dicespec.kits.las_vegas.proofs.payouts import of_counts
from dicespec.kits.las_vegas.variant import Box, CasinoField, Field, Names, Variant
from dicespec.las_vegas.boulevard.components import LARGE
from dicespec.las_vegas.dice import Bet, Die
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import Casino, State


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
    judge_setup=lambda setup: Judgement([("boulevard.large-dice.players",)] * (setup.players > 7)),
    box=_box,
    review=_review,
    kinds=(LARGE,),
    fields={
        "large": Field(
            row(read_pieces),
            lambda state: [hand.count(LARGE) for hand in state.hands],
            "boulevard.large-dice.hand",
        )
    },
    casino_fields={"large": CasinoField(row(read_pieces), _on_casino)},
    casino=_casino,
    reaches=lambda _: {"boulevard.large-dice.players": False},  # Only a refusal shows it.
    note=_note,
    proofs=_proofs,
    also_proved={SETUPS: ["boulevard.large-dice.players", "boulevard.large-dice.hand"]},
    shown_in={
        "boulevard.large-dice": f"{protocol.DICE}; large casinos.large",
        "boulevard.large-dice.weight": f"{protocol.DICE}; {protocol.WINNINGS}",
    },
)
