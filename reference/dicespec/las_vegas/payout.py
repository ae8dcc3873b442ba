"""The payout: each casino ranks the colours and hands out its bills, and the richest wins."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

from attrs import frozen

from dicespec.core.checks import listed, whole
from dicespec.core.errors import InputError
from dicespec.core.game import Event, Events
from dicespec.core.house import answerer, point
from dicespec.las_vegas import events as event
from dicespec.las_vegas.dice import WHITE, Bet, Colour, Stakes, counts
from dicespec.las_vegas.points import Places, Shares, some_bills, some_shares
from dicespec.las_vegas.state import (
    Bills,
    Casino,
    Over,
    State,
    Update,
    changed,
    largest_first,
    money,
)


def count_dice(bets: tuple[Bet, ...]) -> tuple[dict[Colour, int], Events]:
    """Add up the dice of each colour that has any there (:clause:`vegas.payout.no-dice`).

    White is one more colour (:clause:`vegas.phantom.rank`).
    """
    return counts(bets), ()


def rank(stakes: Stakes) -> Places:
    """Order the colours, strongest first (:clause:`vegas.payout.most-dice`)."""
    levels: dict[Any, tuple[Colour, ...]] = {}
    for colour, stake in stakes.items():
        levels[stake] = (*levels.get(stake, ()), colour)
    return [levels[stake] for stake in sorted(levels, reverse=True)]


def share_out(bills: Bills, places: Places) -> Shares:
    """Colours that are level drop out, at any rank (:clause:`vegas.payout.ties`).

    The others take one bill each, largest first (:clause:`vegas.payout.runners-up`).
    """
    shares: Shares = []
    for level in places:
        if len(level) == 1 and len(shares) < len(bills):
            shares.append({level[0]: bills[len(shares)]})
    return shares


@point(some_shares)
def payout(state: State, casino: int, places: Places) -> Shares:
    """A casino shares out the bills that lie on it."""
    return share_out(state.casinos[casino - 1].bills, places)


@point(some_bills)
def bills_left(state: State, casino: int, unwon: Bills) -> Bills:
    """No bill stays on a casino for the next round (:clause:`vegas.payout.returned`)."""
    return ()


def settle(
    casino: int, bills: Bills, places: Places, shares: Shares
) -> tuple[list[Event], Bills, Bills]:
    """Tell who has tied and won (:clause:`vegas.payout.ties`). Give the unwon bills, and white's.

    All are unwon if every colour tied (:clause:`vegas.payout.all-tied`). A bill that white wins
    is returned too (:clause:`vegas.phantom.returned`).
    """
    events: list[Event] = []
    for level in places:
        if len(level) > 1 and set(level).isdisjoint(chain(*shares)):
            events.append(event.Cancelled(casino, level))
    unwon = bills[len(shares) :]
    whites: Bills = ()
    for place, share in enumerate(shares):
        for colour, amount in share.items():
            kind = event.BillWon if colour in shares[0] else event.RunnerUpPaid
            events.append((event.WhiteWon if colour == WHITE else kind)(casino, colour, amount))
        if not share:
            unwon += bills[place : place + 1]
        elif WHITE in share and len(share) == 1:
            whites += bills[place : place + 1]
    return events, unwon, whites


def pay_casinos(state: State, events: Events) -> Update:
    """Settle the casinos in order. Winners keep their bills, and the rest go under the deck.

    A colour's stake is its count of dice, unless a variant ranks that casino in its own way.
    """
    ruleset = state.setup.ruleset
    won, returned, casinos = list(state.won), state.returned, []
    events += (event.PayoutBegan(state.round),)
    pays, leaves = answerer(payout, state), answerer(bills_left, state)
    for number, casino in zip(ruleset.casinos, state.casinos, strict=True):
        stakes, ranked = ruleset.rankings.get(number, count_dice)(casino.bets)
        shares = pays(state, number, places := rank(stakes))
        told, unwon, whites = settle(number, casino.bills, places, shares)
        events += (*ranked, *told)
        for share in shares:
            for colour, amount in share.items():
                if colour != WHITE:
                    won[colour] += (amount,)
        if left := leaves(state, number, unwon):
            unwon = tuple((Counter(unwon) - Counter(left)).elements())
        if unwon:
            events += (event.BillsReturned(number, unwon),)
        returned += whites + unwon
        casinos.append(Casino(left, casino.bets))
    kept, returned = tuple(map(largest_first, won)), largest_first(returned)
    return changed(state, casinos=tuple(casinos), won=kept, returned=returned), events


@frozen
class Payout:
    """One casino's result: each seat's bill or 0, the bills returned, and why."""

    won: tuple[int, ...]
    returned: Bills
    events: tuple[Event, ...]


def score_casino(
    bills: Iterable[int], dice: Iterable[int], white: int = 0, *, casino: int = 1
) -> Payout:
    """Score one numbered casino, given its bills and what each seat counts there.

    A colour with no dice takes no part (:clause:`vegas.payout.no-dice`). ``casino`` is only
    for the events to name.
    """
    pile = largest_first(whole(bill, "a bill", 1) for bill in listed(bills, "bills"))
    seats = [whole(count, "a count of dice", 0) for count in listed(dice, "dice")]
    if pile and seats and pile[0] < 1_000 <= max(seats):
        raise InputError(f"nobody has {max(seats):,} dice; give the bills first, then the dice")
    colours = [*enumerate(seats), (WHITE, whole(white, "white", 0))]
    stakes = {colour: count for colour, count in colours if count}
    shares = share_out(pile, places := rank(stakes))
    events, unwon, whites = settle(casino := whole(casino, "casino", 1, 6), pile, places, shares)
    if unwon:
        events.append(event.BillsReturned(casino, unwon))
    won = tuple(sum(share.get(seat, 0) for share in shares) for seat in range(len(seats)))
    return Payout(won, whites + unwon, tuple(events))


def best(colours: Sequence[Colour], score: Callable[[Colour], int]) -> tuple[Colour, ...]:
    """Keep the colours with the highest score."""
    highest = max(map(score, colours))
    return tuple(colour for colour in colours if score(colour) == highest)


def end_game(state: State, events: Events) -> Update:
    """The most money wins (:clause:`vegas.end.most-money`).

    Then the most bills (:clause:`vegas.end.most-bills`); then the win is shared
    (:clause:`vegas.end.shared`).
    """
    leaders = richest = best(state.setup.ruleset.contenders, lambda colour: money(state, colour))
    if state.setup.tie_break == "most-bills":
        leaders = best(richest, lambda colour: len(state.won[colour]))
    alone = event.WonOnBills if len(richest) > 1 else event.GameWon
    result = event.WinShared if len(leaders) > 1 else alone
    won = result(leaders, money(state, leaders[0]))
    return changed(state, phase=Over(leaders)), (*events, won)
