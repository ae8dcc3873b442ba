"""How the greedy bot weighs a choice in Las Vegas."""

from dicespec.engine.parts import bots
from dicespec.las_vegas import Action, State, apply, legal_actions
from dicespec.las_vegas.payout import count_dice, settle
from dicespec.las_vegas.state import largest_first, money

# What keeping one die for later is thought to be worth, as a part of the casinos' minimum.
_DIE = 0.3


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
        mine = takings.pop(seat)
        return mine - (max(takings) + sum(takings) / len(takings)) / 2

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(money(state, colour) for colour in state.setup.ruleset.contenders)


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
