"""Las Vegas in a log: piles in place of deals, and the program's own table after a fault."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain
from random import Random
from types import MappingProxyType
from typing import Any

from attrs import evolve, frozen

from dicespec.core.game import Action
from dicespec.engine.parts import logs
from dicespec.engine.parts.logs import Breach, Dealt
from dicespec.engine.parts.protocol import Message
from dicespec.engine.step import Step
from dicespec.formats import view as view_of
from dicespec.kits.las_vegas import piles
from dicespec.las_vegas import Deal, Roll, State
from dicespec.las_vegas.deal import short_casino
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.events import BillsReturned, Cancelled, casino_name
from dicespec.las_vegas.state import DEALING, ROLLING, Bills, Extra, largest_first

_WINNINGS = frozenset(["won", "money"])


@frozen
class Overpaid(Extra):
    """By seat, the money that a log shows beyond what is due. Which bills make it up is unknown."""

    amounts: tuple[int, ...]

    def money(self, colour: Colour) -> int:
        return self.amounts[colour] if colour < len(self.amounts) else 0


class Logs(logs.Logs):
    starts = ("vegas.setup.first-player", "vegas.turn.first")
    ends = ("vegas.end.four-rounds",)
    lasting = _WINNINGS | {"winners"}
    entails = MappingProxyType(
        {
            "vegas.setup.deck": ("vegas.deal.returned", "vegas.deal.random"),
            "vegas.deal.returned": ("vegas.deal.random",),
        }
    )

    def pile(self, casino: Message) -> Bills:
        """Return the bills that a view shows on one casino."""
        return tuple(casino["bills"])

    def dealt(self, state: State, view: Message, rng: Random) -> Dealt | None:
        casinos = view.get("casinos", ())
        if state.phase != DEALING or len(casinos) != len(state.casinos):
            return None
        if not all("bills" in casino for casino in casinos):
            return None
        shown = [Counter(self.pile(casino)) for casino in casinos]
        held = [Counter(casino.bills) for casino in state.casinos]
        pairs = list(zip(shown, held, strict=True))
        if shown == held or not all(theirs >= ours for theirs, ours in pairs):
            return None
        wanted = [tuple((theirs - ours).elements()) for theirs, ours in pairs]
        return piles.deal(state, wanted, rng, half_done=view.get("expects") == "deal")

    def refused(self, step: Step[State]) -> tuple[Breach, State | None]:
        state, action, (breach, _) = step.before, step.action, super().refused(step)
        if state.phase == DEALING and not isinstance(action, Deal):
            hint = " A log gives every deal, or else a view of the piles before the first roll."
            return breach._replace(message=breach.message + hint), None
        if isinstance(action, Deal) and state.phase == ROLLING:
            return breach._replace(clauses=("vegas.deal.enough", *breach.clauses)), None
        if isinstance(action, Deal) and breach.clauses[0].startswith("vegas.deal"):
            for breach in piles.overdraft(state, [action.bill]):
                returned = Counter(state.returned) - Counter([action.bill])
                deck = largest_first((*state.deck, action.bill))
                return breach, evolve(state, deck=deck, returned=largest_first(returned.elements()))
        return breach, None

    def guesses(self, step: Step[State] | None, state: State, view: Message) -> Iterator[Message]:
        setup = state.setup
        if view.get("winners") or view.get("expects", "") is None:
            yield {"rounds": state.round - 1}
        if state.is_over:
            yield {"rounds": setup.rounds + 1}
        if step and step.refusal and isinstance(step.action, Roll):
            yield {"dice": setup.dice + len(step.action.dice) - len(state.hands[state.turn])}
        for hand in view.get("hands", ())[:1]:
            yield {"dice": setup.dice + hand - view_of(state)["hands"][0]}
        if step and (step.before.phase == DEALING or isinstance(step.action, Deal)):
            smallest = setup.deck[0][0]
            yield from ({"minimum": setup.minimum + more} for more in (smallest, -smallest))

    def apart(self, wrong: Set[str]) -> list[Set[str]]:
        if "turn" in wrong and wrong - _WINNINGS == {"turn"} != wrong:
            return [wrong & _WINNINGS, {"turn"}]
        return [wrong]

    def accounting_for(
        self, steps: Sequence[Step[State]], expected: Message, got: Message
    ) -> Iterator[str]:
        """See whether all who have too much were in a tie, or else absent where a bill was left."""
        pairs = list(enumerate(zip(_totals(expected), _totals(got), strict=False)))
        richer = {seat for seat, (ours, theirs) in pairs if theirs > ours}
        tied, absent = set[int](), set[int]()
        for step in steps:
            for event in step.events or ():
                if isinstance(event, Cancelled):
                    tied.update(event.colours)
                elif isinstance(event, BillsReturned):
                    there = {bet.colour for bet in step.before.casinos[event.casino - 1].bets}
                    absent |= richer - there
        if richer and richer <= tied:
            yield "vegas.payout.ties"
        if richer and richer <= absent and all(theirs >= ours for _, (ours, theirs) in pairs):
            yield "vegas.payout.no-dice"

    def resumed(self, state: State, view: Message, wrong: Set[str]) -> Any:
        """Take over the winnings, the turn and the piles as they are, possible or not."""
        if wrong - _WINNINGS - {"turn", "casinos.bills"}:
            return None if "action" in wrong else self._with_dice(state, view, wrong)
        if "won" in wrong and len(view["won"]) == state.setup.players:
            won = (*map(largest_first, view["won"]), *state.won[state.setup.players :])
            returned = Counter(chain(state.returned, *state.won)) - Counter(chain(*won))
            state = evolve(state, won=won, returned=largest_first(returned.elements()))
            state = _overpaid(state, ())
        if len(view.get("money", ())) == state.setup.players:
            due = _overpaid(state, ()).money
            state = _overpaid(state, [a - b for a, b in zip(view["money"], due, strict=True)])
        if "casinos.bills" in wrong and state.phase != DEALING:
            casinos = (
                evolve(ours, bills=largest_first(self.pile(theirs))) if "bills" in theirs else ours
                for ours, theirs in zip(state.casinos, view["casinos"], strict=True)
            )
            state = evolve(state, casinos=tuple(casinos))
        may_roll = [seat for seat, hand in enumerate(state.hands) if hand]
        if "turn" in wrong and view["turn"] in may_roll and state.expects != "choice":
            state = evolve(state, turn=view["turn"])
        return state

    def _with_dice(self, state: State, view: Message, wrong: Set[str]) -> Any:
        """Lay the table out afresh, if the view says where the dice lie."""
        casinos = view.get("casinos", ())
        if len(casinos) != len(state.casinos) or not all("dice" in each for each in casinos):
            return None
        pairs = zip(view_of(state)["casinos"], casinos, strict=True)
        whole = {"round": state.round, "casinos": [ours | theirs for ours, theirs in pairs]}
        if wrong & {"round", "expects"} or _overpaid(state, ()) != state:
            return None
        return super().resumed(state, view | whole, wrong)

    def unknown(self, state: State) -> Set[str]:
        if state.is_over and _overpaid(state, ()) != state:
            level = state.money.count(max(state.money)) > 1
            return {"winners"} if level else set()  # The tie-break counts bills.
        return set()

    def faces(self, action: Action) -> Sequence[int]:
        return [die.face for die in action.dice] if isinstance(action, Roll) else ()

    def odds(self, state: State) -> Mapping[str, float]:
        if state.phase != DEALING:
            return super().odds(state)
        # The same odds, without the cost of fractions.
        return {f"deal {bill}": n / len(state.deck) for bill, n in Counter(state.deck).items()}

    def target(self, step: Step[State]) -> str:
        number = short_casino(step.before) if step.before.phase == DEALING else None
        return f"for {casino_name(number)}" if number else super().target(step)

    def unfair(self, step: Step[State]) -> tuple[str, ...]:
        if isinstance(step.action, Deal):
            return "vegas.deal.random", "vegas.setup.deck"
        return ("vegas.turn.roll",) if isinstance(step.action, Roll) else super().unfair(step)


def _totals(view: Message) -> list[int]:
    return list(view.get("money") or map(sum, view.get("won", ())))


def _overpaid(state: State, amounts: Sequence[int]) -> State:
    extras = tuple(extra for extra in state.extras if not isinstance(extra, Overpaid))
    return evolve(state, extras=(*extras, Overpaid(tuple(amounts))) if any(amounts) else extras)
