"""What the tools know of Ricochet."""

from pathlib import Path
from random import Random

from dicespec import ricochet
from dicespec.engine.kit import Kit, Switch
from dicespec.engine.text import folded
from dicespec.kits.ricochet.claims import CLAIMS
from dicespec.kits.ricochet.model import ORACLE
from dicespec.kits.ricochet.notation import NOTATION, REASONS
from dicespec.kits.ricochet.positions import POSITIONS
from dicespec.kits.ricochet.proofs import PROOFS
from dicespec.kits.ricochet.protocol import PROTOCOL
from dicespec.kits.ricochet.values import VALUES
from dicespec.kits.ricochet.views import VIEWS


def _any_lane(rng: Random) -> str:
    return f"S{''.join(rng.choices('WWWWBBRPPO', k=rng.choice([11, 13, 15, 20, 29])))}G"


_SWITCHES = {
    "lane": Switch(
        "SWWWBBRWWPPWOWPWG",
        "ricochet.setup.lane",
        samples=("SWBWRPWOBWPWG", "SWWPBWRWBPWWOWRPWBWWG"),
        borderline=(
            *(f"S{'W' * squares}G" for squares in (10, 11, 29, 30)),
            *("SWBRPOWBRPOWG", "WWWWWWWWWWWWG", "SWWWWWWWWWWWW", "SWWWWWSWWWWWWG"),
            *("SWWWWWGWWWWWWG", "SWWWWWXWWWWWWG", "SWWWWWWWWWWWGW"),
        ),
        draw=_any_lane,
        read=lambda value: folded(value, "the lane").upper().replace(" ", ""),
    ),
    "passing": Switch("when-stuck", "ricochet.turn.pass"),
    "lone-seven": Switch("lose-turn", "ricochet.move.lone-seven"),
    "pot-in-purple": Switch("allowed", "ricochet.pot.in-purple"),
    "blue-capture": Switch("any-square", "ricochet.blue.any-square"),
    "match-pot": Switch("stays", "ricochet.match.pot"),
    "next-starter": Switch("next-seat", "ricochet.match.starter"),
    "refill": Switch("each-match", "ricochet.match.refill"),
    "dead-match": Switch("void", "ricochet.match.void"),
    "chips": Switch(
        20,
        "ricochet.setup.chips",
        samples=[7],
        borderline=[5, 100],
        draw=lambda rng: rng.choice([5, 6, 9, 25, 100]),
    ),
    "overshoot": Switch("ricochets", "ricochet.move.always"),
    "last-sweep": Switch("all", "ricochet.end.in-play"),
}

KIT = Kit(
    game=ricochet,
    cases=Path(__file__).parent / "cases",
    switches=_SWITCHES,
    notation=NOTATION,
    reasons=REASONS,
    oracle=ORACLE,
    claims=CLAIMS.stated,
    positions=POSITIONS,
    views=VIEWS,
    proofs=PROOFS,
    protocol=PROTOCOL,
    values=VALUES,
)
