"""The payout: each casino ranks the colours and hands out its bills, and the richest wins."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from attrs import frozen

from dicespec.core.checks import listed, whole
from dicespec.core.errors import InputError
from dicespec.core.game import Event, Events
from dicespec.las_vegas import events as event
from dicespec.las_vegas.dice import WHITE, Bet, Colour, Stakes, counts
from dicespec.las_vegas.state import Bills, Over, State, Update, changed, largest_first, money


class Settlement(NamedTuple):
    """What became of one casino's bills."""

    won: dict[Colour, int]
    returned: Bills
    events: Events


def count_dice(bets: tuple[Bet, ...]) -> tuple[dict[Colour, int], Events]:
    """Add up the dice of each colour that has any there (:clause:`vegas.payout.no-dice`).

    White is one more colour (:clause:`vegas.phantom.rank`).
    """
    return counts(bets), ()


def rank(casino: int, stakes: Stakes) -> tuple[list[Colour], list[Event]]:
    """Order the colours, strongest first (:clause:`vegas.payout.most-dice`).

    Colours that are level drop out, at any rank (:clause:`vegas.payout.ties`).
    """
    levels: dict[Any, list[Colour]] = {}
    for colour, stake in stakes.items():
        levels.setdefault(stake, []).append(colour)
    ranking: list[Colour] = []
    events: list[Event] = []
    for stake in sorted(levels, reverse=True):
        if len(levels[stake]) == 1:
            ranking += levels[stake]
        else:
            events.append(event.Cancelled(casino, tuple(levels[stake])))
    return ranking, events


def settle(casino: int, bills: Bills, stakes: Stakes) -> Settlement:
    """Give the ranked colours one bill each, largest first (:clause:`vegas.payout.runners-up`).

    Bills left over are returned (:clause:`vegas.payout.returned`): all of them, if every colour
    tied (:clause:`vegas.payout.all-tied`). So is white's (:clause:`vegas.phantom.returned`).
    """
    ranking, events = rank(casino, stakes)
    won: dict[Colour, int] = {}
    for place, colour in enumerate(ranking[: len(bills)]):
        won[colour] = bills[place]
        paid = event.WhiteWon if colour == WHITE else event.RunnerUpPaid if place else event.BillWon
        events.append(paid(casino, colour, bills[place]))
    if returned := bills[len(won) :]:
        events.append(event.BillsReturned(casino, returned))
    if WHITE in won:
        returned = (won.pop(WHITE), *returned)
    return Settlement(won, returned, tuple(events))


def pay_casinos(state: State, events: Events) -> Update:
    """Settle the casinos in order. Winners keep their bills, and the rest go under the deck.

    A colour's stake is its count of dice, unless a variant ranks that casino in its own way.
    """
    ruleset = state.setup.ruleset
    won, returned = list(state.won), state.returned
    events += (event.PayoutBegan(state.round),)
    for number in ruleset.casinos:
        casino = state.casinos[number - 1]
        stakes, ranked = ruleset.rankings.get(number, count_dice)(casino.bets)
        winners, unwon, settled = settle(number, casino.bills, stakes)
        for colour, bill in winners.items():
            won[colour] += (bill,)
        returned += unwon
        events += ranked + settled
    state = changed(state, won=tuple(map(largest_first, won)), returned=largest_first(returned))
    return state, events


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
    won, returned, events = settle(whole(casino, "casino", 1, 6), pile, stakes)
    return Payout(tuple([won.get(seat, 0) for seat in range(len(seats))]), returned, events)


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
