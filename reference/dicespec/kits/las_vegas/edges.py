"""Las Vegas tables that random play seldom reaches, one function for each kind."""

from collections.abc import Iterator
from itertools import groupby
from random import Random

from dicespec import las_vegas
from dicespec.core.chance import FACES
from dicespec.core.game import Phase
from dicespec.kit import assembled
from dicespec.kits.las_vegas.oracle import Oracle, box, descending
from dicespec.las_vegas import Casino, Die, Roll, Setup, State
from dicespec.las_vegas.dice import Bet, Kind
from dicespec.las_vegas.state import Choosing, Extra, Rolling

Placed = tuple[int, Bet]
"""A casino's number, and a die on it."""


class Layout:
    """A table that is laid out as a round ends, and then wound back."""

    module = "edges"

    def __init__(self, setup: Setup, rng: Random, round_: int) -> None:
        self.setup, self.rng, self.round, self.box = setup, rng, round_, box(setup)
        self.bills = rng.sample(self.box.bills, len(self.box.bills))
        self.piles: list[list[int]] = [[] for _ in range(self.box.casinos)]
        oracle = Oracle.at(setup)
        while self.bills and (casino := oracle.next_casino(setup, self.piles)):
            self.piles[casino - 1].append(self.bills.pop())
        self.won: list[list[int]] = [[] for _ in range(self.box.colours)]
        self.returned: list[int] = []
        self.hands: list[list[Kind]] = [[] for _ in range(setup.players)]
        self.bets: list[Placed] = []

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

    def wind_back(self, share: float) -> None:
        """Return about this share of the dice to the hands."""
        for placed in [placed for placed in self.bets if self.rng.random() < share]:
            self.lift(placed)

    def lift(self, placed: Placed) -> None:
        """Take a die back, if it could still be in a hand."""
        colour, die = placed[1]
        if die.kind.colour is None:
            self.hands[colour].append(die.kind)
            self.bets.remove(placed)

    def extras(self) -> Iterator[Extra]:
        """Make up the variants' records."""
        return iter(())

    def state(self) -> State:
        """Return the table before a roll; or, if no die is in hand, before the last is placed."""
        phase: Phase = Rolling()
        if not any(self.hands):
            own = [(n, bet) for n, bet in self.bets if n in FACES and bet.die.kind.colour is None]
            if own:
                self.lift(last := self.rng.choice(own))
            else:  # The hands are so small that every die in them is used up when it is placed.
                self.hands[0].append(self.box.hand[0])
            phase = Choosing(Roll([last[1].die if own else Die(1, self.box.hand[0])]))
        if not self.bills:
            self.bills, self.returned = self.returned, []
        return State(
            setup=self.setup,
            round=self.round,
            turn=self.rng.choice([seat for seat, hand in enumerate(self.hands) if hand]),
            phase=phase,
            casinos=tuple(
                Casino(
                    descending(pile), tuple(sorted(bet for at, bet in self.bets if at == number))
                )
                for number, pile in enumerate(self.piles, 1)
            ),
            hands=tuple(tuple(sorted(hand)) for hand in self.hands),
            won=tuple(map(descending, self.won)),
            deck=descending(self.bills),
            returned=descending(self.returned),
            extras=tuple(self.extras()),
        )


def _layout(setup: Setup, rng: Random, earliest: int) -> Layout:
    rounds = box(setup).rounds
    round_ = rng.randint(min(earliest, rounds), rounds)
    table: Layout = assembled(Layout, las_vegas, setup.variants)(setup, rng, round_)
    return table


def _under_way(setup: Setup, rng: Random) -> Layout:
    table = _layout(setup, rng, earliest=1)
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
    table = _layout(setup, rng, earliest=2)
    table.bills.sort(key=lambda bill: bill not in table.box.spendable or rng.random() < 0.7)
    table.share_out(rng.randint(0, 2), rng.choice([0, 0, 1, 3]))
    table.place(alike=0, casinos=6)
    return table.state()


def level_finish(setup: Setup, rng: Random) -> State:
    """Lay out the last die of a game in which several colours have won the same money."""
    table = _layout(setup, rng, earliest=box(setup).rounds)
    money = rng.randrange(20_000, 160_000, 10_000)
    for colour in rng.sample(range(table.box.colours), table.box.colours):
        table.win_exactly(colour, money - rng.choice([0, 0, 0, 10_000]))
    table.place(alike=table.box.colours + 1, casinos=1)
    return table.state()
