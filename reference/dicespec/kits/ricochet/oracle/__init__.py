"""Which Ricochet set-ups and actions are legal, stated a second time."""

from collections.abc import Sequence
from fractions import Fraction

from dicespec.core.game import Action, Phase
from dicespec.engine.parts import oracle
from dicespec.engine.parts.oracle import Fault, Judgement
from dicespec.formats import Record
from dicespec.kits.ricochet.oracle.legality import judge_play
from dicespec.kits.ricochet.oracle.moves import legal_plays
from dicespec.ricochet import Roll, State
from dicespec.ricochet.state import Choosing, Over, Rolling, RollingOff

_AWAITED_BY: dict[type[Phase], str] = {
    RollingOff: "ricochet.setup.roll-off",
    Rolling: "ricochet.turn.roll",
    Choosing: "ricochet.turn.roll",
    Over: "ricochet.end.five-greens",
}


class Oracle(oracle.Oracle):
    def defaults(self) -> dict[str, tuple[object, str]]:
        return {
            "lane": ("SWWWBBRWWPPWOWPWG", "ricochet.setup.lane"),
            "passing": ("when-stuck", "ricochet.turn.pass"),
            "lone-seven": ("lose-turn", "ricochet.move.lone-seven"),
            "pot-in-purple": ("allowed", "ricochet.pot.in-purple"),
            "blue-capture": ("any-square", "ricochet.blue.any-square"),
            "match-pot": ("stays", "ricochet.match.pot"),
            "next-starter": ("next-seat", "ricochet.match.starter"),
            "refill": ("each-match", "ricochet.match.refill"),
            "dead-match": ("void", "ricochet.match.void"),
            "chips": (20, "ricochet.setup.chips"),
            "overshoot": ("ricochets", "ricochet.move.always"),
        }

    def judge_setup(self, record: Record) -> Judgement:
        faults: list[Fault] = []
        if record.players not in {2, 3, 4}:
            faults.append(("ricochet.setup.players",))
        if record.first is not None and record.first not in range(record.players):
            faults.append(("ricochet.setup.first",))
        if (lane := record.rulings.get("lane")) is not None:
            ends, between = lane[:1] + lane[-1:], lane[1:-1]
            if ends != "SG" or len(between) not in range(11, 30) or set(between) - set("WBRPO"):
                faults.append(("ricochet.setup.lane-shape",))
        return Judgement(faults, [lane and "ricochet.setup.lane-shape", "ricochet.setup.players"])

    def judge(self, state: State, action: Action) -> Judgement:
        if isinstance(state.phase, Choosing) and not isinstance(action, Roll):
            return judge_play(state, state.phase.roll, action)
        clause = _AWAITED_BY[type(state.phase)]
        faults = [] if self.odds(state, action) else [(clause,)]
        return Judgement(faults, ["ricochet.turn.roll", clause])

    def choices(self, state: State) -> Sequence[Action]:
        if not isinstance(state.phase, Choosing):
            return []
        return sorted(legal_plays(state, state.phase.roll), key=str)

    def odds(self, state: State, action: Action) -> Fraction:
        if isinstance(action, Roll) and isinstance(state.phase, Rolling | RollingOff):
            return Fraction(len({action.low, action.high}), 36)
        return Fraction(0)
