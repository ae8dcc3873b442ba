"""What a house rule may decide in Las Vegas, and which answers make sense."""

from collections.abc import Mapping

from dicespec.core.checks import listed, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.las_vegas.dice import WHITE, Colour
from dicespec.las_vegas.state import Bills, State, largest_first

#: Each point, and the clauses that its usual answer carries out.
POINTS: Mapping[str, tuple[str, ...]] = {
    "allows": (),
    "needs_bill": ("vegas.deal.minimum", "vegas.deal.enough"),
    "payout": ("vegas.payout.ties", "vegas.payout.most-dice", "vegas.payout.runners-up"),
    "bills_left": ("vegas.payout.returned", "vegas.round.new-deal"),
    "next_deck": ("vegas.payout.returned", "vegas.deal.returned"),
    "is_last_round": ("vegas.end.four-rounds",),
    "next_starter": ("vegas.round.first-player",),
    "winners": ("vegas.end.most-money", "vegas.end.most-bills", "vegas.end.shared"),
}

Places = list[tuple[Colour, ...]]
"""The colours that have bet on a casino, strongest first. Those that are level are together."""

Shares = list[dict[Colour, int]]
"""For each bill of a casino, largest first, who gets how much for it. The rest are unwon."""


def some_bills(state: State, answer: object) -> Bills:
    """Accept bills of the kinds that the deck has, and no more than a position may hold."""
    bills, boxed = listed(answer, "the bills"), state.setup.ruleset.deck
    whole(len(bills), "the number of bills", 0, len(boxed))
    for bill in bills:
        if whole(bill, "a bill") not in boxed:
            raise InputError(f"this game has no bill of {bill}")
    return largest_first(boxed[boxed.index(bill)] for bill in bills)


def some_shares(state: State, answer: object) -> Shares:
    """Accept amounts for colours that are in the game."""
    colours, shares = [*state.setup.ruleset.contenders, WHITE], Shares()
    for share in listed(answer, "the payout"):
        if not isinstance(share, Mapping) or any(colour not in colours for colour in share):
            raise wrong_type(share, "each entry of the payout", "a table of seats and dollars")
        shares.append({c: whole(share[c], "an amount", 1) for c in colours if c in share})
    return shares
