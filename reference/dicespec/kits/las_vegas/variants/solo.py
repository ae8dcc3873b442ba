"""What the tools know of ``solo``, beyond what ``rivals`` says."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random

from attrs import evolve

from dicespec.core.game import Action
from dicespec.engine.proofs import SETUPS
from dicespec.formats.reasons import Change
from dicespec.kits.las_vegas import reasons, setups
from dicespec.kits.las_vegas.oracle import Awaited, Box
from dicespec.kits.las_vegas.variant import Variant
from dicespec.kits.las_vegas.variants import rivals
from dicespec.las_vegas import PLAIN, Setup, State
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.events import RoundBegan
from dicespec.las_vegas.solo import DrawingRival, DrawRival, RivalRolling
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
        boxed = super().box(setup).citing(PLAIN, "vegas.solo.own-dice", "vegas.setup.dice")
        return evolve(boxed, hand=(PLAIN,) * own)

    def awaited(self, state: State) -> Awaited:
        usual = super().awaited(state)
        if isinstance(state.phase, Rolling):
            return usual._replace(dice=tuple(sorted(set(usual.dice))))
        return usual


class Model(rivals.Model):
    own = SOLO

    def openers(self) -> int:
        return self.setup.openers

    def act(self, action: Action) -> None:
        if isinstance(action, DrawRival):
            self.cite("vegas.solo.drawn", "vegas.turn.first")
        if isinstance(self.phase, RivalRolling):
            self.cite("vegas.solo.openers", "vegas.turn.first")
        super().act(action)

    def close_round(self) -> None:
        self.cite("vegas.solo.length", "vegas.end.four-rounds")
        super().close_round()

    def end_game(self) -> None:
        """The player's money must be more than half of all that was won."""
        self.tell("vegas.solo.winner", "vegas.end.most-money")
        wins = 2 * self.money(0) > sum(map(sum, self.won))
        self.phase = Over((0,) if wins else (1, 2, 3, 4))


class Setups(setups.Setups):
    def draw(self, switch: str, rng: Random) -> object:
        return rng.randint(1, 7) if switch == "own-dice" else super().draw(switch, rng)

    def samples(self, switch: str) -> Sequence[object]:
        return {"openers": [2], "own-dice": [3]}.get(switch) or super().samples(switch)


class Picture(rivals.Picture):
    def status(self, state: State, who: Mapping[Colour, str]) -> str:
        lost = state.is_over and not state.winners
        return "The rivals together win." if lost else super().status(state, who)


class Reasons(reasons.Reasons):
    def decided(self, change: Change) -> dict[str, object]:
        first_round = change.before.round == 1
        return super().decided(change) | {
            "vegas.solo.drawn": isinstance(change.action, DrawRival) and not first_round,
            "vegas.solo.length": change.told(RoundBegan) and first_round,
        }


Layout = rivals.Layout


VARIANT = Variant(
    name="solo",
    proofs=partial(
        rivals.proofs, "solo", ["vegas.solo.opening", "vegas.solo.drawn", "vegas.solo.openers"]
    ),
    borrowed=rivals.borrowed,
    also_proved={SETUPS: ["vegas.solo.players", "vegas.solo.combinations", "vegas.solo.own-dice"]},
    shown_in=rivals.shown_in(SOLO.section),
)
