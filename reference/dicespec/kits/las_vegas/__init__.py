"""What the tools know of Las Vegas: the base game here, and each variant under ``variants``."""

from math import gcd
from pathlib import Path
from random import Random

from dicespec import las_vegas
from dicespec.engine.kit import Kit, Switch, nearest
from dicespec.engine.text import amount
from dicespec.kits.las_vegas import variant
from dicespec.kits.las_vegas.claims import CLAIMS
from dicespec.kits.las_vegas.logs import LOGS
from dicespec.kits.las_vegas.model import ORACLE
from dicespec.kits.las_vegas.notation import NOTATION, read_deck
from dicespec.kits.las_vegas.observations import OBSERVATIONS
from dicespec.kits.las_vegas.picture import PICTURE
from dicespec.kits.las_vegas.positions import POSITIONS
from dicespec.kits.las_vegas.proofs import PROOFS
from dicespec.kits.las_vegas.protocol import PROTOCOL
from dicespec.kits.las_vegas.reasons import REASONS
from dicespec.kits.las_vegas.values import VALUES
from dicespec.kits.las_vegas.variants import (
    action_cards,
    bonus_cards,
    components,
    kickers,
    large_dice,
    phantom,
    rainbow_bills,
    rivals,
    slot_machine,
)
from dicespec.las_vegas.setup import NAMED_DECKS

variant.join(
    rivals.SOLITAIRE,
    rivals.SOLO,
    components.EXTRA_DICE,
    components.SCALED_MINIMUM,
    components.BIG_BILLS,
    large_dice.VARIANT,
    slot_machine.VARIANT,
    kickers.VARIANT,
    rainbow_bills.VARIANT,
    bonus_cards.VARIANT,
    action_cards.VARIANT,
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
    **{name: switch for each in variant.variants() for name, switch in each.switches.items()},
}

KIT = Kit(
    game=las_vegas,
    cases=Path(__file__).parent / "cases",
    switches=_SWITCHES,
    notation=NOTATION,
    reasons=REASONS,
    oracle=ORACLE,
    claims=CLAIMS.stated,
    positions=POSITIONS,
    picture=PICTURE,
    observations=OBSERVATIONS,
    proofs=PROOFS,
    protocol=PROTOCOL,
    logs=LOGS,
    values=VALUES,
)
