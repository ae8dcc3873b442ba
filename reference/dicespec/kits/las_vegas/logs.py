"""Las Vegas in a log, which may show piles in place of deals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from attrs import evolve

from dicespec.core.game import Action
from dicespec.engine.parts import logs
from dicespec.engine.parts.logs import Breach, Dealt
from dicespec.engine.parts.protocol import Message
from dicespec.engine.step import Step
from dicespec.kits.las_vegas import piles
from dicespec.las_vegas import Deal, Roll, State
from dicespec.las_vegas.deal import short_casino
from dicespec.las_vegas.events import BillsReturned, Cancelled, casino_name
from dicespec.las_vegas.state import DEALING, ROLLING, Bills, largest_first


class Logs(logs.Logs):
    starts = ("vegas.setup.first-player", "vegas.turn.first")
    ends = ("vegas.end.four-rounds",)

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

    def ignored(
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

    def faces(self, action: Action) -> Sequence[int]:
        dice = action.dice if isinstance(action, Roll) else ()
        return [die.face for die in sorted(dice, key=lambda die: die.kind)]

    def target(self, step: Step[State]) -> str:
        number = short_casino(step.before) if step.before.phase == DEALING else None
        return f"for {casino_name(number)}" if number else super().target(step)

    def unfair(self, step: Step[State]) -> tuple[str, ...]:
        if isinstance(step.action, Deal):
            return "vegas.deal.random", "vegas.setup.deck"
        return ("vegas.turn.roll",) if isinstance(step.action, Roll) else super().unfair(step)


def _totals(view: Message) -> list[int]:
    """Add up each seat's winnings. A field that is too long to report is text, and shows none."""
    lists = {name: value for name, value in view.items() if isinstance(value, list)}
    return lists.get("money") or [*map(sum, lists.get("won", ()))]
