"""Build Las Vegas tables, above all those that random play seldom reaches."""

from collections.abc import Iterator
from random import Random

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE, Casino, Die, Roll, Setup, State
from dicespec.las_vegas.boulevard import KICKER, RAINBOW, RIVAL_DICE
from dicespec.las_vegas.boulevard.action_cards import ActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.dice import Bet, Kind
from dicespec.las_vegas.state import Choosing, Extra, Rolling
from dicespec.verification.las_vegas.box import RIVALS, ROUNDS, box, descending, worth
from dicespec.verification.las_vegas.effects import rival_dice

_SLOT = 6
#: Pairs of bets on the slot machine that are level on pips, or on which pips and highest disagree.
_CLOSE_CALLS = (
    *(([1, 4], [2, 3]), ([2, 6], [3, 5]), ([1, 5], [3, 3]), ([6], [3, 3])),
    *(([1, 5], [3, 4]), ([1, 6], [4, 5]), ([1, 6], [4, 4])),
)


class _Table:
    """A table that is laid out as a round ends, and then wound back."""

    def __init__(self, setup: Setup, rng: Random, round_: int) -> None:
        self.setup, self.rng, self.round, self.box = setup, rng, round_, box(setup)
        self.bills = rng.sample(self.box.bills, len(self.box.bills))
        self.piles: list[list[int]] = [[] for _ in range(self.box.casinos)]
        for pile in self.piles:
            while self.bills and worth(tuple(pile)) < self.box.minimum:
                pile.append(self.bills.pop())
        self.won: list[list[int]] = [[] for _ in range(self.box.colours)]
        self.returned: list[int] = []
        self.bonuses = [0] * setup.players
        self.hands: list[list[Kind]] = [[] for _ in range(setup.players)]
        self.bets: list[tuple[int, Bet]] = []

    def share_out(self, undealt: int, returned: int) -> None:
        """Let earlier rounds have used up all but so many bills."""
        self.bills, used = self.bills[:undealt], self.bills[undealt:]
        for bill in (bill for bill in used if bill != RAINBOW):
            heap = self.returned if len(self.returned) < returned else self.rng.choice(self.won)
            heap.append(bill)

    def win_exactly(self, colour: int, money: int) -> None:
        """Give a colour bills and bonuses that add up to this, or as near as the deck allows."""
        if "bonus-cards" in self.setup.variants and money > 60_000 and self.rng.random() < 0.5:
            self.bonuses[colour], money = 50_000, money - 50_000
        for _ in range(8):
            bills: list[int] = []
            for bill in self.rng.sample(self.bills, len(self.bills)):
                if bill != RAINBOW and sum(bills) + bill <= money:
                    bills.append(bill)
            if sum(bills) == money:
                break
        self.won[colour] = bills
        self.bonuses = [paid * bool(won) for paid, won in zip(self.bonuses, self.won, strict=False)]
        for bill in bills:
            self.bills.remove(bill)

    def place(self, alike: int, casinos: int) -> None:
        """Put every die on so many numbered casinos; so many colours do so in the same way."""
        rng = self.rng
        crowded = rng.sample(FACES, casinos)
        pattern = rng.choices(crowded, k=10)
        colours = rng.sample(sorted(self._dice().items()), len(self._dice()))
        for rank, (colour, kinds) in enumerate(colours):
            faces = pattern if rank < alike else rng.choices(crowded, k=10)
            dice = map(Die, faces, kinds)
            self.bets += [(die.face - 1, Bet(colour, die)) for die in dice]

    def _dice(self) -> dict[int, list[Kind]]:
        own = [kind for kind in self.box.hand if kind not in {KICKER, WHITE_DIE}]
        dice = dict.fromkeys(range(self.setup.players), own)
        if white := self.box.hand.count(WHITE_DIE) * self.setup.players:
            dice[WHITE] = [WHITE_DIE] * (white + self.box.spares)
        if "solitaire" in self.setup.variants:
            dice |= {rival: [kind] * 8 for rival, kind in RIVAL_DICE.items()}
        return dice

    def play_the_slot_machine(self) -> None:
        """Move a few dice there that are level, or nearly so."""
        if self.box.casinos <= _SLOT:
            return
        one, other = self.rng.sample(range(self.setup.players), 2)
        faces = self.rng.choice(_CLOSE_CALLS)
        claims = {one: faces[0], other: faces[1], WHITE: self.rng.choice([*faces, []])}
        for colour, numbers in claims.items():
            mine = [entry for entry in self.bets if entry[1].colour == colour]
            for entry, face in zip(self.rng.sample(mine, len(mine)), numbers, strict=False):
                self.bets.remove(entry)
                self.bets.append((_SLOT, Bet(colour, Die(face, entry[1].die.kind))))

    def wind_back(self, share: float) -> None:
        """Return about this share of the dice to the hands."""
        rng, opener = self.rng, self.rng.choice(RIVALS)
        white = [*range(self.setup.players)] * self.box.hand.count(WHITE_DIE)
        rng.shuffle(white)
        for entry in [entry for entry in self.bets if rng.random() < share]:
            colour, die = entry[1]
            if die.kind.colour is None or (colour == WHITE and white):
                self.hands[white.pop() if colour == WHITE else colour].append(die.kind)
                self.bets.remove(entry)
            elif colour not in {WHITE, opener}:
                self.bets.remove(entry)
        for hand in self.hands:
            hand += [kind for kind in self.box.hand if kind == KICKER and rng.random() < 2 * share]
        if "solitaire" in self.setup.variants:
            self.hands[0] += rival_dice([bet for _, bet in self.bets])

    def state(self) -> State:
        """Return the table before a roll; or, if no die is in hand, before the last is placed."""
        phase: Rolling | Choosing = Rolling()
        if not any(self.hands):
            own = [e for e in self.bets if e[0] != _SLOT and e[1].die.kind.colour is None]
            self.bets.remove(last := self.rng.choice(own))
            self.hands[last[1].colour].append(last[1].die.kind)
            phase = Choosing(Roll([last[1].die]))
        if not self.bills:
            self.bills, self.returned = self.returned, []
        return State(
            setup=self.setup,
            round=self.round,
            turn=self.rng.choice([seat for seat, hand in enumerate(self.hands) if hand]),
            phase=phase,
            casinos=tuple(
                Casino(descending(pile), tuple(sorted(bet for at, bet in self.bets if at == index)))
                for index, pile in enumerate(self.piles)
            ),
            hands=tuple(tuple(sorted(hand)) for hand in self.hands),
            won=tuple(map(descending, self.won)),
            deck=descending(self.bills),
            returned=descending(self.returned),
            extras=tuple(self._cards()),
        )

    def _cards(self) -> Iterator[Extra]:
        rng, players = self.rng, self.setup.players
        if "bonus-cards" in self.setup.variants:
            yield Bonuses(tuple(rng.sample(self.box.bonus_cards, players)), tuple(self.bonuses))
        if "action-cards" in self.setup.variants:
            deck = [card for card, count in self.setup.action_deck for _ in range(count)]
            cards = [rng.choice([card, card, "used"]) for card in rng.sample(deck, players)]
            yield ActionCards(tuple(cards))


def _under_way(setup: Setup, rng: Random) -> _Table:
    table = _Table(setup, rng, rng.randint(1, ROUNDS))
    table.share_out(max(0, len(table.bills) - 8 * (table.round - 1)), rng.randint(0, 5))
    return table


def mid_round(setup: Setup, rng: Random) -> State:
    """Lay out any stage of a round."""
    table = _under_way(setup, rng)
    table.place(alike=0, casinos=rng.randint(2, 6))
    table.play_the_slot_machine()
    table.wind_back(rng.choice([0.05, 0.1, 0.2, 0.5]))
    return table.state()


def multiway_tie(setup: Setup, rng: Random) -> State:
    """Lay out a round whose last die leaves several colours level, or all of them."""
    table = _under_way(setup, rng)
    table.place(alike=rng.randint(2, max(3, table.box.colours)), casinos=rng.randint(1, 5))
    table.play_the_slot_machine()
    return table.state()


def empty_deck(setup: Setup, rng: Random) -> State:
    """Lay out the end of a round with at most two bills undealt, and a few returned."""
    table = _Table(setup, rng, rng.randint(2, ROUNDS))
    table.bills.sort(key=lambda bill: bill != RAINBOW or rng.random() < 0.7)
    table.share_out(rng.randint(0, 2), rng.choice([0, 0, 1, 3]))
    table.place(alike=0, casinos=6)
    return table.state()


def level_finish(setup: Setup, rng: Random) -> State:
    """Lay out the last die of a game in which several colours have won the same money."""
    table = _Table(setup, rng, ROUNDS)
    money = rng.randrange(20_000, 160_000, 10_000)
    for colour in rng.sample(range(table.box.colours), table.box.colours):
        table.win_exactly(colour, money - rng.choice([0, 0, 0, 10_000]))
    table.place(alike=table.box.colours + 1, casinos=1)
    return table.state()


def impossible(state: State) -> Iterator[tuple[str, State, str]]:
    """Spoil a table in several ways; yield each with what was done, and the clause it breaks."""
    extra = descending((*state.won[0], max(box(state.setup).bills)))
    yield "a bill too many", evolve(state, won=(extra, *state.won[1:])), "vegas.setup.bills"
    if len(state.deck) > 1 and state.deck[0] != RAINBOW:
        yield "a bill too few", evolve(state, deck=state.deck[1:]), "vegas.setup.bills"
    if isinstance(state.phase, Rolling):
        first = state.casinos[0]
        bets = tuple(sorted((*first.bets, *[Bet(0, Die(1, PLAIN))] * 9)))
        casinos = Casino(first.bills, bets), *state.casinos[1:]
        yield "nine dice on a casino", evolve(state, casinos=casinos), "vegas.setup.dice"
        yield "a fifth round", evolve(state, round=ROUNDS + 1), "vegas.end.four-rounds"
