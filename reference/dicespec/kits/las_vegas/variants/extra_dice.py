"""What the tools know of ``extra-dice``."""

from collections.abc import Iterator

from dicespec.engine.parts.setups import Theme
from dicespec.engine.proofs import SETUPS, Check, Work, claim
from dicespec.formats import Record
from dicespec.kits.las_vegas import oracle, setups
from dicespec.kits.las_vegas.proofs.payouts import PAYOUTS, of_counts
from dicespec.kits.las_vegas.variant import Variant


class Oracle(oracle.Oracle):
    def seats(self, players: int) -> tuple[range, str]:
        usual, clause = super().seats(players)
        return range(2, 9), clause if players in usual else "boulevard.extra-dice.players"

    def white_dice(self, players: int) -> tuple[int, tuple[str, ...]]:
        if players < 5:
            return super().white_dice(players)
        clause = (
            "boulevard.extra-dice.phantom-limit" if players > 5 else "boulevard.extra-dice.white"
        )
        return 10, (clause,)


class Setups(setups.Setups):
    def reaches(self, record: Record) -> dict[str, bool]:
        return super().reaches(record) | {
            "boulevard.extra-dice.players": record.players > 5,
            "boulevard.extra-dice.phantom-limit": record.players > 5,
            "boulevard.extra-dice.white": record.players == 5 and "phantom" in record.variants,
        }

    def themes(self) -> list[Theme]:
        return [*super().themes(), Theme(("extra-dice", "phantom"), players=5)]


CROWDED = claim("every_crowded_payout_is_by_rank", PAYOUTS.sentence)


def _proofs(work: Work) -> Iterator[Check]:
    if not work.named:
        every = work.setups(("extra-dice", "phantom"), ("extra-dice",))
        yield of_counts(CROWDED, [setup for setup in every if setup.players > 4])


VARIANT = Variant(
    name="extra-dice",
    proofs=_proofs,
    also_proved={
        SETUPS: [
            "boulevard.extra-dice.players",
            "boulevard.extra-dice.white",
            "boulevard.extra-dice.phantom-limit",
        ]
    },
)
