"""The fields in which a clause shows. A reply that has none of them does not check it."""

from collections.abc import Mapping
from functools import cache

from dicespec.conformance.comparison import Comparison

_WINNINGS = "won money"
_DICE = "hands casinos.dice"
_BILLS = "casinos.bills"

#: The longest entry that begins a clause's id applies.
_SHOWS_IN: Mapping[str, str] = {
    "vegas": _DICE,
    "vegas.setup.deck": _BILLS,
    "vegas.setup.bills": _BILLS,
    "vegas.setup.first-player": "turn",
    "vegas.deal": _BILLS,
    "vegas.turn.first": "turn",
    "vegas.turn.order": "turn",
    "vegas.turn.skip": "turn",
    "vegas.payout": _WINNINGS,
    "vegas.round.first-player": "turn",
    "vegas.round.new-deal": f"expects {_BILLS}",
    "vegas.end": "winners",
    "vegas.phantom": "white casinos.white",
    "vegas.phantom.rank": _WINNINGS,
    "vegas.phantom.returned": _WINNINGS,
    "boulevard": _DICE,
    "boulevard.scaled-minimum": _BILLS,
    "boulevard.big-bills": _BILLS,
    "boulevard.slot-machine.ranking": _WINNINGS,
    "boulevard.slot-machine.large-pips": _WINNINGS,
    "boulevard.slot-machine.level": _WINNINGS,
    "boulevard.rainbow-bills": f"{_BILLS} {_WINNINGS}",
    "boulevard.bonus-cards": "money bonus",
    "boulevard.solitaire.winner": "winners",
    "ricochet": "chips",
    "ricochet.setup.roll-off": "turn",
    "ricochet.setup.first": "turn",
    "ricochet.turn": "turn",
    "ricochet.pot": "pot reserve",
    "ricochet.red": "pot",
    "ricochet.blue.reserve": "reserve",
    "ricochet.orange.lost": "reserve",
    "ricochet.match.spoils": "reserve",
    "ricochet.match.pot": "pot reserve",
    "ricochet.match.starter": "turn",
    "ricochet.end": "winners",
    "ricochet.end.five-greens": "expects finisher",
    "ricochet.end.spoils": "holdings reserve",
    "ricochet.end.in-play": "holdings reserve",
}


@cache
def _fields(clause: str) -> frozenset[str]:
    return frozenset(_SHOWS_IN[max(filter(clause.startswith, _SHOWS_IN), key=len)].split())


def is_visible(clause: str, comparison: Comparison) -> bool:
    """Whether a comparison would have noticed a breach of a clause that was at work."""
    if not comparison.left_out:
        return True
    compared = comparison.compared
    return any(name in compared or name.partition(".")[0] in compared for name in _fields(clause))
