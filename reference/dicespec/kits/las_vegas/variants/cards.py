"""What the tools know of both kinds of card."""

from attrs import evolve

from dicespec.core.game import replaced
from dicespec.kits.las_vegas.model import Model
from dicespec.las_vegas.state import Extra


def deal(model: Model, section: str, kind: type[Extra], card: object) -> None:
    """Give a card to the next seat from the First Player on, in the record of this ``kind``."""
    model.cite(f"{section}.order")
    model.tell(f"{section}.deal")
    model.cite(f"{section}.cards")
    held = model.extras[kind].cards
    seat = (model.first_player() + len(held) - held.count(None)) % len(held)
    model.extras[kind] = evolve(model.extras[kind], cards=replaced(held, seat, card))
    model.open_round()
