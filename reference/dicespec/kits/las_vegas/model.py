"""What an action of the base game does, stated a second time."""

from typing import Any, NamedTuple, TypeVar

from dicespec.core.game import Action, Phase
from dicespec.engine.parts import model
from dicespec.kits.las_vegas.oracle import Oracle, box, descending, payouts
from dicespec.las_vegas import Casino, Deal, Die, Place, Roll, State
from dicespec.las_vegas.dice import Bet, Kind
from dicespec.las_vegas.state import Bills, Choosing, Dealing, Extra, Over, Rolling

E = TypeVar("E", bound=Extra)
Stakes = dict[int, Any]
"""How strongly each colour has bet on a casino: a count, or anything else that can be ordered."""


class Scoring(NamedTuple):
    """One casino's payout. ``awards`` includes a bill that its winner does not keep."""

    number: int
    bills: Bills
    stakes: Stakes
    awards: dict[int, int]

    def differs_from(self, stakes: Stakes) -> bool:
        """Whether these other stakes would have given the bills out in another way."""
        return payouts.awards(self.bills, payouts.places(stakes)) != self.awards


class Model(model.Model):
    """Casinos are numbered from 1. ``scorings`` is empty unless the action sets off the payout."""

    def __init__(self, before: State) -> None:
        super().__init__(before)
        self.before, self.setup = before, before.setup
        self.oracle, self.box = Oracle.at(before.setup), box(before.setup)
        self.round, self.turn, self.phase = before.round, before.turn, before.phase
        self.piles = {n: list(casino.bills) for n, casino in enumerate(before.casinos, 1)}
        self.bets = {n: list(casino.bets) for n, casino in enumerate(before.casinos, 1)}
        self.hands = [list(hand) for hand in before.hands]
        self.won = [list(bills) for bills in before.won]
        self.deck, self.returned = list(before.deck), list(before.returned)
        self.extras: dict[type, Any] = {type(extra): extra for extra in before.extras}
        self.scorings: list[Scoring] = []
        #: Whether the action leaves a round that has not had its first turn.
        self.opens = False
        #: The bills and dice that leave play, and the dice that join it.
        self.bills_spent: list[int] = []
        self.dice_spent: list[Kind] = []
        self.dice_added: list[Kind] = []

    def table(self) -> State:
        casinos = (
            Casino(descending(self.piles[n]), tuple(sorted(self.bets[n]))) for n in self.piles
        )
        return State(
            setup=self.setup,
            round=self.round,
            turn=self.turn,
            phase=self.phase,
            casinos=tuple(casinos),
            hands=tuple(tuple(sorted(hand)) for hand in self.hands),
            won=tuple(map(descending, self.won)),
            deck=descending(self.deck),
            returned=descending(self.returned),
            extras=tuple(self.extras.values()),
        )

    def extra(self, kind: type[E]) -> E:
        """Return a variant's record."""
        record: E = self.extras[kind]
        return record

    def play(self, action: Action) -> None:
        self.cite("vegas.setup.bills")
        self.cite("vegas.setup.dice")
        self.act(action)

    def act(self, action: Action) -> None:
        """Carry out one action."""
        match action:
            case Deal(bill):
                self.tell("vegas.deal.random")
                self.deal(self.first_short() or 1, bill)
                self.deal_on()
            case Roll():
                self.tell("vegas.turn.roll")
                self.phase = Choosing(action)
            case Place(number):
                self.tell("vegas.turn.place")
                self.place(number, number)
                self.end_turn()

    # The deal.

    def first_short(self) -> int | None:
        """Find the casino that the next bill is for."""
        return self.oracle.next_casino(self.setup, self.piles.values())

    def deal(self, casino: int, bill: int) -> None:
        """Deal a bill to the first casino that needs one."""
        self.cite("vegas.deal.minimum", when=self.piles[casino])
        self.cite("vegas.deal.enough", when=casino > 1 and not self.piles[casino])
        self.cite("vegas.deal.order")
        self.draw(casino, bill)
        short = self.oracle.worth(self.piles[casino]) < self.box.minimum
        self.cite("vegas.deal.minimum" if short else "vegas.deal.enough")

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
            self.deck, self.returned = self.returned, []
        self.cite("vegas.deal.returned", when=self.returned)

    def deal_on(self) -> None:
        """Wait for another bill if one is needed and there is one."""
        self.opens, self.phase = True, Dealing()
        if self.first_short() and not self.deck:
            self.tell("vegas.deal.short")
        if not (self.first_short() and self.deck):
            self.open_round()

    def opening(self) -> Phase | None:
        """Name what must still come between the deal and the first turn."""
        return None

    def open_round(self) -> None:
        """The First Player rolls, once everything is ready."""
        self.opens, self.phase = True, self.opening() or Rolling()
        if isinstance(self.phase, Rolling):
            self.tell("vegas.turn.first")

    # The turns.

    def place(self, number: int, casino: int) -> list[Die]:
        """Move every die that shows the number from the hand to a casino, and return them."""
        assert isinstance(self.phase, Choosing)
        dice = [die for die in self.phase.roll.dice if die.face == number]
        for die in dice:
            self.hands[self.turn].remove(die.kind)
            self.put(casino, die)
        return dice

    def scatter(self, roll: Roll) -> None:
        """Put dice that come from no hand on the casinos that they show."""
        for die in roll.dice:
            self.dice_added.append(die.kind)
            self.put(die.face, die)

    def put(self, casino: int, die: Die) -> None:
        """Put one die on a casino, for its colour."""
        self.bets[casino].append(Bet(self.oracle.colour_of(die.kind, self.turn), die))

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

    # The payout.

    def close_round(self) -> None:
        """Pay each casino, clear the table, and go on to the next round or end the game."""
        self.tell("vegas.payout.when")
        self.pay_out()
        self.restock()
        self.cite("vegas.round.dice-back")
        self.cite("vegas.end.four-rounds")
        self.piles, self.bets = {n: [] for n in self.piles}, {n: [] for n in self.bets}
        self.hands = [list(self.box.hand) for _ in self.hands]
        last = self.round == self.box.rounds
        self.round += not last
        self.turn = self.first_player()
        if last:
            self.end_game()
        else:
            self.tell("vegas.round.first-player")
            self.cite("vegas.round.new-deal")
            self.deal_on()

    def first_player(self) -> int:
        """Pass the card once for each round gone by, unless it is fixed."""
        seat = self.setup.first
        for _ in range(1, self.round if self.setup.first_player == "rotates" else 0):
            seat = seat + 1 if seat + 1 < self.setup.players else 0
        return seat

    def pay_out(self) -> None:
        """Score every casino."""
        self.scorings = [
            self.score(n, descending(pile), self.bets[n]) for n, pile in self.piles.items()
        ]

    def weight(self, die: Die) -> int:
        """Say what one die counts for."""
        return 1

    def stakes(self, casino: int, bets: list[Bet]) -> Stakes:
        """Count each colour's dice."""
        stakes = dict.fromkeys(sorted({colour for colour, _ in bets}), 0)
        for colour, die in bets:
            stakes[colour] += self.weight(die)
        return stakes

    def score(self, casino: int, bills: Bills, bets: list[Bet]) -> Scoring:
        """Colours that tie cancel, the others take a bill each by rank, and the rest go back."""
        stakes = self.stakes(casino, bets) if bets else {}
        places = payouts.places(stakes) if stakes else {}
        awards = payouts.awards(bills, places) if places else {}
        for _tie in {stake for colour, stake in stakes.items() if colour not in places}:
            self.tell("vegas.payout.ties")
        for colour, bill in awards.items():
            self.award(colour, bill, places[colour])
        if left := bills[len(awards) :]:
            self.tell("vegas.payout.returned")
            self.cite("vegas.payout.all-tied", when=stakes and not places)
            self.cite("vegas.payout.no-dice", when=set(range(self.box.colours)) - set(stakes))
            self.returned += left
        return Scoring(casino, bills, stakes, awards)

    def award(self, colour: int, bill: int, place: int) -> None:
        """Give a colour its bill."""
        self.tell("vegas.payout.runners-up" if place else "vegas.payout.most-dice")
        self.won[colour].append(bill)

    # The end.

    def money(self, colour: int) -> int:
        """Add up what a colour has won."""
        return sum(self.won[colour])

    def end_game(self) -> None:
        """Nobody beats the leaders on money, nor on bills if those break a tie."""
        by_bills = self.setup.tie_break == "most-bills"
        scores = [(self.money(at), len(won) * by_bills) for at, won in enumerate(self.won)]
        richest = [at for at, score in enumerate(scores) if score[0] == max(scores)[0]]
        leaders = tuple(at for at in richest if scores[at] == max(scores))
        alone = "vegas.end.most-bills" if len(richest) > 1 else "vegas.end.most-money"
        self.tell("vegas.end.shared" if len(leaders) > 1 else alone)
        self.cite("vegas.end.most-bills", when=len({len(self.won[at]) for at in richest}) > 1)
        self.cite("vegas.end.most-money")
        self.phase = Over(leaders)
