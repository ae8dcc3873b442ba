"""``kickers``: purple dice that knock other dice off a casino."""

from collections import Counter

from attrs import Factory, field, frozen

from dicespec.core.chance import FACES
from dicespec.core.checks import whole
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Events, Phase, replaced, without
from dicespec.las_vegas import dice
from dicespec.las_vegas.boulevard.events import Kicked, KickersSpent
from dicespec.las_vegas.dice import PLAIN, WHITE, WHITE_DIE, Bet, Colour, Die, Kind, taken_up
from dicespec.las_vegas.events import Placed
from dicespec.las_vegas.round import Rule
from dicespec.las_vegas.setup import Ruleset
from dicespec.las_vegas.state import State, Update, changed
from dicespec.las_vegas.turn import next_turn, without_bets

KICKER = Kind("k", "kicker")


def _a_target(colour: Colour) -> Colour:
    return colour if colour is WHITE else whole(colour, "the seat to kick", 0)


@frozen
class Kick(dice.Action):
    """Choice: kick a die of this seat, or a ``WHITE`` one. ``kind`` picks the large die."""

    colour: Colour = field(converter=_a_target)
    kind: Kind = field(
        default=Factory(lambda kick: WHITE_DIE if kick.colour is WHITE else PLAIN, takes_self=True),
        converter=dice.a_kind,
    )

    def __attrs_post_init__(self) -> None:
        if self.kind.colour != (WHITE if self.colour is WHITE else None):
            raise InputError(f"that colour has no {self.kind.name} die")

    def __str__(self) -> str:
        return f"kick {'' if self.colour is WHITE else self.colour}{self.kind.mark}"


@frozen
class Kicking(Phase):
    """So many kickers have yet to choose among these dice on this casino."""

    expects = "choice"
    clause = "boulevard.kickers.must-kick"
    awaits = "a kicker must kick one of the dice that were on the casino"

    casino: int
    kickers: int
    targets: tuple[Bet, ...]


def extend(ruleset: Ruleset) -> None:
    """Two of each player's dice are kickers, or one (:clause:`boulevard.kickers.hand`).

    Eight cannot play, for the eighth plays purple (:clause:`boulevard.kickers.players`).
    """
    setup = ruleset.setup
    if setup.players > 7:
        reason = f"kickers are for at most 7 players, not {setup.players}"
        raise RuleViolation("boulevard.kickers.players", reason)
    kickers, plain = 2 if setup.players <= 5 else 1, ruleset.hand.count(PLAIN)
    if plain < kickers:
        needed = setup.dice - plain + kickers
        reason = f"these variants need {needed} dice each, not {setup.dice}"
        raise RuleViolation("boulevard.kickers.hand", reason)
    ruleset.hand = dice.exchanged(ruleset.hand, KICKER, kickers)
    ruleset.spendable += (KICKER,)
    ruleset.add(Rule(Kicking, Kick, kick, options=kicks))
    ruleset.after_placing += (spend_kickers,)
    ruleset.checks += (check_kicking,)


def spend_kickers(state: State, events: Events) -> Update:
    """Kickers do not stay where they are placed (:clause:`boulevard.kickers.spent`).

    Their targets are the dice that were there before (:clause:`boulevard.kickers.targets`). On
    the slot machine they have none (:clause:`boulevard.kickers.slot-machine`).
    """
    placed = next((event for event in events if isinstance(event, Placed)), None)
    if placed is None or all(die.kind != KICKER for die in placed.dice):
        return state, events
    casino, bets = placed.casino, dice.bets_of(placed.seat, placed.dice)
    kickers = tuple(bet for bet in bets if bet.die.kind == KICKER)
    targets = without_bets(state.casinos, casino, bets)[casino - 1].bets if casino in FACES else ()
    phase = Kicking(casino, len(kickers), targets) if targets else state.phase
    state = changed(state, phase=phase, casinos=without_bets(state.casinos, casino, kickers))
    return state, (*events, KickersSpent(state.turn, casino, len(kickers)))


def kicks(state: State) -> tuple[Kick, ...]:
    """Offer each different target, and nothing else (:clause:`boulevard.kickers.must-kick`)."""
    assert isinstance(state.phase, Kicking)
    return tuple(Kick(colour, die.kind) for colour, die in dict.fromkeys(state.phase.targets))


def kick(state: State, action: Kick) -> Update:
    """Send one die back to its owner's hand (:clause:`boulevard.kickers.kick`).

    A large die is one die (:clause:`boulevard.kickers.large`), and a white one goes to the
    kicking player (:clause:`boulevard.kickers.white`). The next seat is found only after the
    last kick (:clause:`boulevard.kickers.next-seat`).
    """
    assert isinstance(state.phase, Kicking)
    casino, kickers, targets = state.phase.casino, state.phase.kickers, state.phase.targets
    target = Bet(action.colour, Die(casino, action.kind))
    if target not in targets:
        reason = f"'{action}' names no die that was on casino {casino} before this turn"
        raise RuleViolation("boulevard.kickers.targets", reason)
    seat = state.turn if action.colour == WHITE else action.colour
    rest = Kicking(casino, kickers - 1, without(targets, target))
    casinos = without_bets(state.casinos, casino, (target,))
    hands = replaced(state.hands, seat, taken_up(state.hands[seat], action.kind))
    state = changed(state, phase=rest, casinos=casinos, hands=hands)
    events = (Kicked(state.turn, casino, target, seat),)
    # The kicked die is in a hand again, so there is always a next turn.
    return (state, events) if rest.kickers and rest.targets else next_turn(state, events)


def check_kicking(state: State) -> None:
    """Refuse a kicker that has stayed on a casino, and kicks that could not be pending."""
    if any(bet.die.kind == KICKER for casino in state.casinos for bet in casino.bets):
        raise RuleViolation("boulevard.kickers.spent", "a kicker does not stay on a casino")
    phase = state.phase
    if not isinstance(phase, Kicking):
        return
    spent = state.setup.ruleset.hand.count(KICKER) - state.hands[state.turn].count(KICKER)
    if not 1 <= phase.kickers <= spent:
        reason = f"seat {state.turn} cannot have {phase.kickers} to kick"
        raise RuleViolation("boulevard.kickers.must-kick", reason)
    present, targets = Counter(state.casinos[phase.casino - 1].bets), Counter(phase.targets)
    just_placed = {bet.colour for bet in present - targets}
    if not (targets and targets <= present and just_placed <= {state.turn, WHITE}):
        reason = "the targets are not the dice that were on the casino"
        raise RuleViolation("boulevard.kickers.targets", reason)
