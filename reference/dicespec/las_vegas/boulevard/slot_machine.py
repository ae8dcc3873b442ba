"""``slot-machine``: a seventh casino that takes any number, once."""

from attrs import field, frozen

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Event
from dicespec.core.wording import Named
from dicespec.las_vegas.boulevard.events import SlotPlayed, SlotRanked
from dicespec.las_vegas.dice import WHITE, Action, Bet, Colour, Stakes, a_number
from dicespec.las_vegas.round import Rule, end_turn
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.state import Choosing, State, Update
from dicespec.las_vegas.turn import bet, rolled


class Board(Named):
    """The casino that has a name for a number."""

    SLOT_MACHINE = 7


@frozen
class Slot(Action):
    """Choice: put every die that shows this number on the slot machine."""

    number: int = field(converter=a_number)

    def __str__(self) -> str:
        return f"slot {self.number}"


def extend(ruleset: Ruleset) -> None:
    """Add the slot machine as the last casino (:clause:`boulevard.slot-machine.casino`)."""
    ruleset.casinos += (Board.SLOT_MACHINE,)
    ruleset.add(Rule(Choosing, Slot, play_slot, options=free_numbers, then=end_turn))
    ruleset.rankings[Board.SLOT_MACHINE] = rank_slot
    ruleset.checks += (check_numbers,)


def is_free(state: State, number: int) -> bool:
    """No die there shows the number yet (:clause:`boulevard.slot-machine.free-number`)."""
    return all(die.face != number for _, die in state.casinos[-1].bets)


def free_numbers(state: State) -> tuple[Slot, ...]:
    """Offer each number rolled that the slot machine can take."""
    return tuple(Slot(number) for number in rolled(state).numbers if is_free(state, number))


def play_slot(state: State, action: Slot) -> Update:
    """Bet a number here instead of on its casino (:clause:`boulevard.slot-machine.place`).

    White dice go along, and claim the number too (:clause:`boulevard.slot-machine.white`).
    """
    if action.number in rolled(state).numbers and not is_free(state, action.number):
        reason = f"a die on the slot machine already shows a {action.number}"
        raise RuleViolation("boulevard.slot-machine.free-number", reason)
    return bet(state, action.number, casino=Board.SLOT_MACHINE, placed=SlotPlayed)


def rank_slot(bets: tuple[Bet, ...]) -> tuple[Stakes, tuple[Event, ...]]:
    """Rank by dice, then pips, then highest number (:clause:`boulevard.slot-machine.ranking`).

    A large die's pips count twice (:clause:`boulevard.slot-machine.large-pips`). Colours that
    are level on all three cancel like any others (:clause:`boulevard.slot-machine.level`).
    """
    faces: dict[Colour, list[int]] = {}
    for colour, die in bets:
        faces.setdefault(colour, []).extend([die.face] * die.kind.weight)
    stakes = {colour: (len(shown), sum(shown), max(shown)) for colour, shown in faces.items()}
    return stakes, tuple(SlotRanked(colour, *stake) for colour, stake in stakes.items())


def check_numbers(state: State) -> None:
    """Refuse a slot machine on which two players have the same number."""
    claims = {(colour, die.face) for colour, die in state.casinos[-1].bets if colour != WHITE}
    if len(claims) > len({face for _, face in claims}):
        reason = "two players have one number on the slot machine"
        raise RuleViolation("boulevard.slot-machine.free-number", reason)
