"""The phantom variant: white dice that every player places and nobody owns."""

from attrs import frozen

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Phase
from dicespec.las_vegas.dice import WHITE, WHITE_DIE, Hand, Roll
from dicespec.las_vegas.events import SparesRolled
from dicespec.las_vegas.round import Rule, open_round
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.state import State, Update
from dicespec.las_vegas.turn import fair, require_dice, scatter


@frozen
class RollingSpares(Phase):
    """The white dice that could not be shared out are about to be rolled."""

    expects = "roll"
    clause = "vegas.phantom.spare"
    awaits = "the First Player must roll the spare white dice"


def extend(ruleset: Ruleset) -> None:
    """Share the white dice evenly (:clause:`vegas.phantom.share`).

    Each player needs at least two (:clause:`vegas.phantom.players`).
    """
    setup = ruleset.setup
    most = ruleset.white_dice // 2
    if not 2 <= setup.players <= most:
        reason = f"phantom is for 2 to {most} players, not {setup.players}"
        raise RuleViolation("vegas.phantom.players", reason)
    ruleset.hand += (WHITE_DIE,) * (ruleset.white_dice // setup.players)
    ruleset.add(Rule(RollingSpares, Roll, roll_spares, odds=fair(spares), then=open_round))
    ruleset.openings += (opening,)
    ruleset.checks += (check_white,)


def spares(state: State) -> Hand:
    """Return the white dice that the share leaves over, unless they stay in the box."""
    if state.setup.spare_white == "left-out":
        return ()
    return (WHITE_DIE,) * (state.setup.ruleset.white_dice % state.setup.players)


def white_beyond_the_share(state: State) -> int:
    """Count the white dice in play, less those that were shared out."""
    in_hand = sum(hand.count(WHITE_DIE) for hand in state.hands)
    placed = sum(bet.colour == WHITE for casino in state.casinos for bet in casino.bets)
    return in_hand + placed - state.setup.ruleset.hand.count(WHITE_DIE) * state.setup.players


def opening(state: State) -> Phase | None:
    """The spare dice join in before the first turn."""
    return RollingSpares() if white_beyond_the_share(state) < len(spares(state)) else None


def roll_spares(state: State, action: Roll) -> Update:
    """Each spare die goes on the casino that it shows (:clause:`vegas.phantom.spare`)."""
    require_dice(action, spares(state), "vegas.phantom.spare")
    return scatter(state, action.dice), (SparesRolled(state.turn, action.dice),)


def check_white(state: State) -> None:
    """Refuse a table that has gained or lost a white die."""
    if white_beyond_the_share(state) not in {0, len(spares(state))}:
        reason = "the white dice in hands and on casinos do not add up"
        raise RuleViolation("vegas.phantom.share", reason)
    share = state.setup.ruleset.hand.count(WHITE_DIE)
    most = max(hand.count(WHITE_DIE) for hand in state.hands)
    if most > share and "kickers" not in state.setup.variants:  # A kicked white die changes hands.
        raise RuleViolation("vegas.phantom.share", f"no player holds more than {share} white dice")
