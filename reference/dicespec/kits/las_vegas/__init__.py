"""What the tools know of Las Vegas: the base game here, and each variant under ``variants``."""

from pathlib import Path

from dicespec import las_vegas
from dicespec.engine.kit import Kit
from dicespec.kits.las_vegas.logs import LOGS
from dicespec.kits.las_vegas.proofs import PROOFS
from dicespec.kits.las_vegas.protocol import PROTOCOL
from dicespec.kits.las_vegas.values import BOTS, VALUES
from dicespec.kits.las_vegas.variant import join
from dicespec.kits.las_vegas.variants import (
    action_cards,
    big_bills,
    bonus_cards,
    extra_dice,
    kickers,
    large_dice,
    phantom,
    rainbow_bills,
    scaled_minimum,
    slot_machine,
    solitaire,
    solo,
)

join(
    solitaire.VARIANT,
    solo.VARIANT,
    extra_dice.VARIANT,
    scaled_minimum.VARIANT,
    big_bills.VARIANT,
    large_dice.VARIANT,
    slot_machine.VARIANT,
    kickers.VARIANT,
    rainbow_bills.VARIANT,
    bonus_cards.VARIANT,
    action_cards.VARIANT,
    phantom.VARIANT,
)

KIT = Kit(
    game=las_vegas,
    cases=Path(__file__).parent / "cases",
    proofs=PROOFS,
    protocol=PROTOCOL,
    bots=BOTS,
    values=VALUES,
    logs=LOGS,
)
