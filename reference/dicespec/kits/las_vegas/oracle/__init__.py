"""The base game's components, which actions are legal, and their odds, stated a second time."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from attrs import frozen

from dicespec.core.chance import FACES
from dicespec.core.game import Action, Phase
from dicespec.engine.parts import oracle
from dicespec.engine.parts.oracle import Fault, Judgement
from dicespec.engine.wording import spoken
from dicespec.formats import Record
from dicespec.las_vegas import PLAIN, Deal, Die, Pass, Place, Roll, Setup, State
from dicespec.las_vegas.dice import Bet, Hand, Kind
from dicespec.las_vegas.state import Bills, Choosing, Dealing, Over, Rolling

Awaited = tuple[str, tuple[type[Action], ...]]
"""The clause that makes a phase wait, and the kinds of action that it waits for."""

_DECK = {1: 6, 2: 8, 3: 8, 4: 6, 5: 6, 6: 5, 7: 5, 8: 5, 9: 5}
_AWAITED: dict[type[Phase], Awaited] = {
    Dealing: ("vegas.deal.minimum", (Deal,)),
    Rolling: ("vegas.turn.roll", (Roll,)),
    Choosing: ("vegas.turn.choose", (Place,)),
    Over: ("vegas.end.four-rounds", ()),
}


@frozen(kw_only=True)
class Box:
    """``hand`` is what each player starts a round with, and ``colours`` keep what they win."""

    casinos: int
    bills: Bills
    minimum: int
    hand: Hand
    colours: int
    rounds: int
    #: Bills and kinds of dice that leave play when they are used.
    spendable: tuple[int | Kind, ...] = ()


class ToDo(NamedTuple):
    """What is left of a game, weightiest first. Each part is bounded by the components."""

    rounds: int
    second_chances: int
    dice: int
    bills: int
    cards: int
    roll: bool


class Oracle(oracle.Oracle):
    def defaults(self) -> dict[str, tuple[object, str]]:
        deck = {tens * 10_000: count for tens, count in _DECK.items()}
        return {
            "tie-break": ("most-bills", "vegas.end.most-bills"),
            "deck": (deck, "vegas.setup.deck"),
            "rounds": (4, "vegas.end.four-rounds"),
            "dice": (8, "vegas.setup.dice"),
            "minimum": (50_000, "vegas.deal.minimum"),
            "first-player": ("rotates", "vegas.round.first-player"),
            "deal-order": ("by-casino", "vegas.deal.order"),
        }

    def box(self, setup: Setup) -> Box:
        """Count out the components, from the set-up's choices alone."""
        bills = descending(bill for bill, count in setup.deck for _ in range(count))
        return Box(
            casinos=6,
            bills=bills,
            minimum=setup.minimum,
            hand=(PLAIN,) * setup.dice,
            colours=setup.players,
            rounds=setup.rounds,
        )

    def seats(self, players: int) -> tuple[range, str]:
        """Say how many may play, and name the clause that settles it for so many."""
        return range(2, 6), "vegas.setup.players"

    def white_dice(self, players: int) -> tuple[int, tuple[str, ...]]:
        """Count the white dice there are for so many, with any clause that changes that."""
        return 8, ()

    def worth(self, bills: Iterable[int]) -> int:
        """Value a pile for the minimum."""
        return sum(bills)

    def next_casino(self, setup: Setup, piles: Iterable[Sequence[int]]) -> int | None:
        """Give the number of the casino that the next bill is for."""
        minimum, one_each = box(setup).minimum, setup.deal_order == "one-each"
        short = [
            (one_each and bool(pile), n)
            for n, pile in enumerate(piles, 1)
            if self.worth(pile) < minimum
        ]
        return min(short)[1] if short else None

    def colour_of(self, kind: Kind, seat: int) -> int:
        """Give the colour of a die in a seat's hand."""
        return seat

    def setup_faults(self, record: Record) -> Iterator[Fault]:
        """Say what keeps a set-up from being played."""
        allowed, clause = self.seats(record.players)
        if record.players not in allowed:
            yield (clause,)
        if record.first is not None and record.first not in range(record.players):
            yield ("vegas.setup.first-player",)

    def judge_setup(self, record: Record) -> Judgement:
        return Judgement(list(self.setup_faults(record)), [self.seats(record.players)[1]])

    def awaited(self, phase: Phase) -> Awaited:
        """Say what a phase waits for."""
        return _AWAITED[type(phase)]

    def judge(self, state: State, action: Action) -> Judgement:
        clause, kinds = self.awaited(state.phase)
        if isinstance(action, Pass) and isinstance(state.phase, Rolling | Choosing):
            return Judgement([("vegas.turn.no-pass",)])
        if not isinstance(action, kinds):
            return Judgement([(clause,)])
        return self.judge_awaited(state, action)

    def judge_awaited(self, state: State, action: Action) -> Judgement:
        """Rule on an action of a kind that the phase waits for."""
        if isinstance(action, Place):
            rolled = showing(state, action.number)
            return Judgement([] if rolled else [("vegas.turn.choose",)], ["vegas.turn.choose"])
        clauses = self.chance_clauses(state, action)
        dice = map(self.boxed_by, dict.fromkeys(self.dice_due(state)))
        return Judgement([] if self.odds(state, action) else [clauses], [*clauses, *dice])

    def chance_clauses(self, state: State, action: Action) -> tuple[str, ...]:
        """Name the clauses that say whether chance can do this."""
        if not isinstance(action, Deal):
            return (self.awaited(state.phase)[0],)
        buried = action.bill in state.returned and action.bill not in state.deck
        return ("vegas.deal.returned",) * buried + ("vegas.deal.random", self.boxed_by(action.bill))

    def boxed_by(self, piece: int | Kind) -> str:
        """Name the clause that says how many of a bill or a die there are."""
        return "vegas.setup.dice" if isinstance(piece, Kind) else "vegas.setup.deck"

    def choices(self, state: State) -> Sequence[Action]:
        return _PLACINGS if isinstance(state.phase, Choosing) else ()

    def dice_due(self, state: State) -> Hand:
        """List the dice that are about to be rolled."""
        return state.hands[state.turn] if isinstance(state.phase, Rolling) else ()

    def heap(self, state: State) -> Counter[Action]:
        """Count whatever one thing is about to be drawn from."""
        return _deals(state.deck) if Deal in self.awaited(state.phase)[1] else Counter()

    def odds(self, state: State, action: Action) -> Fraction:
        if not isinstance(action, Roll):
            items = self.heap(state)
            return Fraction(items[action], items.total() or 1)
        if tuple(sorted(die.kind for die in action.dice)) != self.dice_due(state):
            return Fraction(0)
        unsettled, ways = Counter(self.dice_due(state)), 1
        for die, count in Counter(action.dice).items():
            ways *= comb(unsettled[die.kind], count)
            unsettled[die.kind] -= count
        return Fraction(ways, 6 ** len(action.dice))

    def chance_keys(self, state: State) -> tuple[Hashable, Hashable]:
        if dice := self.dice_due(state):
            return (min(len(set(dice)), 2), len(dice) > 3), dice
        items = self.heap(state)
        return items.total() > 6, tuple(items.items())

    def faces(self, action: Action) -> Iterable[tuple[str, int]]:
        return [(kind.name, face) for face, kind in action.dice] if isinstance(action, Roll) else ()

    def to_do(self, state: State) -> ToDo:
        """Measure what is left of a game."""
        return ToDo(
            rounds=box(state.setup).rounds - state.round + (not state.is_over),
            second_chances=0,
            dice=-len(all_bets(state)),
            bills=len(state.deck) + len(state.returned),
            cards=0,
            roll=not isinstance(state.phase, Choosing),
        )


_PLACINGS = tuple(map(Place, FACES))


@lru_cache(maxsize=16)
def box(setup: Setup) -> Box:
    """Return the components of a set-up, variants included."""
    return Oracle.at(setup).box(setup)


@lru_cache(maxsize=1)
def _deals(deck: Bills) -> Counter[Action]:
    return Counter({Deal(bill): count for bill, count in Counter(deck).items()})


def descending(bills: Iterable[int]) -> Bills:
    """Order bills as a state keeps them."""
    return tuple(sorted(bills, reverse=True))


def exchanged(hand: Hand, kind: Kind, count: int) -> Hand:
    """Put so many dice of a kind in the place of plain ones."""
    kept = Counter(hand) - Counter({PLAIN: count})
    return tuple(sorted([*kept.elements(), *[kind] * count]))


def all_bets(state: State) -> list[Bet]:
    """List the dice on all the casinos."""
    return [bet for casino in state.casinos for bet in casino.bets]


def showing(state: State, number: int) -> list[Die]:
    """List the dice of the roll that show a number."""
    return [die for die in (state.roll.dice if state.roll else ()) if die.face == number]


@spoken.register
def _(bet: Bet) -> str:
    return f"{bet.die} of {'seat ' * (bet.die.kind.colour is None)}{bet.colour}"


spoken.register(Die, str)
spoken.register(Kind, lambda kind: kind.name)
