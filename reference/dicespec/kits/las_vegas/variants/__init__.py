"""What the tools know of one variant of Las Vegas, and the box that the variants fill.

A variant is a record of data and functions, at the foot of a module of this package. Each module of
the base kit loops over the variants in play, and uses the fields that are listed under its name.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from attrs import evolve, frozen

from dicespec.core.game import Action, Phase
from dicespec.engine.fields import Fields, Reader
from dicespec.engine.kit import Switch
from dicespec.engine.oracle import Judgement, Proposal
from dicespec.engine.proofs import Proof, Work
from dicespec.engine.views import Feature
from dicespec.las_vegas import PLAIN, VARIANTS, Casino, Die, Setup, State
from dicespec.las_vegas.dice import Bet, Colour, Hand, Kind, Stakes
from dicespec.las_vegas.state import Bills, Extra

if TYPE_CHECKING:
    from dicespec.kits.las_vegas.model import Model

Component = int | Kind | str
"""A bill, a kind of die in each hand, ``"casinos"`` or ``"colours"``."""

Names = Mapping[Colour, str]


@frozen(kw_only=True)
class Box:
    """``hand`` is what each player starts a round with, and ``colours`` keep what they win."""

    casinos: int
    bills: Bills
    minimum: int
    hand: Hand
    colours: int
    #: All the dice of the colours that have no seat, and the colour of each kind of them.
    unseated: Hand = ()
    owners: Mapping[Kind, int] = {}
    #: Bills and kinds of dice that leave play when they are used.
    spendable: tuple[int | Kind, ...] = ()
    #: What a bill counts towards the minimum if not its amount, and a die if not one.
    worths: Mapping[int, int] = {}
    weights: Mapping[Kind, int] = {}
    #: The clauses that say how many there are of what the variants change, the most general last.
    clauses: Mapping[Component, tuple[str, ...]] = {}

    @property
    def kinds(self) -> set[Kind]:
        """The kinds of die in the game."""
        return {*self.hand, *self.unseated}

    def worth(self, pile: Iterable[int]) -> int:
        """Value a pile for the minimum."""
        return sum([self.worths.get(bill, bill) for bill in pile])

    def clause_of(self, piece: int | Kind) -> str:
        """Name the clause that puts a bill or a die in the box."""
        if piece in self.clauses:
            return self.clauses[piece][-1]
        return "vegas.setup.dice" if isinstance(piece, Kind) else "vegas.setup.deck"

    def citing(self, component: Component, *clauses: str) -> Self:
        """Note which clauses say how many of a component there are."""
        return evolve(self, clauses={component: clauses, **self.clauses})

    def with_bills(self, bill: int, count: int, clause: str) -> Self:
        """Add so many bills to the deck."""
        return evolve(self, bills=descending([*self.bills, *[bill] * count])).citing(bill, clause)

    def with_dice(self, kind: Kind, count: int, clause: str) -> Self:
        """Put so many dice of a kind in the place of plain ones, in each hand."""
        kept = Counter(self.hand) - Counter({PLAIN: count})
        hand = tuple(sorted([*kept.elements(), *[kind] * count]))
        return evolve(self, hand=hand).citing(kind, clause)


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


class Field(NamedTuple):
    """A field of a position, and the ``clause`` that it breaks by disagreeing with the others."""

    read: Reader
    write: Callable[[State], object]
    clause: str = ""
    in_view: bool = True
    #: Whether only a house rule can make it matter, so that no other position has it.
    for_house_rules: bool = False


class CasinoField(NamedTuple):
    """A field of each casino, or of ``only`` one."""

    read: Reader
    write: Callable[[Setup, Casino], object]
    only: int | None = None


@frozen(kw_only=True)
class Variant:
    """One variant. Every field but the name may be left out."""

    name: str

    # oracle
    switches: Mapping[str, Switch] = {}
    #: How many may play, and the clause that says so.
    seats: tuple[range, str] | None = None
    judge_setup: Callable[[Proposal], Judgement] = lambda _: Judgement([])
    box: Callable[[Box, Setup], Box] = lambda boxed, _: boxed
    #: Its choices and cards for so many players, whether or not they can be legal.
    actions: Callable[[int], Iterable[Action]] = lambda _: ()
    #: Each says what a table waits for in one phase.
    waits: Mapping[type[Phase], Callable[[Any], Awaited]] = {}
    #: Each rules on one kind of choice, when the table waits for it.
    judges: Mapping[type[Action], Callable[[State, Any], Judgement]] = {}

    # model
    #: Each carries out one kind of action in one phase.
    plays: Mapping[tuple[type[Phase], type[Action]], Callable[["Model", Any], None]] = {}
    #: Names a phase that must still come between the deal and the first turn.
    opening: Callable[["Model"], Phase | None] = lambda _: None
    #: Follows the placing of dice on a casino. It holds up play if it changes the phase.
    after_placing: Callable[["Model", int, list[Die]], None] = lambda _model, _casino, _dice: None
    #: Comes once all the dice are placed, and says whether the payout must wait.
    before_payout: Callable[["Model"], bool] = lambda _: False
    #: The casinos that rank their bets in a way of their own.
    rankings: Mapping[int, Callable[[list[Bet]], Stakes]] = {}
    after_payout: Callable[["Model"], None] = lambda _: None
    ending: Callable[["Model"], None] | None = None
    #: Looks back over an action, and cites its clauses that had a say in the base game's part.
    review: Callable[["Model"], None] = lambda _: None

    # notation
    kinds: tuple[Kind, ...] = ()
    verbs: Mapping[str, Callable[[str], Action]] = {}
    fields: Mapping[str, Field] = {}
    casino_fields: Mapping[str, CasinoField] = {}
    #: Adds to a casino, given its set-up, its number and its fields.
    casino: Callable[[Casino, Setup, int, Fields], Casino] = lambda laid, _setup, _n, _fields: laid
    #: Adds the rest of a position's fields to a table that has its casinos, hands and winnings.
    lay_out: Callable[[State, Fields], State] = lambda state, _: state

    # positions
    #: Says whether a set-up brings into play each of its clauses that only some do.
    reaches: Callable[[Proposal], Mapping[str, bool]] = lambda _: {}
    #: At the end of a round, sets up its close calls and takes back about this share of its dice.
    arrange: Callable[["Model", Random, float], None] = lambda _table, _rng, _share: None
    #: Makes up its record in a state.
    extra: Callable[["Model", Random], Extra] | None = None

    # picture
    facts: Callable[[State, Colour], dict[str, str]] = lambda _state, _colour: {}
    note: Callable[[State, Names], str] = lambda _state, _who: ""
    status: Callable[[State, Names], str] = lambda _state, _who: ""
    effect: Callable[[Action, Sequence[str]], str] = lambda _choice, _names: ""
    cards: Callable[[Setup], Iterable[Action]] = lambda _: ()
    features: Callable[[State], Mapping[str, Feature]] = lambda _: {}

    # protocol and values
    #: The fields of a view in which its clauses take effect.
    shown_in: Mapping[str, str] = {}
    #: The most that it pays a seat in a round, besides bills.
    bonus: int = 0

    # proofs
    proofs: Callable[[Work], Iterable[Proof]] = lambda _: ()
    #: Its clauses that a proof of the base game covers.
    also_proved: Mapping[Proof, Sequence[str]] = {}
    #: The most dice that a player can hold beside those of the box's hand.
    borrowed: Callable[[Setup], Iterable[Kind]] = lambda _: ()


_VARIANTS: dict[str, Variant] = {}


def join(*variants: Variant) -> None:
    """Take in the variants, in the order in which they change the game."""
    _VARIANTS.update((variant.name, variant) for variant in variants)


@cache
def variants(names: tuple[str, ...] = VARIANTS) -> tuple[Variant, ...]:
    """Return the variants of these names, or else all of them."""
    return tuple(variant for name, variant in _VARIANTS.items() if name in names)


@lru_cache(maxsize=16)
def box(setup: Setup) -> Box:
    """Count out the components, from the set-up's choices alone."""
    boxed = Box(
        casinos=6,
        bills=descending(bill for bill, count in setup.deck for _ in range(count)),
        minimum=setup.minimum,
        hand=(PLAIN,) * setup.dice,
        colours=setup.players,
    )
    for variant in variants(setup.variants):
        boxed = variant.box(boxed, setup)
    return boxed


def descending(bills: Iterable[int]) -> Bills:
    """Order bills as a state keeps them."""
    return tuple(sorted(bills, reverse=True))
