"""Actions that a careless implementation might allow. The reference says which are illegal.

Each is well formed, and uses only the verbs and dice of the set-up, so that a refusal takes
knowledge of the rules and of nothing else.
"""

from random import Random

from dicespec import las_vegas, ricochet
from dicespec.core.chance import FACES
from dicespec.core.game import Action, Setup, State
from dicespec.las_vegas import PLAIN, WHITE, Die, boulevard
from dicespec.ricochet.move import landing
from dicespec.ricochet.state import Choosing

_AMOUNTS = range(10_000, 100_001, 10_000)


def doubtful(state: State, rng: Random) -> Action:
    """Make up an action that is near to what the table waits for, or else out of place."""
    if isinstance(state, ricochet.State):
        return _in_ricochet(state, rng)
    assert isinstance(state, las_vegas.State)
    makers = {"deal": _deal, "roll": _roll, "choice": _choice}
    near = state.expects if rng.random() < 0.75 else None
    kind: str = near or rng.choice([*makers])
    return makers[kind](state, rng)


def is_foreign(action: Action, setup: Setup) -> bool:
    """Whether an action has a verb, a die or a bill of a variant that is not in play."""
    if not isinstance(setup, las_vegas.Setup):
        return False
    ruleset = setup.ruleset
    if isinstance(action, las_vegas.Roll):
        rivals = boulevard.RIVAL_DICE.values() if "solitaire" in setup.variants else ()
        return not set(action.hand) <= {*ruleset.hand, *rivals}
    if isinstance(action, boulevard.Kick) and action.kind not in ruleset.hand:
        return True
    if action == las_vegas.Deal(boulevard.RAINBOW):
        return boulevard.RAINBOW not in ruleset.deck
    return all(verb is not type(action) for _, verb in ruleset.rules)


def _deal(state: las_vegas.State, rng: Random) -> Action:
    variants = state.setup.variants
    deals: list[Action] = [las_vegas.Deal(rng.choice([*_AMOUNTS, *state.setup.ruleset.deck[-1:]]))]
    if "bonus-cards" in variants:
        deals.append(boulevard.DealBonusCard(rng.choice(_AMOUNTS)))
    if "action-cards" in variants:
        deals.append(boulevard.DealActionCard(rng.choice(["reroll", "take-back"])))
    if "solitaire" in variants:
        deals.append(boulevard.DrawRival(rng.randint(1, 5)))
    return rng.choice(deals)


def _roll(state: las_vegas.State, rng: Random) -> Action:
    full = state.setup.ruleset.hand
    hand = rng.sample(held := state.hands[state.turn], len(held))
    other = rng.choice(sorted(set(full)))
    kinds = rng.choice([hand, hand[1:], [*hand, other], [*hand[1:], other], full]) or [PLAIN]
    return las_vegas.Roll([Die(rng.choice(FACES), kind) for kind in kinds])


def _choice(state: las_vegas.State, rng: Random) -> Action:
    variants, number = state.setup.variants, rng.choice(FACES)
    choices: list[Action] = [las_vegas.Pass(), *[las_vegas.Place(number)] * 2]
    if "slot-machine" in variants:
        choices += [boulevard.Slot(number)] * 2
    if "action-cards" in variants:
        choices += [boulevard.Reroll(), boulevard.TakeBack(number)]
    if "kickers" in variants:
        seat = rng.randrange(state.setup.players)
        choices += [boulevard.Kick(seat)] * 2
        choices += [boulevard.Kick(WHITE)] * ("phantom" in variants)
        choices += [boulevard.Kick(seat, boulevard.LARGE)] * ("large-dice" in variants)
    return rng.choice(choices)


def _in_ricochet(state: ricochet.State, rng: Random) -> Action:
    lane, phase = state.setup.lane, state.phase
    roll = ricochet.Roll(rng.choice(FACES), rng.choice(FACES))
    dice = phase.roll if isinstance(phase, Choosing) else roll
    own = state.sections[state.turn].chips or (0,)
    stray = rng.choice([0, *rng.choice(state.sections).chips])
    one, other = rng.sample([dice.low, dice.high], 2)
    first = ricochet.Move(rng.choice(own), one)
    second = rng.choice([*own, first.square, landing(lane, first), stray])
    actions: list[Action] = [roll, ricochet.Pass(), ricochet.TakePot()]
    actions += [ricochet.Move(square, dice.total) for square in (first.square, second)]
    # A program may well not look past a die that ends the match.
    if landing(lane, first) < len(lane) - 1:
        actions += [
            ricochet.Split(first, ricochet.Move(second, pips)) for pips in (one, other, other)
        ]
        actions.append(first)
    return rng.choice(actions)
