"""What a Las Vegas table is worth: to the greedy bot, to a play-out, and to a search."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from math import comb, inf, prod
from operator import add
from typing import Any

from dicespec.core.chance import FACES
from dicespec.core.game import remembered
from dicespec.engine.kit import Batch, Goal, Node, Payoffs, Solver, Unit, Values
from dicespec.kits.las_vegas.variants import variants
from dicespec.las_vegas import Action, Place, Setup, State, apply, legal_actions
from dicespec.las_vegas.dice import WHITE, showing
from dicespec.las_vegas.events import BillWon, casino_name
from dicespec.las_vegas.payout import count_dice, payout, rank, share_out
from dicespec.las_vegas.state import largest_first, money
from dicespec.las_vegas.turn import rolled

# What keeping one die for later is thought to be worth, as a part of the casinos' minimum.
_DIE = 0.3
#: The solver holds two numbers for each table. Eight dice against eight have 3,003 x 3,003.
_MOST_TABLES = 10_000_000
#: A hint must be quick, so a game is solved only from about six dice against six.
_MOST_TO_WIN = 1_000_000
#: So many play-outs put any chance within 2 points. With under the fewest, the expert is weaker.
_PLAY_OUTS, _FEWEST = 2_500, 1_000
#: The variants that change only the deck, the minimum or the seats, which the fast paths read.
_PLAIN = frozenset({"big-bills", "extra-dice", "scaled-minimum"})

#: Given a seat and what everyone has, says how far ahead the seat is.
Lead = Callable[[int, list[float]], float]


def _lead(seat: int, takings: list[float]) -> float:
    mine = takings.pop(seat)
    return mine - (max(takings) + sum(takings) / len(takings)) / 2


def _lead_on_all(seat: int, takings: list[float]) -> float:
    """Add up the leads over each other colour. Rounding keeps level choices level."""
    return round(len(takings) * takings[seat] - sum(takings), 1)


def worth(state: State, choice: Action, lead: Lead = _lead) -> float:
    """Return the player's lead if the casinos paid straight after this choice."""
    after, _ = apply(state, choice)
    if after.expects == "choice":  # The turn has more choices to come.
        return max(worth(after, rest, lead) for rest in legal_actions(after))
    takings = _takings(after)
    if after.round == state.round and not after.is_over:
        for holder, hand in enumerate(after.hands):
            own = sum(kind.weight for kind in hand if kind.colour is None)
            takings[holder] += own * _DIE * state.setup.ruleset.minimum
    return lead(state.turn, takings)


def _worths(state: State, choices: Sequence[Place], lead: Lead = _lead) -> list[float]:
    """In the base game, a placing changes one casino and one hand, so weigh only those anew."""
    if state.setup.variants or tuple(choices) != legal_actions(state):
        return [worth(state, choice, lead) for choice in choices]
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
        worths.append(lead(seat, [*map(add, takings, credits)]))
    return worths


def policy(state: State, choices: Sequence[Place]) -> Place:
    """Choose as the greedy bot does, but with no special regard for the leader, and never by lot.

    The money of earlier rounds then makes no difference, so play-outs can share the later ones.
    """
    worths = _worths(state, choices, _lead_on_all)
    return choices[worths.index(max(worths))]


def _scores(state: State) -> tuple[int, ...]:
    return tuple(money(state, colour) for colour in state.setup.ruleset.contenders)


def _most_score(setup: Setup) -> int:
    bonuses = setup.rounds * sum(variant.bonus for variant in variants(setup.variants))
    return sum(bill for bill in setup.ruleset.deck if bill > 0) + bonuses


@remembered
def _winners(colours: tuple[int, ...], bills: int) -> tuple[tuple[int, int], ...]:
    """Say who takes which of so many bills, given the colour of each plain die on a casino."""
    shares = share_out(tuple(range(bills)), rank(Counter(colours)))
    return tuple(won for share in shares for won in share.items())


def _takings(state: State) -> list[float]:
    ruleset = state.setup.ruleset
    takings: list[float] = [*_scores(state)]
    for number, casino in zip(ruleset.casinos, state.casinos, strict=True):
        if casino.bets:
            stakes, _ = ruleset.rankings.get(number, count_dice)(casino.bets)
            if state.setup.house_rules:
                shares = payout(state, number, rank(stakes))
            else:  # A rainbow bill is ranked by what it counts for.
                bills = largest_first(ruleset.worth((bill,)) for bill in casino.bills)
                shares = share_out(bills, rank(stakes))
            for colour, bill in (won for share in shares for won in share.items()):
                if colour != WHITE:
                    takings[colour] += ruleset.worth((bill,))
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


def _forecast(root: Node, places: int = len(FACES)) -> int:
    """Count a roll and a placing for each way in which the dice in hand can end up."""
    alike = Counter(
        (seat if kind.colour is None else kind.colour, kind)
        for seat, hand in enumerate(root.state.hands)
        for kind in hand
        if kind not in root.state.setup.ruleset.spendable
    )
    return 2 * prod(comb(dice + places - 1, dice) for dice in alike.values())


def _forecast_to_win(root: Node) -> float:
    """Only the last round can be searched. Dice may also be in hand, which is one more place."""
    return _forecast(root, len(FACES) + 1) if root.state.round == root.state.setup.rounds else inf


def _solver(root: Node, *, to_win: bool = False) -> Solver | None:
    state, setup = root.state, root.state.setup
    if not _PLAIN.issuperset(setup.variants) or setup.players != 2 or state.expects == "deal":
        return None
    tables = prod(comb(len(hand) + len(FACES), len(FACES)) for hand in state.hands)
    if tables > _MOST_TABLES or (to_win and (tables > _MOST_TO_WIN or state.round < setup.rounds)):
        return None
    from dicespec.kits.las_vegas.solver import Round  # noqa: PLC0415 (it loads NumPy)

    return Round(state, to_win).solve


def _batch(state: State) -> Batch | None:
    setup, minimum = state.setup, state.setup.ruleset.minimum
    if not _PLAIN.issuperset(set(setup.variants) - {"phantom"}):
        return None
    # A bill that meets the minimum ends a pile. With one for each pile to come, the deck lasts.
    short = sum(sum(casino.bills) < minimum for casino in state.casinos)
    piles = short + len(state.casinos) * (setup.rounds - state.round)
    if sum(bill >= minimum for bill in state.deck) < piles:
        return None
    from dicespec.kits.las_vegas.playouts import play_out  # noqa: PLC0415 (it loads NumPy)

    return Batch(play_out, _PLAY_OUTS, _FEWEST)


_ROUND = Goal(
    unit="dollars",
    meaning=lambda at: f"expected winnings in round {at.state.round}, less the mean of the others'",
    measures=_measures,
    step=_step,
    forecast=_forecast,
    solver=_solver,
)
_WIN = Goal(forecast=_forecast_to_win, solver=partial(_solver, to_win=True), batch=_batch)

VALUES = Values(
    scores=_scores,
    most_score=_most_score,
    worths=_worths,
    goals={"win": _WIN, "round": _ROUND},
    policy=policy,
    player="a simple greedy player",
)
