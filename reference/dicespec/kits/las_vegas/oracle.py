"""Which set-ups and actions of Las Vegas are legal, their odds, and who gets which bill."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import comb
from typing import Any

from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.core.wording import dollars
from dicespec.engine.assertions import expect, spoken
from dicespec.engine.oracle import Fault, Judgement, Proposal
from dicespec.kits.las_vegas.variants import Awaited, Component, box, variants
from dicespec.las_vegas import WHITE, WHITE_DIE, Deal, Die, Pass, Place, Roll, Setup
from dicespec.las_vegas.dice import Bet, Kind, Stakes
from dicespec.las_vegas.state import Casino, Choosing, Dealing, Rolling, State

#: The clauses that rank the colours on a casino.
RANKS = ("vegas.payout.ties", "vegas.payout.runners-up", "vegas.payout.most-dice")


# The set-up


def judge_setup(proposal: Proposal) -> Judgement:
    """Rule on a set-up. A variant's clause on players speaks unless the base game's suffices."""
    players, in_play = proposal.players, variants(proposal.variants)
    allowed, clause = range(2, 6), "vegas.setup.players"
    for seats, own in (variant.seats for variant in in_play if variant.seats):
        allowed, clause = seats, clause if players in allowed and players in seats else own
    faults: list[Fault] = [] if players in allowed else [(clause,)]
    if proposal.first is not None and proposal.first not in range(players):
        faults.append(("vegas.setup.first-player",))
    theirs = [variant.judge_setup(proposal) for variant in in_play]
    faults += (fault for each in theirs for fault in each.faults)
    return Judgement(faults, [*(by for each in theirs for by in each.allowed_by), clause])


def check_opening(proposal: Proposal, state: State) -> list[str]:
    """Compare the opening table with the box, and return the clauses that this bears out."""
    boxed = box(state.setup)
    found = Counter[Component]([*state.deck, *state.hands[-1]])
    found.update(casinos=len(state.casinos), colours=len(state.won))
    due = Counter[Component]([*boxed.bills, *boxed.hand])
    due.update(casinos=boxed.casinos, colours=boxed.colours)
    for each, clauses in boxed.clauses.items():
        expect(f"the number of {_plural(each)}", found[each], due[each], *clauses)
    statements = {
        "vegas.setup.casinos": ("the casinos", state.casinos, (Casino(),) * boxed.casinos),
        "vegas.setup.deck": ("the deck", state.deck + state.returned, boxed.bills),
        "vegas.setup.dice": ("the hands", state.hands, (boxed.hand,) * proposal.players),
        "vegas.setup.seats": ("the winnings", state.won, ((),) * boxed.colours),
        "vegas.setup.first-player": ("the First Player", state.turn, proposal.first or 0),
        "vegas.end.four-rounds": ("the round", state.round, 1),
        "vegas.deal.minimum": ("the next step", type(state.phase), Dealing),
    }
    for clause, statement in statements.items():
        expect(*statement, clause)
    return [*chain(*boxed.clauses.values()), *statements]


def _plural(component: Component) -> str:
    if isinstance(component, Kind):
        return f"{component.name} dice in a hand"
    return component if isinstance(component, str) else f"{dollars(component)} bills"


# Actions


def all_actions(names: tuple[str, ...], players: int) -> list[Action]:
    """List every choice and card of these variants, legal or not, and one of any other kind."""
    theirs = (action for variant in variants(names) for action in variant.actions(players))
    return [Pass(), Deal(50_000), Roll([1]), *map(Place, FACES), *theirs]


@lru_cache(maxsize=64)
def actions_of(setup: Setup, *kinds: Any) -> tuple[Action, ...]:
    """Pick out some kinds of a set-up's actions."""
    return tuple(a for a in all_actions(setup.variants, setup.players) if isinstance(a, kinds))


def awaited(state: State) -> Awaited:
    """Say what a table waits for."""
    in_play = variants(state.setup.variants)
    for variant in in_play:
        if waits := variant.waits.get(type(state.phase)):
            return waits(state)
    match state.phase:
        case Choosing():
            theirs = (kind for each in in_play for phase, kind in each.plays if phase is Choosing)
            return Awaited("vegas.turn.choose", (Place, *theirs))
        case Rolling():
            return Awaited("vegas.turn.roll", (Roll,), dice=state.hands[state.turn])
        case Dealing():
            return Awaited("vegas.deal.minimum", (Deal,), heap=state.deck)
    return Awaited("vegas.end.four-rounds", ())


def choices(state: State) -> Sequence[Action]:
    """List what a player might choose, every legal choice among it."""
    due = awaited(state)
    return () if due.dice or due.heap else actions_of(state.setup, *due.kinds)


def judge(state: State, action: Action) -> Judgement:
    """Rule on an action."""
    if isinstance(action, Pass) and isinstance(state.phase, Rolling | Choosing):
        return Judgement([("vegas.turn.no-pass",)])
    due = awaited(state)
    if not isinstance(action, due.kinds):
        return Judgement([(due.clause,)])
    if not (due.dice or due.heap):
        return _judge_choice(state, action)
    clauses, boxed = due.outcome_clauses or (due.clause,), box(state.setup)
    if isinstance(action, Deal):
        buried = action.bill in state.returned and action.bill not in state.deck
        clauses = ("vegas.deal.returned",) * buried
        clauses += "vegas.deal.random", boxed.clause_of(action.bill)
    dice = map(boxed.clause_of, dict.fromkeys(due.dice))
    return Judgement([] if odds(state, action) else [clauses], [*clauses, *dice])


def _judge_choice(state: State, choice: Any) -> Judgement:
    for variant in variants(state.setup.variants):
        if judges := variant.judges.get(type(choice)):
            return judges(state, choice)
    kinds = {die.kind for die in showing(state, choice.number)}
    clauses = kinds == {WHITE_DIE} and "vegas.phantom.white-number", "vegas.turn.choose"
    return Judgement([] if kinds else [clauses], clauses)


# Chance


def odds(state: State, action: Action) -> Fraction:
    """State the probability that chance does this next."""
    due = awaited(state)
    if not isinstance(action, Roll):
        return Fraction(_draws(due)[action], len(due.heap) or 1)
    if tuple(sorted(die.kind for die in action.dice)) != due.dice:
        return Fraction(0)
    unsettled, ways = Counter(due.dice), 1
    for die, count in Counter(action.dice).items():
        ways *= comb(unsettled[die.kind], count)
        unsettled[die.kind] -= count
    return Fraction(ways, 6 ** len(action.dice))


@lru_cache(maxsize=1)
def _draws(due: Awaited) -> Counter[Action]:
    return Counter({due.kinds[0](item): n for item, n in Counter(due.heap).items()})


def chance_keys(state: State) -> tuple[Hashable, Hashable]:
    """Give keys that are equal where chance works in the same way, and has the same odds."""
    due = awaited(state)
    if due.dice:
        return (min(len(set(due.dice)), 2), len(due.dice) > 3), due.dice
    return len(due.heap) > 6, tuple(_draws(due).items())


def faces_rolled(action: Action) -> list[tuple[str, int]]:
    """Give the kind and face of each die of a roll."""
    return [(kind.name, face) for face, kind in action.dice] if isinstance(action, Roll) else []


# The deal and the payout, which count where the rules sort


def next_casino(setup: Setup, piles: Iterable[Sequence[int]]) -> int | None:
    """Give the number of the casino that the next bill is for."""
    boxed, one_each = box(setup), setup.deal_order == "one-each"
    short = [
        (one_each and bool(pile), number)
        for number, pile in enumerate(piles, 1)
        if boxed.worth(pile) < boxed.minimum
    ]
    return min(short)[1] if short else None


def places(stakes: Stakes) -> dict[int, int]:
    """Give each colour that no other matches its place: the number of such colours above it."""
    every = list(stakes.values())
    alone = {colour: stake for colour, stake in stakes.items() if every.count(stake) == 1}
    return {
        colour: sum(other > stake for other in alone.values()) for colour, stake in alone.items()
    }


def awards(bills: Iterable[int], placed: Mapping[int, int]) -> dict[int, int]:
    """Give each placed colour, white too, the bill that has as many bills above it."""
    pile = sorted(bills)
    return {colour: pile[~place] for colour, place in placed.items() if place < len(pile)}


def payout(
    bills: Sequence[int], dice: Sequence[int], white: int = 0
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Score a numbered casino: each seat's bill or 0, and the bills returned, largest first."""
    stakes = {colour: count for colour, count in [*enumerate(dice), (WHITE, white)] if count > 0}
    paid = awards(bills, places(stakes))
    won = tuple(paid.get(seat, 0) for seat in range(len(dice)))
    returned = sorted(bills, reverse=True)
    for bill in filter(None, won):
        returned.remove(bill)
    return won, tuple(returned)


# Reading a table


def all_bills(state: State) -> list[int]:
    """List the bills in the game, wherever they are, in order."""
    piles = [casino.bills for casino in state.casinos]
    return sorted(chain(state.deck, state.returned, *state.won, *piles))


def all_bets(state: State) -> list[Bet]:
    """List the dice on all the casinos."""
    return [bet for casino in state.casinos for bet in casino.bets]


def showing(state: State, number: int) -> list[Die]:
    """List the dice of the roll that show a number."""
    return [die for die in (state.roll.dice if state.roll else ()) if die.face == number]


spoken.register(Bet, lambda bet: f"{bet.die} of {'seat ' * (not bet.die.kind.colour)}{bet.colour}")
spoken.register(Die, str)
spoken.register(Kind, lambda kind: kind.name)
