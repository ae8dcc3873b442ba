"""``solo``: the 2018 rulebook's game for one, and the rivals that ``solitaire`` has too."""

from attrs import field, frozen

from dicespec.core.chance import Draw
from dicespec.core.checks import whole
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Events, Phase
from dicespec.core.wording import Named, counted
from dicespec.las_vegas import box
from dicespec.las_vegas.dice import PLAIN, Action, Hand, Kind, Roll, taken_up
from dicespec.las_vegas.events import RivalDrawn, RivalRolled, Rolled, SoloDecided
from dicespec.las_vegas.round import Rule, open_round, opening_due
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.state import DEALING, Choosing, Over, Rolling, State, Update, changed, money
from dicespec.las_vegas.turn import fair, require_dice, scatter


class Rival(Named):
    """The colours that have no player. The player's own is 0."""

    RIVAL_1 = 1
    RIVAL_2 = 2
    RIVAL_3 = 3
    RIVAL_4 = 4
    RIVAL_5 = 5


RIVAL_DICE: dict[int, Kind] = {n: Kind(f"r{n.value}", str(n), colour=n) for n in Rival}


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
    """The bills are dealt, and a rival has yet to open the round."""

    expects = "deal"
    clause = "vegas.solo.opening"
    awaits = "a rival must be drawn to open the round"


@frozen
class RivalRolling(Phase):
    """This rival has been drawn."""

    expects = "roll"
    clause = "vegas.solo.opening"
    awaits = "the rival that was drawn must roll all its dice"

    rival: Rival


def extend(ruleset: Ruleset) -> None:
    """Seat one player (:clause:`vegas.solo.players`) against four rivals.

    The game keeps its length (:clause:`vegas.solo.length`).
    Only ``big-bills`` may join (:clause:`vegas.solo.combinations`). The harder levels have a second
    rival open (:clause:`vegas.solo.openers`), or fewer own dice (:clause:`vegas.solo.own-dice`).
    """
    setup = ruleset.setup
    refuse_company(ruleset, "solo", "vegas.solo.combinations")
    ruleset.seats = 1, 1, "vegas.solo.players"
    if setup.own_dice < box.DICE:
        ruleset.hand = (PLAIN,) * setup.own_dice
    ruleset.add(Rule(Rolling, Roll, roll, odds=fair(one_of_each)))
    ruleset.ending = end_game
    Rivals(4, setup.openers, "vegas.solo.rivals").join(ruleset)


def one_of_each(state: State) -> Hand:
    """Take one die of every colour that has any, the player's too (:clause:`vegas.solo.roll`)."""
    return tuple(dict.fromkeys(state.hands[0]))


def roll(state: State, action: Roll) -> Update:
    """Roll those dice, and no others."""
    require_dice(action, one_of_each(state), "vegas.solo.roll")
    return changed(state, phase=Choosing(action)), (Rolled(0, action.dice),)


def end_game(state: State, events: Events) -> Update:
    """The player needs more money than all the rivals together (:clause:`vegas.solo.winner`)."""
    rivals = tuple(state.setup.ruleset.contenders[1:])
    own, theirs = money(state, 0), sum(money(state, rival) for rival in rivals)
    result = SoloDecided((0,), own, theirs) if own > theirs else SoloDecided(rivals, theirs, own)
    return changed(state, phase=Over(result.colours)), (*events, result)


@frozen
class Rivals:
    """How many rivals play and how many open a round, with one game's own phases and events."""

    count: int
    openers: int
    #: The clause that gives the rivals their dice.
    clause: str
    drawing: type[DrawingRival] = DrawingRival
    rolling: type[RivalRolling] = RivalRolling
    drawn: type[RivalDrawn] = RivalDrawn
    rolled: type[RivalRolled] = RivalRolled

    def join(self, ruleset: Ruleset) -> None:
        """The rivals rank, cancel and keep bills as players do (:clause:`vegas.solo.rivals`)."""
        ruleset.contenders = (0, *list(Rival)[: self.count])
        ruleset.add(Rule(self.drawing, DrawRival, self.draw, odds=next_rival))
        ruleset.add(Rule(self.rolling, Roll, self.roll, odds=fair(rival_hand), then=open_round))
        ruleset.openings += (self.opening,)
        ruleset.after_placing += (lambda state, events: (with_rival_dice(state), events),)
        ruleset.checks += (self.check,)

    def opening(self, state: State) -> Phase | None:
        """Each opener places all its dice before the first turn (:clause:`vegas.solo.opening`)."""
        if self.count - len(yet_to_finish(state)) >= self.openers:
            return None
        return state.phase if isinstance(state.phase, RivalRolling) else self.drawing()

    def draw(self, state: State, action: DrawRival) -> Update:
        """The drawn rival is about to roll."""
        require_undrawn(state, action.rival)
        return changed(state, phase=self.rolling(action.rival)), (self.drawn(action.rival),)

    def roll(self, state: State, action: Roll) -> Update:
        """Each of the rival's dice goes on the casino that it shows."""
        assert isinstance(state.phase, RivalRolling)
        require_dice(action, rival_hand(state), state.phase.clause)
        event, state = self.rolled(state.phase.rival, action.dice), scatter(state, action.dice)
        state = changed(state, phase=self.drawing())
        return (state if self.opening(state) else with_rival_dice(state)), (event,)

    def check(self, state: State) -> None:
        """Refuse a rival with too many dice, or with any placed before its time."""
        dice, due = state.setup.dice, opening_due(state) if any(state.hands) else None
        if isinstance(state.phase, RivalRolling):
            if not self.opening(state):
                raise RuleViolation(state.phase.clause, "a rival has already opened the round")
            require_undrawn(state, state.phase.rival)
        for rival, left in dice_left(state).items():
            if left < 0:
                raise RuleViolation(self.clause, f"{rival} has only {counted(dice, 'die', 'dice')}")
            if due and left < dice and (left or due == DEALING):
                raise RuleViolation(due.clause, f"play cannot have begun: {due.awaits}")


def refuse_company(ruleset: Ruleset, name: str, clause: str) -> None:
    """Only ``big-bills`` may join a game for one."""
    welcome = {name, "big-bills", *ruleset.setup.house_rules}
    if others := [each for each in ruleset.setup.variants if each not in welcome]:
        raise RuleViolation(clause, f"{name} combines only with big-bills, not with {others[0]}")


def dice_left(state: State) -> dict[Rival, int]:
    """Count the dice that each rival has yet to place."""
    placed = [bet.colour for casino in state.casinos for bet in casino.bets]
    rivals = map(Rival, state.setup.ruleset.contenders[1:])
    return {rival: state.setup.dice - placed.count(rival) for rival in rivals}


def yet_to_finish(state: State) -> list[Rival]:
    """List the rivals that have a die left."""
    return [rival for rival, left in dice_left(state).items() if left]


def next_rival(state: State) -> Draw[Rival, DrawRival]:
    """Any rival that has not opened is as likely as another (:clause:`vegas.solo.drawn`)."""
    return Draw(yet_to_finish(state), DrawRival)


def require_undrawn(state: State, rival: Rival) -> None:
    """Refuse a rival that is not in this game, or has opened the round already."""
    if rival not in yet_to_finish(state):
        raise RuleViolation(state.phase.clause, f"{rival} is not among those that can be drawn")


def rival_hand(state: State) -> Hand:
    """Return all the dice of the rival that was drawn."""
    assert isinstance(state.phase, RivalRolling)
    return (RIVAL_DICE[state.phase.rival],) * state.setup.dice


def with_rival_dice(state: State) -> State:
    """The hand holds the player's unplaced dice, and one die of each rival that has any.

    The base rules place every die that shows the number (:clause:`vegas.solo.place`), and play on
    until this hand is empty (:clause:`vegas.solo.play-on`).
    """
    own = state.setup.ruleset.hand[sum(casino.count(0) for casino in state.casinos) :]
    rivals = (RIVAL_DICE[rival] for rival in yet_to_finish(state))
    return changed(state, hands=(taken_up(own, *rivals),))
