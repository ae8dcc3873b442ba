"""What an action of Las Vegas does, stated a second time."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from dicespec.core.game import Action
from dicespec.engine import oracle as engine
from dicespec.kits.las_vegas.oracle import RANKS, awards, next_casino, places, showing
from dicespec.kits.las_vegas.variants import box, descending, variants
from dicespec.las_vegas.dice import WHITE, Bet, Deal, Die, Place, Roll, Stakes
from dicespec.las_vegas.state import Bills, Casino, Choosing, Dealing, Over, Rolling, State


class Scoring(NamedTuple):
    """One casino's payout. ``awards`` includes a bill that its winner does not keep."""

    number: int
    bills: Bills
    bets: list[Bet]
    stakes: Stakes
    awards: dict[int, int]

    def differs_from(self, stakes: Stakes) -> bool:
        """Whether these other stakes would have given the bills out in another way."""
        return awards(self.bills, places(stakes)) != self.awards


def played(before: State, action: Action) -> "Model":
    """Carry out a legal action, and all that follows from it."""
    model = Model(before)
    model.cite("vegas.setup.bills")
    model.cite("vegas.setup.dice")
    model.act(action)
    model.review()
    return model


class Model(engine.Model):
    """Casinos are numbered from 1. ``scorings`` is empty unless the action sets off the payout."""

    def __init__(self, before: State) -> None:
        super().__init__()
        self.before, self.setup = before, before.setup
        self.box, self.variants = box(before.setup), variants(before.setup.variants)
        self.round, self.turn, self.phase = before.round, before.turn, before.phase
        self.piles = {n: list(casino.bills) for n, casino in enumerate(before.casinos, 1)}
        self.bets = {n: list(casino.bets) for n, casino in enumerate(before.casinos, 1)}
        self.hands = [list(hand) for hand in before.hands]
        self.won = [list(bills) for bills in before.won]
        self.deck, self.returned = list(before.deck), list(before.returned)
        self.extras: dict[type, Any] = {type(extra): extra for extra in before.extras}
        self.scorings: list[Scoring] = []
        #: The pile that the action deals to, the dice that it places, and money besides bills.
        self.dealt_to: list[int] = []
        self.placed: list[Die] = []
        self.bonuses: Sequence[int] = ()
        #: Says, of rulings with no switch, whether another reading would alter the outcome.
        self.decided: dict[str, object] = {}

    def rest_on(self, clause: str, *amended: str, when: object = True) -> None:
        """Cite a ruling that decides something whenever it has a say."""
        self.cite(clause, *amended, when=when)
        self.decided[clause] = when or self.decided.get(clause)

    def act(self, action: Action) -> None:
        """Carry out one action."""
        for variant in self.variants:
            if play := variant.plays.get((type(self.phase), type(action))):
                play(self, action)
                return
        match action:
            case Deal(bill):
                self.tell("vegas.deal.random")
                self.deal(self.first_short() or 1, bill)
            case Roll():
                self.tell("vegas.turn.roll")
                self.phase = Choosing(action)
            case Place(number):
                self.tell("vegas.turn.place")
                self.place(number, number)

    def review(self) -> None:
        """Let each variant cite its clauses that had a say in what has been played."""
        for variant in self.variants:
            variant.review(self)

    # The deal

    def first_short(self) -> int | None:
        """Find the casino that the next bill is for."""
        return next_casino(self.setup, self.piles.values())

    def deal(self, casino: int, bill: int) -> None:
        """Deal a bill to the first casino that needs one."""
        self.dealt_to = pile = self.piles[casino]
        self.cite("vegas.deal.minimum", when=pile)
        self.cite("vegas.deal.enough", when=casino > 1 and not pile)
        self.cite("vegas.deal.order")
        self.draw(casino, bill)
        short = self.box.worth(pile) < self.box.minimum
        self.cite("vegas.deal.minimum" if short else "vegas.deal.enough")
        self.deal_on()

    def draw(self, casino: int, bill: int) -> None:
        """Move a bill from the deck to a casino."""
        self.deck.remove(bill)
        self.piles[casino].append(bill)
        self.restock()

    def restock(self) -> None:
        """The returned bills wait until the deck is used up."""
        self.cite("vegas.setup.deck", when=not self.deck)
        if self.returned and not self.deck:
            self.tell("vegas.deal.reshuffle")
            self.decided["vegas.deal.reshuffle"] = True
            self.deck, self.returned = self.returned, []
        self.cite("vegas.deal.returned", when=self.returned)

    def deal_on(self) -> None:
        """Wait for another bill if one is needed and there is one."""
        self.phase, short = Dealing(), self.first_short()
        if short and not self.deck:
            self.tell("vegas.deal.short")
            self.decided["vegas.deal.short"] = True
        if not (short and self.deck):
            self.open_round()

    def open_round(self) -> None:
        """The First Player rolls, once the variants are ready."""
        for variant in self.variants:
            if phase := variant.opening(self):
                self.phase = phase
                return
        self.tell("vegas.turn.first")
        self.phase = Rolling()

    # The turns

    def place(self, number: int, casino: int) -> None:
        """Move every die that shows the number from the hand to a casino, and end the turn."""
        self.placed = showing(self.before, number)
        for die in self.placed:
            self.hands[self.turn].remove(die.kind)
            self.put(casino, die)
        for variant in self.variants:
            variant.after_placing(self, casino, self.placed)
        if isinstance(self.phase, Choosing):
            self.end_turn()

    def scatter(self, roll: Roll) -> None:
        """Put dice that come from no hand on the casinos that they show."""
        for die in roll.dice:
            self.put(die.face, die)

    def put(self, casino: int, die: Die) -> None:
        """Put one die on a casino for its colour, unless that uses it up."""
        if die.kind not in self.box.spendable:
            self.bets[casino].append(Bet(self.box.owners.get(die.kind, self.turn), die))

    def end_turn(self) -> None:
        """The next seat that holds a die rolls. If there is none, the round is over."""
        self.cite("vegas.payout.when")
        if not any(self.hands):
            self.close_round()
            return
        seats = list(range(self.setup.players))
        for seat in seats[self.turn + 1 :] + seats[: self.turn + 1]:
            if self.hands[seat]:
                break
            self.tell("vegas.turn.skip")
        self.cite("vegas.turn.order")
        self.cite("vegas.setup.seats", when=seat < self.turn)
        self.turn, self.phase = seat, Rolling()

    # The payout

    def close_round(self) -> None:
        """Pay each casino, clear the table, and go on to the next round or end the game."""
        if any(each.before_payout(self) for each in self.variants):
            return
        self.tell("vegas.payout.when")
        for number, pile in self.piles.items():
            self.score(number, descending(pile), self.bets[number])
        for variant in self.variants:
            variant.after_payout(self)
        self.restock()
        self.cite("vegas.round.dice-back")
        self.cite("vegas.end.four-rounds")
        self.piles, self.bets = {n: [] for n in self.piles}, {n: [] for n in self.bets}
        self.hands = [list(self.box.hand) for _ in self.hands]
        last = self.round >= self.setup.rounds
        self.round += not last
        self.turn = self.first_player()
        if last:
            self.decided["vegas.deal.reshuffle"] = False  # No bill is dealt again.
            next((each.ending for each in self.variants if each.ending), Model.end_game)(self)
        else:
            self.tell("vegas.round.first-player")
            self.cite("vegas.round.new-deal")
            self.deal_on()

    def first_player(self) -> int:
        """Pass the card once for each round gone by, unless it is fixed."""
        seat = (self.setup.first + self.before.card_ahead) % self.setup.players
        for _ in range(1, self.round if self.setup.first_player == "rotates" else 0):
            seat = seat + 1 if seat + 1 < self.setup.players else 0
        return seat

    def stakes(self, casino: int, bets: list[Bet]) -> Stakes:
        """Measure each colour's bet on a casino."""
        for variant in self.variants:
            if casino in variant.rankings:
                return variant.rankings[casino](bets)
        stakes: dict[int, int] = {}
        for colour, die in bets:
            stakes[colour] = stakes.get(colour, 0) + self.box.weights.get(die.kind, 1)
        return stakes

    def score(self, casino: int, bills: Bills, bets: list[Bet]) -> None:
        """Colours that tie cancel, the others take a bill each by rank, and the rest go back."""
        stakes = self.stakes(casino, bets) if bets else {}
        placed = places(stakes) if stakes else {}
        paid = awards(bills, placed) if placed else {}
        for _tie in {stake for colour, stake in stakes.items() if colour not in placed}:
            self.tell("vegas.payout.ties")
        for colour, bill in paid.items():
            if colour == WHITE:
                self.tell("vegas.phantom.returned", "vegas.payout.returned")
                self.returned.append(bill)
            else:
                self.tell("vegas.payout.runners-up" if placed[colour] else "vegas.payout.most-dice")
                self.won[colour].append(bill)
        if left := bills[len(paid) :]:
            self.tell("vegas.payout.returned")
            self.cite("vegas.payout.all-tied", when=stakes and not placed)
            self.cite("vegas.payout.no-dice", when=set(range(self.box.colours)) - set(stakes))
            self.returned += left
        self.scorings.append(Scoring(casino, bills, bets, stakes, paid))

    def end_game(self) -> None:
        """Nobody beats the leaders on money, nor on bills if those break a tie."""
        by_bills, bonuses = self.setup.tie_break == "most-bills", dict(enumerate(self.bonuses))
        scores = [
            (sum(won) + bonuses.get(at, 0), len(won) * by_bills) for at, won in enumerate(self.won)
        ]
        richest = [at for at, score in enumerate(scores) if score[0] == max(scores)[0]]
        leaders = tuple(at for at in richest if scores[at] == max(scores))
        alone = "vegas.end.most-bills" if len(richest) > 1 else "vegas.end.most-money"
        self.tell("vegas.end.shared" if len(leaders) > 1 else alone)
        self.cite("vegas.end.most-bills", when=len({len(self.won[at]) for at in richest}) > 1)
        self.cite("vegas.end.most-money")
        self.phase = Over(leaders)

    # The table that is due

    def table(self) -> State:
        """Return the table that is due."""
        piles, bets = map(descending, self.piles.values()), map(sorted, self.bets.values())
        return State(
            setup=self.setup,
            round=self.round,
            turn=self.turn,
            phase=self.phase,
            casinos=tuple(map(Casino, piles, map(tuple, bets))),
            hands=tuple(tuple(sorted(hand)) for hand in self.hands),
            won=tuple(map(descending, self.won)),
            deck=descending(self.deck),
            returned=descending(self.returned),
            extras=tuple(self.extras.values()),
            card_ahead=self.before.card_ahead,
        )

    def compare(self, got: State) -> None:
        """Take causes before effects: each field is put down to the clauses that change it."""
        due, expect = self.table(), self.expect
        has_paid = got.is_over or got.round != self.before.round
        expect("whether the casinos have paid", has_paid, bool(self.scorings), "vegas.payout.when")
        stages = (got.round, got.is_over), (due.round, due.is_over)
        expect("the round", *stages, "vegas.end.four-rounds")
        for colour, (theirs, ours) in enumerate(zip(got.won, due.won, strict=True)):
            ranks = self._ranks(colour, Counter(ours) - Counter(theirs))
            expect(f"the bills won by colour {colour}", theirs, ours, *ranks)
        for number, (casino, wanted) in enumerate(zip(got.casinos, due.casinos, strict=True), 1):
            expect(f"the dice on casino {number}", casino.bets, wanted.bets, *_DICE)
            expect(f"the bills on casino {number}", casino.bills, wanted.bills, *_PILES)
        expect("the hands", got.hands, due.hands, *_DICE)
        expect("the returned bills", got.returned, due.returned, *_DECK)
        expect("the deck", got.deck, due.deck, *_DECK)
        cards = [clause for clause in reversed(self.at_work) if "-cards." in clause]
        expect("the cards and bonuses", got.extras, due.extras, *cards)
        if isinstance(got.phase, Over) and isinstance(due.phase, Over):
            expect("the colours that come first", got.phase.leaders, due.phase.leaders, *_END)
        expect("the next step", type(got.phase), type(due.phase), *_NEXT)
        expect("the next step", got.phase, due.phase, *_NEXT)
        expect("the seat on turn", got.turn, due.turn, *_TURN)

    def _ranks(self, colour: int, missing: Counter[int]) -> list[str]:
        """Name the clause of each bill that a colour lacks, or else those that keep bills away."""
        earned = [
            "vegas.payout.runners-up" if places(each.stakes)[colour] else "vegas.payout.most-dice"
            for each in self.scorings
            if each.awards.get(colour) in missing
        ]
        tied = any(colour in set(each.stakes) - set(places(each.stakes)) for each in self.scorings)
        withheld = ["vegas.payout.ties"] * tied + ["vegas.payout.no-dice"]
        return [*(earned or withheld), *RANKS]


# The clauses that change each field of a table, the most particular first.
_DICE = ("vegas.round.dice-back", "vegas.turn.place")
_PILES = ("vegas.round.new-deal", "vegas.deal.order", "vegas.deal.minimum", "vegas.setup.bills")
_DECK = ("vegas.deal.reshuffle", "vegas.payout.returned", "vegas.deal.returned", *_PILES[-1:])
_END = ("vegas.end.most-bills", "vegas.end.shared", "vegas.end.most-money")
_TURN = ("vegas.round.first-player", "vegas.turn.skip", "vegas.turn.order", "vegas.turn.first")
_DEAL = ("vegas.deal.short", "vegas.deal.minimum", "vegas.deal.enough")
_NEXT = (*_DEAL, "vegas.turn.first", "vegas.round.new-deal", "vegas.turn.roll", "vegas.payout.when")
