"""What a Las Vegas table is worth: a seat's lead in what this round pays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, prod
from operator import add
from typing import Any

from dicespec.core.chance import FACES
from dicespec.core.game import remembered
from dicespec.engine.kit import Node, Payoffs, Solver, Unit, Values
from dicespec.kits.las_vegas.variants import variants
from dicespec.las_vegas import PLAIN, Action, Place, Setup, State, apply, legal_actions
from dicespec.las_vegas.dice import Stakes, showing
from dicespec.las_vegas.events import BillWon, casino_name
from dicespec.las_vegas.payout import count_dice, rank, share_out
from dicespec.las_vegas.round import RULES
from dicespec.las_vegas.state import Bills, largest_first, money
from dicespec.las_vegas.turn import rolled

# What keeping one die for later is thought to be worth, as a part of the casinos' minimum.
_DIE = 0.3
#: The solver holds two numbers for each table. Eight dice against eight have 3,003 x 3,003.
_MOST_TABLES = 10_000_000


def worth(state: State, choice: Action) -> float:
    """Return the player's lead if the casinos paid straight after this choice."""
    after, _ = apply(state, choice)
    if after.expects == "choice":  # The turn has more choices to come.
        return max(worth(after, rest) for rest in legal_actions(after))
    takings = _takings(after)
    if after.round == state.round and not after.is_over:
        for holder, hand in enumerate(after.hands):
            own = sum(kind.weight for kind in hand if kind.colour is None)
            takings[holder] += own * _DIE * state.setup.ruleset.minimum
    return _lead(state.turn, takings)


def _worths(state: State, choices: Sequence[Place]) -> list[float]:
    """In the base game, a placing changes one casino and one hand, so weigh only those anew."""
    if state.setup.variants or tuple(choices) != legal_actions(state):
        return [worth(state, choice) for choice in choices]
    seat, roll, minimum = state.turn, rolled(state), state.setup.ruleset.minimum
    credits = [len(hand) * _DIE * minimum for hand in state.hands]
    before, casinos = list(map(sum, state.won)), []
    for casino in state.casinos:
        bills, colours = casino.bills, tuple([bet.colour for bet in casino.bets])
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


def _scores(state: State) -> tuple[int, ...]:
    return tuple(money(state, colour) for colour in state.setup.ruleset.contenders)


def _most_score(setup: Setup) -> int:
    bonuses = setup.rounds * sum(variant.bonus for variant in variants(setup.variants))
    return sum(bill for bill in setup.ruleset.deck if bill > 0) + bonuses


def _lead(seat: int, takings: list[float]) -> float:
    mine = takings.pop(seat)
    return mine - (max(takings) + sum(takings) / len(takings)) / 2


@remembered
def _winners(colours: tuple[int, ...], bills: int) -> tuple[tuple[int, int], ...]:
    """Say who takes which of so many bills, given the colour of each plain die on a casino."""
    return tuple(_won(tuple(range(bills)), Counter(colours)))


def _won(bills: Bills, stakes: Stakes) -> Iterator[tuple[int, int]]:
    return (won for share in share_out(bills, rank(stakes)) for won in share.items() if won[0] >= 0)


def _takings(state: State) -> list[float]:
    ruleset = state.setup.ruleset
    takings: list[float] = [*_scores(state)]
    for number, casino in zip(ruleset.casinos, state.casinos, strict=True):
        if casino.bets:
            stakes, _ = ruleset.rankings.get(number, count_dice)(casino.bets)
            bills = largest_first(ruleset.worth((bill,)) for bill in casino.bills)
            for colour, bill in _won(bills, stakes):
                takings[colour] += bill
    return takings


def _measures(setup: Setup) -> dict[str, Unit]:
    best_bills = (f"best bill of {casino_name(number)}" for number in setup.ruleset.casinos)
    return {"money": "dollars", **dict.fromkeys(best_bills, "chance")}


def _step(node: Node, action: Any) -> Node | Payoffs:
    before = node.state
    after, events = apply(before, action)
    if after.round == before.round and not after.is_over:
        return Node(after, node.turns)
    ruleset, seats = before.setup.ruleset, range(before.setup.players)
    # In a game for one, the others are the rival colours.
    won = [money(after, colour) - money(before, colour) for colour in ruleset.contenders]
    firsts = {(event.casino, event.colour) for event in events if type(event) is BillWon}
    return [
        *(won[seat] - (sum(won) - won[seat]) / (len(won) - 1) for seat in seats),
        *(float(won[seat]) for seat in seats),
        *(float((number, seat) in firsts) for number in ruleset.casinos for seat in seats),
    ]


def _forecast(root: Node) -> int:
    """Count a roll and a placing for each way in which the dice in hand can end up."""
    alike = Counter(
        (seat if kind.colour is None else kind.colour, kind)
        for seat, hand in enumerate(root.state.hands)
        for kind in hand
        if kind not in root.state.setup.ruleset.spendable
    )
    return 2 * prod(comb(dice + len(FACES) - 1, dice) for dice in alike.values())


def _solver(root: Node) -> Solver | None:
    state, ruleset = root.state, root.state.setup.ruleset
    plain = ruleset.table == RULES and set(ruleset.hand) == {PLAIN}
    if not plain or state.setup.players != 2 or state.expects == "deal":
        return None
    if prod(comb(len(hand) + len(FACES), len(FACES)) for hand in state.hands) > _MOST_TABLES:
        return None
    from dicespec.kits.las_vegas.solver import solver_for  # noqa: PLC0415 (it loads NumPy)

    return solver_for(state).solve


VALUES = Values(
    scores=_scores,
    most_score=_most_score,
    worths=_worths,
    unit="dollars",
    meaning=lambda at: f"expected winnings in round {at.state.round}, less the mean of the others'",
    measures=_measures,
    root=Node,
    step=_step,
    forecast=_forecast,
    solver=_solver,
)
