"""What the tools know of Las Vegas: the base game here, and each variant under ``variants``."""

from collections.abc import Iterator, Sequence
from math import gcd
from pathlib import Path
from random import Random

from dicespec import las_vegas
from dicespec.engine.kit import Cause, Kit, Reasons, Switch, nearest
from dicespec.engine.oracle import Oracle
from dicespec.engine.step import Refusal
from dicespec.engine.text import amount, name_of
from dicespec.kits.las_vegas import oracle, variants
from dicespec.kits.las_vegas.claims import CLAIMS
from dicespec.kits.las_vegas.model import played
from dicespec.kits.las_vegas.notation import NOTATION, read_deck
from dicespec.kits.las_vegas.positions import POSITIONS
from dicespec.kits.las_vegas.proofs import PROOFS
from dicespec.kits.las_vegas.protocol import PROTOCOL
from dicespec.kits.las_vegas.values import VALUES
from dicespec.kits.las_vegas.variants import (
    cards,
    components,
    kickers,
    phantom,
    rainbow_bills,
    rivals,
    slot_machine,
)
from dicespec.kits.las_vegas.views import VIEWS
from dicespec.las_vegas.setup import NAMED_DECKS

variants.join(
    rivals.SOLITAIRE,
    rivals.SOLO,
    components.EXTRA_DICE,
    components.SCALED_MINIMUM,
    components.BIG_BILLS,
    components.LARGE_DICE,
    slot_machine.VARIANT,
    kickers.VARIANT,
    rainbow_bills.VARIANT,
    cards.BONUS_CARDS,
    cards.ACTION_CARDS,
    phantom.VARIANT,
)


def _any_deck(rng: Random) -> dict[str, int]:
    bills = (*range(10_000, 100_000, 10_000), 5_000, 25_000, 100_000)
    kinds, most = sorted(rng.sample(bills, rng.randint(1, 9))), rng.choice([1, 3, 8])
    return {str(bill): rng.randint(1, most) for bill in kinds}


def _likely_minimums(setup: las_vegas.Setup) -> list[int]:
    step = gcd(*(bill for bill, _ in setup.deck))
    return nearest(range(step, 101 * step, step), setup.minimum)


_SWITCHES = {
    "tie-break": Switch("most-bills", "vegas.end.most-bills"),
    "deck": Switch(
        dict(zip(range(10_000, 100_000, 10_000), (6, 8, 8, 6, 6, 5, 5, 5, 5), strict=True)),
        "vegas.setup.deck",
        samples=(
            {"10000": 9, "20000": 4, "50000": 6, "70000": 2},  # This one runs out.
            {"10000": 12, "30000": 12, "50000": 16, "80000": 12},
        ),
        draw=_any_deck,
        read=read_deck,
        likely=lambda _: NAMED_DECKS,
        deals=("vegas.deal.random", "vegas.deal.returned"),
    ),
    "rounds": Switch(
        4,
        "vegas.end.four-rounds",
        samples=[5],
        borderline=[1, 20],
        draw=lambda rng: rng.choice([1, 2, 3, 5, 6]),
    ),
    "dice": Switch(
        8,
        "vegas.setup.dice",
        samples=[7],
        borderline=[1, 12],
        draw=lambda rng: rng.choice([1, 2, 3, 7, 10, 12]),
    ),
    "minimum": Switch(
        50_000,
        "vegas.deal.minimum",
        samples=[60_000],
        borderline=[1],
        draw=lambda rng: rng.choice([10_000, 35_000, 60_000, 100_000, 250_000]),
        read=lambda value: amount(value, "minimum"),
        likely=_likely_minimums,
    ),
    "first-player": Switch("rotates", "vegas.round.first-player"),
    "deal-order": Switch("by-casino", "vegas.deal.order"),
    **{name: switch for each in variants.variants() for name, switch in each.switches.items()},
}


def _causes(
    state: las_vegas.State, foul: Refusal, _told: object, names: Sequence[str]
) -> Iterator[Cause]:
    """Say why it is not the turn of the player who was refused."""
    if foul.seat not in {state.turn, None} and state.expects != "choice":
        holder = name_of(state.first_player, names)
        if state.expects == "deal" or set(state.hands) == {state.setup.ruleset.hand}:
            clause = "vegas.round.first-player" if state.round > 1 else "vegas.setup.first-player"
            yield Cause(clause, f"{holder} holds the First Player card in round {state.round}.")
            if state.expects == "roll":
                yield Cause("vegas.turn.first", "The holder of the card begins the round.")
        elif foul.seat is not None and not state.hands[foul.seat]:
            yield Cause("vegas.turn.skip", f"{name_of(foul.seat, names)} has no dice left.")
    if foul.seat != state.turn and set(state.hands[state.turn]) == {las_vegas.WHITE_DIE}:
        message = f"{name_of(state.turn, names)} still has white dice to place."
        yield Cause("vegas.phantom.white-hand", message)


KIT = Kit(
    game=las_vegas,
    cases=Path(__file__).parent / "cases",
    switches=_SWITCHES,
    notation=NOTATION,
    reasons=Reasons(decided=lambda step: played(step.before, step.action).decided, causes=_causes),
    oracle=Oracle(
        judge_setup=oracle.judge_setup,
        check_opening=oracle.check_opening,
        judge=oracle.judge,
        choices=oracle.choices,
        odds=oracle.odds,
        model=played,
        chance_keys=oracle.chance_keys,
        faces=oracle.faces_rolled,
    ),
    claims=CLAIMS.stated,
    positions=POSITIONS,
    views=VIEWS,
    proofs=PROOFS,
    protocol=PROTOCOL,
    values=VALUES,
)
