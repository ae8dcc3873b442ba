"""What the tools know of ``solo``, beyond what ``rivals`` says."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from attrs import evolve

from dicespec.core.game import Action
from dicespec.engine.parts.proofs import SETUPS, Check, Work
from dicespec.formats import Record
from dicespec.formats.reasons import Change
from dicespec.kits.las_vegas import properties, reasons, setups
from dicespec.kits.las_vegas.oracle import Box, box
from dicespec.kits.las_vegas.variants import rivals
from dicespec.las_vegas import PLAIN, Setup, State
from dicespec.las_vegas.dice import Colour, Hand
from dicespec.las_vegas.events import RoundBegan
from dicespec.las_vegas.rivals import DrawingRival, DrawRival, RivalRolling
from dicespec.las_vegas.state import Over, Rolling

SOLO = rivals.Game("vegas.solo", 4, DrawingRival, RivalRolling)


class Notation(rivals.Notation):
    own = SOLO


class Oracle(rivals.Oracle):
    own = SOLO

    def defaults(self) -> dict[str, tuple[object, str]]:
        levels = {"openers": (1, "vegas.solo.openers"), "own-dice": (8, "vegas.solo.own-dice")}
        return {**super().defaults(), **levels}

    def box(self, setup: Setup) -> Box:
        own = setup.dice if setup.own_dice == 8 else setup.own_dice
        return evolve(super().box(setup), hand=(PLAIN,) * own)

    def dice_due(self, state: State) -> Hand:
        dice = super().dice_due(state)
        return tuple(sorted(set(dice))) if isinstance(state.phase, Rolling) else dice


class Model(rivals.Model):
    own = SOLO

    def openers(self) -> int:
        return self.setup.openers

    def act(self, action: Action) -> None:
        self.cite("vegas.solo.drawn", "vegas.turn.first", when=isinstance(action, DrawRival))
        self.cite(
            "vegas.solo.openers", "vegas.turn.first", when=isinstance(self.phase, RivalRolling)
        )
        super().act(action)

    def close_round(self) -> None:
        self.cite("vegas.solo.length", "vegas.end.four-rounds")
        super().close_round()

    def end_game(self) -> None:
        """The player's money must be more than half of all that was won."""
        self.tell("vegas.solo.winner", "vegas.end.most-money")
        wins = 2 * self.money(0) > sum(map(sum, self.won))
        self.phase = Over((0,) if wins else (1, 2, 3, 4))


class Properties(rivals.Properties):
    own = SOLO

    def check_opening(self, record: Record, state: State) -> list[str]:
        boxed, clause = box(state.setup).hand, "vegas.solo.own-dice"
        properties.check_count("the player's dice", state.hands[0], boxed, PLAIN, clause)
        return [clause, *super().check_opening(record, state)]


class Setups(setups.Setups):
    def draw(self, switch: str, rng: Random) -> object:
        return rng.randint(1, 7) if switch == "own-dice" else super().draw(switch, rng)

    def samples(self, switch: str) -> Sequence[object]:
        return {"openers": [2], "own-dice": [3]}.get(switch) or super().samples(switch)

    def needs(self, switch: str) -> tuple[str, ...]:
        return ("solo",) if switch in {"openers", "own-dice"} else super().needs(switch)


class Picture(rivals.Picture):
    def status(self, state: State, who: Mapping[Colour, str]) -> str:
        lost = state.is_over and not state.winners
        return "The rivals together win." if lost else super().status(state, who)


class GameProtocol(rivals.GameProtocol):
    own = SOLO


class Reasons(reasons.Reasons):
    def decided(self, change: Change) -> dict[str, object]:
        first_round = change.before.round == 1
        return super().decided(change) | {
            "vegas.solo.drawn": isinstance(change.action, DrawRival) and not first_round,
            "vegas.solo.length": change.told(RoundBegan) and first_round,
        }


class Proofs(rivals.Proofs):
    def also_claimed(self) -> list[tuple[str, str]]:
        return [
            *super().also_claimed(),
            (SETUPS.name, "vegas.solo.players"),
            (SETUPS.name, "vegas.solo.combinations"),
            (SETUPS.name, "vegas.solo.own-dice"),
        ]

    def checks(self, work: Work) -> Iterator[Check]:
        yield from super().checks(work)
        yield rivals.opening_check(
            "solo", work, "vegas.solo.opening", "vegas.solo.drawn", "vegas.solo.openers"
        )


Layout, Positions = rivals.Layout, rivals.Positions
