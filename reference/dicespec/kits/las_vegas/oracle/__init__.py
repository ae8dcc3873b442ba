"""The base game's components, which actions are legal, and their odds, stated a second time."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple, Self

from attrs import evolve, field, frozen

from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.engine.assertions import spoken
from dicespec.engine.parts import oracle
from dicespec.engine.parts.oracle import Fault, Judgement
from dicespec.formats import Record
from dicespec.las_vegas import PLAIN, Deal, Die, Pass, Place, Roll, Setup, State
from dicespec.las_vegas.dice import Bet, Hand, Kind
from dicespec.las_vegas.state import Bills, Choosing, Dealing, Rolling

_DECK = {1: 6, 2: 8, 3: 8, 4: 6, 5: 6, 6: 5, 7: 5, 8: 5, 9: 5}

Component = int | Kind | str
"""A bill, a kind of die in each hand, ``"casinos"`` or ``"colours"``."""


@frozen(kw_only=True)
class Box:
    """``hand`` is what each player starts a round with, and ``colours`` keep what they win."""

    casinos: int
    bills: Bills
    minimum: int
    hand: Hand
    colours: int
    rounds: int
    #: All the dice of the colours that have no seat.
    unseated: Hand = ()
    #: Bills and kinds of dice that leave play when they are used.
    spendable: tuple[int | Kind, ...] = ()
    #: The clauses that say how many there are of what the variants change, the most general last.
    clauses: Mapping[Component, tuple[str, ...]] = field(factory=dict)

    @property
    def kinds(self) -> set[Kind]:
        """The kinds of die in the game."""
        return {*self.hand, *self.unseated}

    def citing(self, component: Component, *clauses: str) -> Self:
        """Note which clauses say how many of a component there are."""
        return evolve(self, clauses={component: clauses, **self.clauses})

    def clause_of(self, piece: int | Kind) -> str:
        """Name the clause that puts a bill or a die in the box."""
        if piece in self.clauses:
            return self.clauses[piece][-1]
        return "vegas.setup.dice" if isinstance(piece, Kind) else "vegas.setup.deck"


class Awaited(NamedTuple):
    """The ``kinds`` of action that a table waits for, and the ``clause`` that makes it wait."""

    clause: str
    kinds: tuple[Any, ...]
    #: The dice that are about to be rolled.
    dice: Hand = ()
    #: The bills, cards or rivals of which one is about to be drawn.
    heap: tuple[Hashable, ...] = ()
    #: The clauses that say what chance can do, if that is not for ``clause`` alone.
    outcome_clauses: tuple[str, ...] = ()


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

    def actions(self, players: int) -> list[Action]:
        """List every choice and card, whether or not it can be legal, and one of any other kind."""
        return [Pass(), Deal(50_000), Roll([1]), *map(Place, FACES)]

    def awaited(self, state: State) -> Awaited:
        """Say what a table waits for."""
        if isinstance(state.phase, Choosing):
            return Awaited("vegas.turn.choose", (Place,))
        if isinstance(state.phase, Rolling):
            return Awaited("vegas.turn.roll", (Roll,), dice=state.hands[state.turn])
        if isinstance(state.phase, Dealing):
            return Awaited("vegas.deal.minimum", (Deal,), heap=state.deck)
        return Awaited("vegas.end.four-rounds", ())

    def choices(self, state: State) -> Sequence[Action]:
        awaited = self.awaited(state)
        return () if awaited.dice or awaited.heap else actions_of(state.setup, *awaited.kinds)

    def judge(self, state: State, action: Action) -> Judgement:
        if isinstance(action, Pass) and isinstance(state.phase, Rolling | Choosing):
            return Judgement([("vegas.turn.no-pass",)])
        awaited = self.awaited(state)
        if not isinstance(action, awaited.kinds):
            return Judgement([(awaited.clause,)])
        if not (awaited.dice or awaited.heap):
            return self.judge_choice(state, action)
        clauses, boxed = awaited.outcome_clauses or (awaited.clause,), box(state.setup)
        if isinstance(action, Deal):
            buried = action.bill in state.returned and action.bill not in state.deck
            clauses = ("vegas.deal.returned",) * buried
            clauses += "vegas.deal.random", boxed.clause_of(action.bill)
        dice = map(boxed.clause_of, dict.fromkeys(awaited.dice))
        return Judgement([] if self.odds(state, action) else [clauses], [*clauses, *dice])

    def judge_choice(self, state: State, action: Action) -> Judgement:
        """Rule on a choice of a kind that the table waits for."""
        rolled = isinstance(action, Place) and showing(state, action.number)
        return Judgement([] if rolled else [("vegas.turn.choose",)], ["vegas.turn.choose"])

    def odds(self, state: State, action: Action) -> Fraction:
        awaited = self.awaited(state)
        if not isinstance(action, Roll):
            return Fraction(_draws(awaited)[action], len(awaited.heap) or 1)
        if tuple(sorted(die.kind for die in action.dice)) != awaited.dice:
            return Fraction(0)
        unsettled, ways = Counter(awaited.dice), 1
        for die, count in Counter(action.dice).items():
            ways *= comb(unsettled[die.kind], count)
            unsettled[die.kind] -= count
        return Fraction(ways, 6 ** len(action.dice))

    def chance_keys(self, state: State) -> tuple[Hashable, Hashable]:
        awaited = self.awaited(state)
        if dice := awaited.dice:
            return (min(len(set(dice)), 2), len(dice) > 3), dice
        return len(awaited.heap) > 6, tuple(_draws(awaited).items())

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


@lru_cache(maxsize=16)
def box(setup: Setup) -> Box:
    """Return the components of a set-up, variants included."""
    return Oracle.at(setup).box(setup)


@lru_cache(maxsize=64)
def actions_of(setup: Setup, *kinds: Any) -> tuple[Action, ...]:
    """Pick out some kinds of a set-up's ``Oracle.actions``."""
    return tuple(a for a in Oracle.at(setup).actions(setup.players) if isinstance(a, kinds))


@lru_cache(maxsize=1)
def _draws(awaited: Awaited) -> Counter[Action]:
    return Counter({awaited.kinds[0](item): n for item, n in Counter(awaited.heap).items()})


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
