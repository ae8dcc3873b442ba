"""A kit: all that the tools know of one game, as a record of data and functions."""

from pathlib import Path

from attrs import frozen

from dicespec.core.game import Game
from dicespec.engine.logs import Logs
from dicespec.engine.proofs import Proofs
from dicespec.engine.protocol import GameProtocol
from dicespec.engine.values import Bots, Values


@frozen(kw_only=True)
class Kit:
    """One game. Each function reads the variants in play from the set-up that it is given."""

    game: Game
    #: The folder of the directed cases.
    cases: Path
    protocol: GameProtocol
    bots: Bots
    values: Values
    logs: Logs
    proofs: Proofs
