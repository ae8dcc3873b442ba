"""Las Vegas tables that random play seldom reaches, and actions that are nearly legal."""

from collections.abc import Container, Iterator
from functools import cache
from itertools import cycle, groupby
from random import Random

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.chance import FACES
from dicespec.core.game import Action, Phase
from dicespec.engine.kit import Positions
from dicespec.engine.oracle import Proposal
from dicespec.kits.las_vegas.oracle import actions_of, all_actions, awaited, next_casino
from dicespec.kits.las_vegas.variant import box, descending, variants
from dicespec.las_vegas.dice import PLAIN, WHITE_DIE, Bet, Deal, Die, Kind, Roll
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import Casino, Choosing, Extra, Rolling, State

Placing = tuple[int, Bet]
"""A casino's number, and a die on it."""


class Layout:
    """A table that is laid out as a round ends, and then wound back."""

    def __init__(self, setup: Setup, rng: Random, round_: int) -> None:
        self.setup, self.rng, self.round = setup, rng, round_
        self.box, self.variants = box(setup), variants(setup.variants)
        self.bills = rng.sample(self.box.bills, len(self.box.bills))
        self.piles: list[list[int]] = [[] for _ in range(self.box.casinos)]
        while self.bills and (casino := next_casino(setup, self.piles)):
            self.piles[casino - 1].append(self.bills.pop())
        self.won: list[list[int]] = [[] for _ in range(self.box.colours)]
        self.returned: list[int] = []
        self.hands: list[list[Kind]] = [[] for _ in range(setup.players)]
        self.bets: list[Placing] = []

    def share_out(self, undealt: int, returned: int) -> None:
        """Let earlier rounds have used up all but so many bills."""
        self.bills, used = self.bills[:undealt], self.bills[undealt:]
        for bill in (bill for bill in used if bill not in self.box.spendable):
            heap = self.returned if len(self.returned) < returned else self.rng.choice(self.won)
            heap.append(bill)

    def win_exactly(self, colour: int, money: int) -> None:
        """Give a colour bills that add up to this, or as near as the deck allows."""
        for _ in range(8):
            bills: list[int] = []
            for bill in self.rng.sample(self.bills, len(self.bills)):
                if bill not in self.box.spendable and sum(bills) + bill <= money:
                    bills.append(bill)
            if sum(bills) == money:
                break
        self.won[colour] = bills
        for bill in bills:
            self.bills.remove(bill)

    def dice(self) -> dict[int, list[Kind]]:
        """List the dice of each colour that are on the casinos when a round ends."""
        own = [k for k in self.box.hand if k.colour is None and k not in self.box.spendable]
        dice = dict.fromkeys(range(self.setup.players), own)
        return dice | {k.colour: [*alike] for k, alike in groupby(self.box.unseated) if k.colour}

    def place(self, alike: int, casinos: int) -> None:
        """Put every die on so many numbered casinos; so many colours do so in the same way."""
        rng, dice = self.rng, sorted(self.dice().items())
        crowded, most = rng.sample(FACES, casinos), max(len(kinds) for _, kinds in dice)
        pattern = rng.choices(crowded, k=most)
        for rank, (colour, kinds) in enumerate(rng.sample(dice, len(dice))):
            faces = pattern if rank < alike else rng.choices(crowded, k=most)
            self.bets += [(die.face, Bet(colour, die)) for die in map(Die, faces, kinds)]

    def contest(self) -> None:
        """Set up the close calls that a variant has rules for."""
        for variant in self.variants:
            if variant.contest:
                variant.contest(self)

    def wind_back(self, share: float) -> None:
        """Return about this share of the dice to the hands."""
        for placing in self.some(share, range(self.setup.players)):
            self.lift(placing, placing[1].colour)
        for variant in self.variants:
            if variant.wind_back:
                variant.wind_back(self, share)

    def some(self, share: float, colours: Container[int]) -> list[Placing]:
        """Pick about this share of the dice that these colours have placed."""
        return [
            each for each in self.bets if each[1].colour in colours and self.rng.random() < share
        ]

    def lift(self, placing: Placing, seat: int) -> None:
        """Take a die back into a hand."""
        self.hands[seat].append(placing[1].die.kind)
        self.bets.remove(placing)

    def extras(self) -> tuple[Extra, ...]:
        """Make up the variants' records."""
        return tuple(variant.extra(self) for variant in self.variants if variant.extra)

    def state(self) -> State:
        """Return the table before a roll; or, if no die is in hand, before the last is placed."""
        phase: Phase = Rolling()
        if not any(self.hands):
            own = [(n, bet) for n, bet in self.bets if n in FACES and bet.die.kind.colour is None]
            if own:
                self.lift(last := self.rng.choice(own), last[1].colour)
            else:  # The hands are so small that every die in them is used up when it is placed.
                self.hands[0].append(self.box.hand[0])
            phase = Choosing(Roll([last[1].die if own else Die(1, self.box.hand[0])]))
        extras = self.extras()
        if not self.bills:
            self.bills, self.returned = self.returned, []
        casinos = (
            Casino(descending(pile), tuple(sorted(bet for at, bet in self.bets if at == number)))
            for number, pile in enumerate(self.piles, 1)
        )
        return State(
            setup=self.setup,
            round=self.round,
            turn=self.rng.choice([seat for seat, hand in enumerate(self.hands) if hand]),
            phase=phase,
            casinos=tuple(casinos),
            hands=tuple(tuple(sorted(hand)) for hand in self.hands),
            won=tuple(map(descending, self.won)),
            deck=descending(self.bills),
            returned=descending(self.returned),
            extras=extras,
        )


def _under_way(setup: Setup, rng: Random) -> Layout:
    table = Layout(setup, rng, rng.randint(1, setup.rounds))
    table.share_out(max(0, len(table.bills) - 8 * (table.round - 1)), rng.randint(0, 5))
    return table


def mid_round(setup: Setup, rng: Random) -> State:
    """Lay out any stage of a round."""
    table = _under_way(setup, rng)
    table.place(alike=0, casinos=rng.randint(2, 6))
    table.contest()
    table.wind_back(rng.choice([0.05, 0.1, 0.2, 0.5]))
    return table.state()


def multiway_tie(setup: Setup, rng: Random) -> State:
    """Lay out a round whose last die leaves several colours level, or all of them."""
    table = _under_way(setup, rng)
    table.place(alike=rng.randint(2, max(3, table.box.colours)), casinos=rng.randint(1, 5))
    table.contest()
    return table.state()


def empty_deck(setup: Setup, rng: Random) -> State:
    """Lay out the end of a round with at most two bills undealt, and a few returned."""
    table = Layout(setup, rng, rng.randint(min(2, setup.rounds), setup.rounds))
    table.bills.sort(key=lambda bill: bill not in table.box.spendable or rng.random() < 0.7)
    table.share_out(rng.randint(0, 2), rng.choice([0, 0, 1, 3]))
    table.place(alike=0, casinos=6)
    return table.state()


def level_finish(setup: Setup, rng: Random) -> State:
    """Lay out the last die of a game in which several colours have won the same money."""
    table, money = Layout(setup, rng, setup.rounds), rng.randrange(20_000, 160_000, 10_000)
    for colour in rng.sample(range(table.box.colours), table.box.colours):
        table.win_exactly(colour, money - rng.choice([0, 0, 0, 10_000]))
    table.place(alike=table.box.colours + 1, casinos=1)
    return table.state()


def impossible(state: State) -> Iterator[tuple[str, State, str]]:
    """Spoil a table in several ways. Yield what was done, the table, and the clause broken."""
    boxed = box(state.setup)
    extra = descending((*state.won[0], max(boxed.bills)))
    yield "a bill too many", evolve(state, won=(extra, *state.won[1:])), "vegas.setup.bills"
    if len(state.deck) > 1 and state.deck[0] not in boxed.spendable:
        yield "a bill too few", evolve(state, deck=state.deck[1:]), "vegas.setup.bills"
    if isinstance(state.phase, Rolling):
        first, *others = state.casinos
        bets = tuple(sorted((*first.bets, *[Bet(0, Die(1))] * (len(boxed.hand) + 1))))
        casinos = Casino(first.bills, bets), *others
        yield "too many dice on a casino", evolve(state, casinos=casinos), "vegas.setup.dice"
        yield "a round too many", evolve(state, round=boxed.rounds + 1), "vegas.end.four-rounds"


def reaches(proposal: Proposal) -> dict[str, bool]:
    """Say whether a set-up brings into play each clause that only some do."""
    return {
        "vegas.setup.players": 2 <= proposal.players <= 5,
        "vegas.turn.skip": 2 <= proposal.players <= 8,
        **{clause: reached for v in variants() for clause, reached in v.reaches(proposal).items()},
    }


# Actions


def near_misses(state: State) -> list[Action]:
    """List actions that a careless program might allow here. Some may be legal."""
    due, near = awaited(state), list[Action]()
    if dice := [Die(2, kind) for kind in due.dice]:
        swapped = Die(2, PLAIN if dice[-1].kind != PLAIN else WHITE_DIE)
        rolls = (dice[1:], dice[:-1], [*dice, dice[0]], [*dice[:-1], swapped])
        near += map(Roll, filter(None, rolls))
    elif Deal in due.kinds:
        near += map(Deal, sorted({*box(state.setup).bills, 100_000} - set(state.deck))[-12:])
    elif due.heap:
        near += actions_of(state.setup, *due.kinds)
    return near + _one_of_each()


@cache
def _one_of_each() -> list[Action]:
    """List the first action of each kind that any variant has, in play or not."""
    return [next(alike) for _, alike in groupby(all_actions(las_vegas.VARIANTS, 1), type)]


def is_foreign(setup: Setup, action: Action) -> bool:
    """Whether an action has a verb or a piece of a variant that is not in play."""
    if isinstance(action, Roll):
        return not set(action.hand) <= box(setup).kinds
    if isinstance(action, Deal):
        return action.bill < 0 and action.bill not in box(setup).bills
    unknown = type(action) not in map(type, actions_of(setup, Action))
    return unknown or any(each.is_foreign(box(setup), action) for each in variants(setup.variants))


def hasten(_state: State, action: Action, rng: Random) -> Action:
    """Crowd the dice onto a few casinos, where they tie."""
    if not isinstance(action, Roll):
        return action
    faces = rng.choice([(1,), (1,), (1,), (2,), (3,), (1, 2), (1, 2)])
    return Roll([Die(rng.choice(faces), die.kind) for die in action.dice])


def refit(wanted: Action, possible: Action) -> Action:
    """Give the dice that can be rolled the faces that were wanted."""
    if not (isinstance(wanted, Roll) and isinstance(possible, Roll)):
        return possible
    faces = cycle(die.face for die in wanted.dice)
    return Roll([Die(next(faces), die.kind) for die in possible.dice])


POSITIONS = Positions(
    edges=(mid_round, multiway_tie, empty_deck, level_finish),
    sample=(40, 200),
    near_misses=near_misses,
    impossible=impossible,
    hasten=hasten,
    stage=lambda state: state.round,
    reaches=reaches,
    themes=lambda: [variant.theme for variant in variants() if variant.theme],
    is_foreign=is_foreign,
    refit=refit,
)
