"""``solo``: the game for one in the 2018 rulebook, against four rival colours together."""

from attrs import evolve

from dicespec.core.chance import Distribution
from dicespec.las_vegas import box
from dicespec.las_vegas.actions import Roll
from dicespec.las_vegas.chance import throw
from dicespec.las_vegas.dice import PLAIN, Hand
from dicespec.las_vegas.events import Rolled, SoloDecided
from dicespec.las_vegas.rivals import Rivals, refuse_company
from dicespec.las_vegas.ruleset import Rule, Ruleset, Seats
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.speed import changed
from dicespec.las_vegas.state import Choosing, Events, Over, Rolling, State, Update, money
from dicespec.las_vegas.turn import require_dice

RIVALS = 4


def extend(ruleset: Ruleset, setup: Setup) -> Ruleset:
    """Seat one player (:clause:`vegas.solo.players`).

    The game keeps its length (:clause:`vegas.solo.length`).
    Only ``big-bills`` may join (:clause:`vegas.solo.combinations`). The harder levels have a second
    rival open (:clause:`vegas.solo.openers`), or fewer own dice (:clause:`vegas.solo.own-dice`).
    """
    refuse_company(setup, "solo", "vegas.solo.combinations")
    ruleset = evolve(
        ruleset,
        seats=Seats(1, 1, "vegas.solo.players"),
        hand=(PLAIN,) * setup.own_dice if setup.own_dice < box.DICE else ruleset.hand,
        table=(*ruleset.table, Rule(Rolling, Roll, roll, odds=next_roll)),
        ending=end_game,
    )
    return Rivals(RIVALS, setup.openers, "vegas.solo.rivals").join(ruleset)


def one_of_each(state: State) -> Hand:
    """Take one die of every colour that has any, the player's too (:clause:`vegas.solo.roll`)."""
    return tuple(dict.fromkeys(state.hands[0]))


def next_roll(state: State) -> Distribution[Roll]:
    """Those dice are fair."""
    return throw(one_of_each(state))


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
