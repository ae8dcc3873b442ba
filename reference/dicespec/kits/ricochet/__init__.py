"""What the tools know of Ricochet."""

from pathlib import Path

from dicespec import ricochet
from dicespec.engine.kit import Kit
from dicespec.engine.logs import Logs
from dicespec.kits.ricochet.proofs import PROOFS
from dicespec.kits.ricochet.protocol import PROTOCOL
from dicespec.kits.ricochet.values import BOTS, VALUES

_LOGS = Logs(
    starts=("ricochet.setup.roll-off", "ricochet.setup.first"),
    ends=("ricochet.end.five-greens",),
    faces=lambda action: (action.low, action.high) if isinstance(action, ricochet.Roll) else (),
)

KIT = Kit(
    game=ricochet,
    cases=Path(__file__).parent / "cases",
    proofs=PROOFS,
    protocol=PROTOCOL,
    bots=BOTS,
    values=VALUES,
    logs=_LOGS,
)
