"""``solitaire``: one player against five rival colours."""

from attrs import evolve, field, frozen

from dicespec.core.chance import Distribution, Draw
from dicespec.core.checks import whole
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Phase
from dicespec.core.wording import Named
from dicespec.las_vegas.actions import Action, Roll
from dicespec.las_vegas.boulevard.events import RivalDrawn, RivalRolled
from dicespec.las_vegas.box import DICE
from dicespec.las_vegas.chance import throw
from dicespec.las_vegas.dice import Hand, Kind, taken_up
from dicespec.las_vegas.round import open_round
from dicespec.las_vegas.ruleset import Rule, Ruleset, Seats
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.speed import changed
from dicespec.las_vegas.state import Events, State, Update
from dicespec.las_vegas.turn import require_dice, scatter


class Rival(Named):
    """The colours that have no player. The player's own is 0."""

    RIVAL_1 = 1
    RIVAL_2 = 2
    RIVAL_3 = 3
    RIVAL_4 = 4
    RIVAL_5 = 5


RIVAL_DICE: dict[int, Kind] = {
    rival: Kind(f"r{rival.value}", str(rival), colour=rival) for rival in Rival
}


def _a_rival(value: int) -> Rival:
    return Rival(whole(value, "a rival", 1, len(Rival)))


@frozen
class DrawRival(Action):
    """Chance: the rival, from 1 to 5, that opens the round."""

    rival: Rival = field(converter=_a_rival)

    def __str__(self) -> str:
        return str(self.rival)


@frozen
class DrawingRival(Phase):
    """The bills are dealt, and no rival has opened the round."""

    expects = "deal"
    clause = "boulevard.solitaire.opening"
    awaits = "a rival must be drawn to open the round"


@frozen
class RivalRolling(Phase):
    """This rival has been drawn."""

    expects = "roll"
    clause = "boulevard.solitaire.opening"
    awaits = "the rival that was drawn must roll all its dice"

    rival: Rival


def extend(ruleset: Ruleset, setup: Setup) -> Ruleset:
    """Seat one player (:clause:`boulevard.solitaire.players`).

    Only ``big-bills`` may join (:clause:`boulevard.solitaire.combinations`). The rivals win
    bills as players do (:clause:`boulevard.solitaire.rivals`), and rank with the player at the
    end (:clause:`boulevard.solitaire.winner`).
    """
    if others := [name for name in setup.variants if name not in {"solitaire", "big-bills"}]:
        raise RuleViolation(
            "boulevard.solitaire.combinations",
            f"solitaire combines only with big-bills, not with {others[0]}",
        )
    return evolve(
        ruleset,
        seats=Seats(1, 1, "boulevard.solitaire.players"),
        contenders=(0, *Rival),
        table=(
            *ruleset.table,
            Rule(DrawingRival, DrawRival, draw_rival, odds=next_rival),
            Rule(RivalRolling, Roll, roll_for_rival, odds=next_rival_roll, then=open_round),
        ),
        openings=(*ruleset.openings, opening),
        after_placing=(*ruleset.after_placing, after_placing),
        checks=(*ruleset.checks, check_rivals),
    )


def dice_left(state: State) -> dict[Rival, int]:
    """Count the dice that each rival has yet to place."""
    placed = [bet.colour for casino in state.casinos for bet in casino.bets]
    return {rival: DICE - placed.count(rival) for rival in Rival}


def opening(state: State) -> Phase | None:
    """A drawn rival places all its dice first (:clause:`boulevard.solitaire.opening`)."""
    if not all(dice_left(state).values()):
        return None
    return state.phase if isinstance(state.phase, RivalRolling) else DrawingRival()


def next_rival(_state: State) -> Draw[Rival, DrawRival]:
    """Any rival is as likely as another."""
    return Draw(tuple(Rival), DrawRival)


def draw_rival(state: State, action: DrawRival) -> Update:
    """The drawn rival is about to roll."""
    return changed(state, phase=RivalRolling(action.rival)), (RivalDrawn(action.rival),)


def rival_hand(state: State) -> Hand:
    """Return all the dice of the rival that was drawn."""
    assert isinstance(state.phase, RivalRolling)
    return (RIVAL_DICE[state.phase.rival],) * DICE


def next_rival_roll(state: State) -> Distribution[Roll]:
    """The rival's dice are fair."""
    return throw(rival_hand(state))


def roll_for_rival(state: State, action: Roll) -> Update:
    """Each of the rival's dice goes on the casino that it shows."""
    assert isinstance(state.phase, RivalRolling)
    require_dice(action, rival_hand(state), "boulevard.solitaire.opening")
    event = RivalRolled(state.phase.rival, action.dice)
    return with_rival_dice(scatter(state, action.dice)), (event,)


def with_rival_dice(state: State) -> State:
    """The hand holds one die of each rival that has any (:clause:`boulevard.solitaire.roll`).

    From there the base rules place every die that shows the number
    (:clause:`boulevard.solitaire.place`), and play on until this hand is empty
    (:clause:`boulevard.solitaire.play-on`).
    """
    own = tuple(kind for kind in state.hands[0] if kind.colour is None)
    rivals = (RIVAL_DICE[rival] for rival, left in dice_left(state).items() if left)
    return changed(state, hands=(taken_up(own, *rivals),))


def after_placing(state: State, events: Events) -> Update:
    """Take up the rivals' next dice."""
    return with_rival_dice(state), events


def check_rivals(state: State) -> None:
    """Refuse a rival with too many dice, and a second one that opens the round."""
    if isinstance(state.phase, RivalRolling) and not opening(state):
        raise RuleViolation("boulevard.solitaire.opening", "a rival has already opened the round")
    for rival, left in dice_left(state).items():
        if left < 0:
            raise RuleViolation("boulevard.solitaire.rivals", f"{rival} has only {DICE} dice")
