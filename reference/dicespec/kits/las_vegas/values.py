"""What a Las Vegas table is worth: a seat's lead in what this round pays."""

from collections import Counter
from math import comb, prod
from typing import Any

from dicespec.core.chance import FACES
from dicespec.engine.parts import values
from dicespec.engine.parts.values import Node, Outcome, Solver, Unit
from dicespec.las_vegas import PLAIN, Setup, apply
from dicespec.las_vegas.events import BillWon, casino_name
from dicespec.las_vegas.round import RULES
from dicespec.las_vegas.state import money

#: The solver holds two numbers for each table. Eight dice against eight have 3,003 x 3,003.
MOST_TABLES = 10_000_000


class Values(values.Values):
    unit = "dollars"

    def meaning(self, root: Node) -> str:
        return f"expected winnings in round {root.state.round}, less the mean of the others'"

    def measures(self, setup: Setup) -> dict[str, Unit]:
        best_bills = (f"best bill of {casino_name(number)}" for number in setup.ruleset.casinos)
        return {"money": "dollars", **dict.fromkeys(best_bills, "chance")}

    def step(self, node: Node, action: Any) -> Node | Outcome:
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

    def forecast(self, root: Node) -> int:
        """Count a roll and a placing for each way in which the dice in hand can end up."""
        alike = Counter(
            (seat if kind.colour is None else kind.colour, kind)
            for seat, hand in enumerate(root.state.hands)
            for kind in hand
            if kind not in root.state.setup.ruleset.spendable
        )
        return 2 * prod(comb(dice + len(FACES) - 1, dice) for dice in alike.values())

    def solver(self, root: Node) -> Solver | None:
        state, ruleset = root.state, root.state.setup.ruleset
        plain = ruleset.table == RULES and set(ruleset.hand) == {PLAIN}
        if not plain or state.setup.players != 2 or state.expects == "deal":
            return None
        if prod(comb(len(hand) + len(FACES), len(FACES)) for hand in state.hands) > MOST_TABLES:
            return None
        from dicespec.kits.las_vegas.solver import solver_for  # noqa: PLC0415 (it loads NumPy)

        return solver_for(state)
