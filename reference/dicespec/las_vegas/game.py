"""The five functions that play a game, and the check of a table that was laid out by hand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from random import Random
from typing import TYPE_CHECKING

from dicespec.core import house
from dicespec.core.chance import NoOutcomes
from dicespec.core.checks import wrong_type
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Phase, no_chance, out_of_place, without
from dicespec.core.wording import dollars
from dicespec.las_vegas.deal import short_casino
from dicespec.las_vegas.dice import Action, Roll
from dicespec.las_vegas.events import casino_name
from dicespec.las_vegas.round import cleared, opening_due
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import DEALING, ROLLING, Casino, Rolling, State, Update, changed

if TYPE_CHECKING:
    from dicespec.las_vegas.boulevard import Chance, Choice


def start(setup: Setup) -> State:
    """Return the table before the first bill is dealt."""
    if not isinstance(setup, Setup):
        raise wrong_type(setup, "the set-up", "a Las Vegas Setup")
    ruleset = setup.ruleset
    return State(
        setup=setup,
        round=1,
        turn=setup.first,
        phase=DEALING,
        casinos=(Casino(),) * len(ruleset.casinos),
        hands=(ruleset.hand,) * setup.players,
        won=((),) * len(ruleset.contenders),
        deck=ruleset.deck,
        returned=(),
        extras=ruleset.extras,
    )


def chance_outcomes(state: State) -> Iterator[tuple["Chance", Fraction]]:
    """Yield what chance can do next, with exact probabilities. Empty unless chance is next."""
    if not isinstance(state, State):
        raise _no_state(state)
    chance = state.setup.ruleset.chances.get(type(state.phase))
    return chance(state).outcomes() if chance else NoOutcomes()


def sample(state: State, rng: Random) -> "Chance":
    """Draw what chance does next, without listing all that it could do."""
    if not isinstance(state, State):
        raise _no_state(state)
    chance = state.setup.ruleset.chances.get(type(state.phase))
    if chance is None:
        raise no_chance(state.phase)
    if not hasattr(rng, "random"):
        raise wrong_type(rng, "rng", "a random.Random")
    return chance(state).sample(rng)  # type: ignore[no-any-return]


def legal_actions(state: State) -> Sequence["Choice"]:
    """List what the player may choose. Empty unless a choice is next."""
    if not isinstance(state, State):
        raise _no_state(state)
    if state.phase.expects != "choice":
        return ()
    actions: tuple[Choice, ...] = ()
    for options in state.setup.ruleset.choices[type(state.phase)]:
        actions += options(state)
    return house.allowed(state, actions) if state.setup.house_rules else actions


def apply(state: State, action: Action) -> Update:
    """Return the next state and what happened, or raise ``RuleViolation``."""
    if not isinstance(state, State):
        raise _no_state(state)
    return house.played(_play, state, action) if state.setup.house_rules else _play(state, action)


def _play(state: State, action: Action) -> Update:
    rule = state.setup.ruleset.rules.get((type(state.phase), type(action)))
    if rule is None:
        raise out_of_place(state.phase, action, Action, "Las Vegas")
    state, events = rule.play(state, action)
    return rule.then(state, events) if rule.then else (state, events)


def _no_state(value: object) -> Exception:
    return wrong_type(value, "the state", "a Las Vegas State")


def phase_due(state: State) -> Phase:
    """Work out what a table waits for, if the game goes on and no turn is under way."""
    if any(state.hands):
        return opening_due(state) or ROLLING
    state = changed(state, phase=ROLLING)
    for hook in state.setup.ruleset.after_placing:  # One of them may hold up the payout.
        state, _ = hook(state, ())
    return state.phase


def check_position(state: State) -> None:
    """Raise ``RuleViolation`` for a table that the rules could not lay out.

    It does not ask whether some run of earlier turns leads to the table.
    """
    if state.turn not in range(state.setup.players):
        raise RuleViolation("vegas.setup.seats", f"there is no seat {state.turn}")
    with house.unless_amended(state.setup):
        check_round(state)
    with house.unless_amended(state.setup):
        check_bills(state)
    for check in (check_dice, *state.setup.ruleset.checks):
        check(state)
    if not state.is_over:
        check_stage(state)
    elif state != cleared(state):
        raise RuleViolation("vegas.end.four-rounds", "the last round has not been paid")


def check_round(state: State) -> None:
    """The game ends after its last round, and not before."""
    if not 1 <= state.round <= state.setup.rounds:
        raise RuleViolation("vegas.end.four-rounds", f"there is no round {state.round}")
    unpaid = any(casino.bills for casino in state.casinos) and not state.setup.house_rules
    if state.is_over and (state.round < state.setup.rounds or unpaid):
        raise RuleViolation("vegas.end.four-rounds", "the last round has not been paid")


def check_bills(state: State) -> None:
    """Every bill is in exactly one place (:clause:`vegas.setup.bills`)."""
    ruleset = state.setup.ruleset
    piles = (casino.bills for casino in state.casinos)
    found = Counter(chain(state.deck, state.returned, *state.won, *piles))
    boxed = Counter(ruleset.deck)
    for bill in found | boxed:
        count = boxed[bill]
        if found[bill] > count or (found[bill] < count and bill not in ruleset.spendable):
            reason = f"the game has {count} of the {dollars(bill)} bill, not {found[bill]}"
            raise RuleViolation("vegas.setup.bills", reason)
    if state.returned and not state.deck:
        raise RuleViolation("vegas.deal.reshuffle", "the returned bills have become the deck")


def check_dice(state: State) -> None:
    """Each player's dice are in hand or on a casino (:clause:`vegas.setup.dice`)."""
    ruleset = state.setup.ruleset
    bets = [bet for casino in state.casinos for bet in casino.bets]
    boxed = Counter(kind for kind in ruleset.hand if kind.colour is None)
    for seat, hand in enumerate(state.hands):
        found = Counter([*hand, *(bet.die.kind for bet in bets if bet.colour == seat)])
        for kind in (kind for kind in boxed | found if kind.colour is None):
            count = boxed[kind]
            if found[kind] > count or (found[kind] < count and kind not in ruleset.spendable):
                reason = f"seat {seat} has {count} of the {kind.name} dice, not {found[kind]}"
                raise RuleViolation("vegas.setup.dice", reason)


def check_piles(state: State) -> None:
    """The casinos were dealt in order, and each no further than the minimum."""
    ruleset = state.setup.ruleset
    short, one_each = short_casino(state), state.setup.deal_order == "one-each"
    first_pass = one_each and not all(casino.bills for casino in state.casinos)
    for index, casino in enumerate(state.casinos):
        name = casino_name(ruleset.casinos[index])
        if short and first_pass and len(casino.bills) > (index < short):
            reason = f"{name} was dealt out of turn, while {casino_name(short)} had no bill"
            raise RuleViolation("vegas.deal.order", reason)
        if short and index >= short and len(casino.bills) > one_each:
            waiting = f"{casino_name(short)} was under {dollars(ruleset.minimum)}"
            raise RuleViolation("vegas.deal.minimum", f"{name} was dealt while {waiting}")
        # Some bill came last, and the pile was still short without it.
        earlier = [ruleset.worth(without(casino.bills, last)) for last in set(casino.bills)]
        if earlier and min(earlier) >= ruleset.minimum:
            raise RuleViolation("vegas.deal.enough", f"{name} was dealt a bill too many")


def check_stage(state: State) -> None:
    """The round has reached the phase that it claims to be in."""
    if not any(state.hands) and state.expects != "choice":
        if state.phase == ROLLING:
            raise RuleViolation("vegas.payout.when", "no die is left, so the casinos have paid")
        check_first_player(state)
        return
    with house.unless_amended(state.setup, "vegas.deal.minimum", "vegas.payout.returned"):
        check_piles(state)
    if due := opening_due(state):
        rivals = state.setup.ruleset.contenders[state.setup.players :]  # One may have opened.
        bets = any(bet.colour not in rivals for casino in state.casinos for bet in casino.bets)
        if state.phase != due or bets or state.hands != cleared(state).hands:
            raise RuleViolation(due.clause, f"play cannot have begun: {due.awaits}")
        check_first_player(state)
    if state.roll:
        state.setup.ruleset.rules[Rolling, Roll].play(state, state.roll)  # It may refuse.
    if state.phase == ROLLING and not state.hands[state.turn]:
        raise RuleViolation("vegas.turn.skip", f"seat {state.turn} has no dice to roll")


def check_first_player(state: State) -> None:
    """Outside the turns, the table waits on the First Player."""
    if state.turn != state.first_player:
        reason = f"the First Player is seat {state.first_player}"
        raise RuleViolation("vegas.round.first-player", reason)
