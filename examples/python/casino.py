"""Las Vegas as a small mutable engine, which knows nothing of dicespec."""

import random
from collections import Counter

DECK = {10: 6, 20: 8, 30: 8, 40: 6, 50: 6, 60: 5, 70: 5, 80: 5, 90: 5}


class Game:
    """It deals at once, and draws its dice from ``rng``."""

    def __init__(self, players: int, rng: random.Random) -> None:
        self.seats, self.rng = range(players), rng
        self.deck = [1000 * bill for bill, count in DECK.items() for _ in range(count)]
        rng.shuffle(self.deck)
        self.won: list[list[int]] = [[] for _ in self.seats]
        self.winners: list[int] = []
        self.dice: list[int] = []
        self.round = 0
        self.new_round()

    def new_round(self) -> None:
        """Deal, and give the dice back."""
        self.turn = self.round % len(self.seats)
        self.round += 1
        self.hands = [8 for _ in self.seats]
        self.bets = [Counter[int]() for _ in range(6)]
        self.piles: list[list[int]] = [[] for _ in range(6)]
        for pile in self.piles:
            while sum(pile) < 50_000:
                pile.append(self.deck.pop())

    def roll(self) -> None:
        """Roll the whole hand."""
        self.dice = [self.rng.randint(1, 6) for _ in range(self.hands[self.turn])]

    def place(self, number: int) -> None:
        """Bet the dice that show a number, and pass the turn on."""
        if number not in self.dice:
            raise ValueError(f"no die shows {number}")
        self.bets[number - 1][self.turn] += self.dice.count(number)
        self.hands[self.turn] -= self.dice.count(number)
        self.dice = []
        if not any(self.hands):
            self.pay()
            return
        self.turn = (self.turn + 1) % len(self.seats)
        while not self.hands[self.turn]:
            self.turn = (self.turn + 1) % len(self.seats)

    def pay(self) -> None:
        """Pay every casino, and then deal again or name the winners."""
        for pile, bets in zip(self.piles, self.bets, strict=True):
            level = Counter(bets.values())
            ranking = [seat for seat, dice in bets.most_common() if level[dice] == 1]
            pile.sort()
            for seat in ranking[: len(pile)]:
                self.won[seat].append(pile.pop())
            self.deck[:0] = pile
        if self.round < 4:
            self.new_round()
            return
        scores = [(sum(bills), len(bills)) for bills in self.won]
        self.winners = [seat for seat in self.seats if scores[seat] == max(scores)]
