"""How the greedy bot weighs a choice in Las Vegas."""

from collections import Counter
from collections.abc import Sequence
from operator import add, attrgetter

from dicespec.core.caching import remembered
from dicespec.engine.parts import bots
from dicespec.las_vegas import Action, Place, State, apply, legal_actions
from dicespec.las_vegas.payout import count_dice, settle
from dicespec.las_vegas.speed import showing
from dicespec.las_vegas.state import largest_first, money
from dicespec.las_vegas.turn import rolled

# What keeping one die for later is thought to be worth, as a part of the casinos' minimum.
_DIE = 0.3

_colour = attrgetter("colour")


class Bots(bots.Bots):
    def worth(self, state: State, choice: Action) -> float:
        """Return the player's lead if the casinos paid straight after this choice."""
        seat, ruleset = state.turn, state.setup.ruleset
        after, _ = apply(state, choice)
        if after.expects == "choice":  # The turn has more choices to come.
            return max(self.worth(after, rest) for rest in legal_actions(after))
        takings = _takings(after)
        if after.round == state.round and not after.is_over:
            for holder, hand in enumerate(after.hands):
                own = sum(kind.weight for kind in hand if kind.colour is None)
                takings[holder] += own * _DIE * ruleset.minimum
        return _lead(seat, takings)

    def worths(self, state: State, choices: Sequence[Place]) -> list[float]:
        """In the base game, a placing changes one casino and one hand, so weigh only those anew."""
        if state.setup.variants or tuple(choices) != legal_actions(state):
            return super().worths(state, choices)
        seat, roll, minimum = state.turn, rolled(state), state.setup.ruleset.minimum
        credits = [len(hand) * _DIE * minimum for hand in state.hands]
        before, casinos = list(map(sum, state.won)), []
        for casino in state.casinos:
            bills, colours = casino.bills, tuple(map(_colour, casino.bets))
            casinos.append((bills, colours, winners := _winners(colours, len(bills))))
            for colour, place in winners:
                before[colour] += bills[place]
        worths = []
        for choice in choices:
            dice, hand = showing(roll, choice.number)
            (bills, colours, winners), takings = casinos[choice.number - 1], before.copy()
            for colour, place in winners:
                takings[colour] -= bills[place]
            for colour, place in _winners(tuple(sorted(colours + (seat,) * len(dice))), len(bills)):
                takings[colour] += bills[place]
            credits[seat] = len(hand) * _DIE * minimum
            worths.append(_lead(seat, [*map(add, takings, credits)]))
        return worths

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(money(state, colour) for colour in state.setup.ruleset.contenders)


def _lead(seat: int, takings: list[float]) -> float:
    mine = takings.pop(seat)
    return mine - (max(takings) + sum(takings) / len(takings)) / 2


@remembered
def _winners(colours: tuple[int, ...], bills: int) -> tuple[tuple[int, int], ...]:
    """Say who takes which of so many bills, given the colour of each plain die on a casino."""
    return tuple(settle(1, tuple(range(bills)), Counter(colours)).won.items())


def _takings(state: State) -> list[float]:
    ruleset = state.setup.ruleset
    takings: list[float] = [money(state, colour) for colour in ruleset.contenders]
    for number, casino in zip(ruleset.casinos, state.casinos, strict=True):
        if casino.bets:
            stakes, _ = ruleset.rankings.get(number, count_dice)(casino.bets)
            bills = largest_first(ruleset.worth((bill,)) for bill in casino.bills)
            for colour, bill in settle(number, bills, stakes).won.items():
                takings[colour] += bill
    return takings
