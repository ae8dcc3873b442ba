"""Write a mismatch down as a record, whose ``[expect]`` holds what the rules demand."""

from collections import Counter
from typing import Any

from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance.comparison import HOLDINGS
from dicespec.conformance.mismatch import Mismatch, Scoring
from dicespec.conformance.script import steps_of
from dicespec.conformance.server import shown
from dicespec.core.errors import InputError, RuleViolation
from dicespec.formats import Record, replay

_DICE_EACH = 8


def record_of(mismatch: Mismatch) -> Record | None:
    """Return a record that ``dicespec replay`` accepts, unless no game could hold the casino."""
    if isinstance(mismatch.subject, Scoring):
        return _round_with(mismatch.subject)
    assert mismatch.record
    *steps, last = steps_of(mismatch.record)
    legal = [step for step in steps if not step.refusal]
    record = evolve(mismatch.record, actions=tuple(str(s.action) for s in [*legal, last][1:]))
    if last.refusal:
        return evolve(record, expect={"refused": last.refusal.clause})
    assert last.after
    reply = shown(last.after)
    table = {**reply["view"], "legal": reply["legal"]}
    names = {name.partition(".")[0] for name in mismatch.fields}
    names |= {"chips", "reserve"} if HOLDINGS in names else set()
    expect = {name: "none" if value is None else value for name, value in table.items()}
    return evolve(record, expect={name: expect[name] for name in expect if name in names})


def _round_with(scoring: Scoring) -> Record | None:
    """Set the casino in a round that has one die left. Every other die lies on a second casino."""
    bills, dice, white = scoring
    rest = [_DICE_EACH - count for count in dice]
    spare = Counter(las_vegas.Setup(2).ruleset.deck) - Counter(bills)
    piles = [list(bills), *([bill] for bill in list(spare.elements())[:5])]
    casinos: list[dict[str, Any]] = [{"bills": pile} for pile in piles]
    casinos[0] |= {"dice": list(dice), "white": white}
    casinos[1] |= {"dice": rest, "white": _DICE_EACH - white if white else 0}
    turn, last = (rest.index(max(rest)), 2) if any(rest) else (0, 1)
    casinos[last - 1]["dice"][turn] -= 1
    record = Record(
        game=las_vegas.NAME,
        players=len(dice),
        variants=("phantom",) * bool(white) + ("extra-dice",) * (len(dice) > 5),
        position={"round": 1, "turn": turn, "casinos": casinos},
        actions=(f"roll {last}", f"place {last}"),
    )
    try:
        end = replay(record).state
    except (InputError, RuleViolation):
        return None
    assert end
    return evolve(record, expect={"won": shown(end)["view"]["won"]})
