"""Ricochet with every switch, as somebody else might write it. It shares no code with dicespec.

The tests plant their faults in this text.
"""

import re


class Game:
    def __init__(self, request):
        self.n = n = request["players"]
        self.rulings = request["rulings"]
        self.lane = self.rulings.get("lane", "SWWWBBRWWPPWOWPWG")
        self.green = len(self.lane) - 1
        self.chips = [[0] * 5 for _ in range(n)]
        self.greens, self.reserve, self.pot = [0] * n, [15] * n, 0
        self.roll, self.finisher, self.winners = None, None, []
        self.turn = request.get("first", 0)
        self.contenders, self.totals = [] if "first" in request else list(range(n)), []
        if "position" in request:
            self.contenders = []
            for name in ("turn", "chips", "greens", "reserve", "pot"):
                setattr(self, name, request["position"][name])

    def is_valid(self):
        return (
            2 <= self.n <= 4 and self.turn < self.n and re.fullmatch("S[WBRPO]{11,29}G", self.lane)
        )

    def roll_off(self, total):
        self.totals.append(total)
        if len(self.totals) == len(self.contenders):
            best = max(self.totals)
            pairs = zip(self.contenders, self.totals, strict=True)
            self.contenders, self.totals = [seat for seat, rolled in pairs if rolled == best], []
        self.turn = self.contenders[len(self.totals)]
        if len(self.contenders) == 1:
            self.contenders = []

    def movable(self, seat):
        return [square for square in self.chips[seat] if self.lane[square] != "O"]

    def legal(self):
        if self.roll is None:
            return []
        low, high = self.roll
        total, chips = low + high, self.movable(self.turn)
        purple = [square for square in chips if self.lane[square] == "P"]
        legal = set()
        if purple:
            legal.add(f"move {max(purple)}+{total}")
        else:
            if total != 7 or (len(chips) == 1 and "lone-seven" in self.rulings):
                legal |= {f"move {square}+{total}" for square in chips}
            for i, one in enumerate(chips):
                for other in chips[:i] + chips[i + 1 :]:
                    legal.add(f"move {one}+{low} {other}+{high}")
                    legal.add(f"move {one}+{high} {other}+{low}")
        if low == high and self.pot and not (purple and "pot-in-purple" in self.rulings):
            legal.add("take-pot")
        if not legal or ("passing" in self.rulings and not purple):
            legal.add("pass")
        return sorted(legal, reverse=True)

    def move(self, square, pips):
        """Return whether the chip fills a GREEN."""
        seat, to = self.turn, square + pips
        if to > self.green:
            to = 2 * self.green - to
        self.chips[seat].remove(square)
        colour = self.lane[to]
        if colour == "G":
            self.greens[seat] += 1
        elif colour == "R":
            self.pot += 1
        else:
            self.chips[seat].append(to)
        if colour == "B":
            self.capture(seat, to)
        return colour == "G"

    def capture(self, seat, to):
        anywhere = "blue-capture" not in self.rulings
        for rival in set(range(self.n)) - {seat}:
            for square in list(self.chips[rival]):
                if self.lane[square] == "B" and (anywhere or square == to):
                    self.chips[rival].remove(square)
                    self.reserve[seat] += 1

    def sweep(self):
        swept = 0
        for seat, chips in enumerate(self.chips):
            self.chips[seat] = [square for square in chips if square == 0]
            swept += len(chips) - len(self.chips[seat])
        return swept

    def win_match(self):
        winner = self.turn
        self.reserve[winner] += self.sweep()
        if self.greens[winner] == 5:
            self.reserve[winner] += sum(self.greens) + self.pot
            held = [self.reserve[seat] + len(self.chips[seat]) for seat in range(self.n)]
            self.winners = [seat for seat in range(self.n) if held[seat] == max(held)]
            self.finisher = winner
            return
        if "match-pot" in self.rulings:
            self.reserve[winner], self.pot = self.reserve[winner] + self.pot, 0
        self.turn = winner if "next-starter" in self.rulings else (winner + 1) % self.n
        self.refill()

    def refill(self):
        for seat in range(self.n) if "refill" not in self.rulings else ():
            stake = min(5 - self.greens[seat] - len(self.chips[seat]), self.reserve[seat])
            self.chips[seat] += [0] * stake
            self.reserve[seat] -= stake

    def play(self, action):
        if action == "take-pot":
            self.reserve[self.turn] += self.pot
            self.pot = 0
        for square, pips in re.findall(r"(\d+)\+(\d+)", action):
            if self.move(int(square), int(pips)):
                self.win_match()
                return
        self.turn = (self.turn + 1) % self.n
        if not any(map(self.movable, range(self.n))) and "dead-match" not in self.rulings:
            self.pot += self.sweep()
            self.refill()

    def apply(self, action):
        """Return whether the action was legal."""
        if action.startswith("roll") and self.roll is None and self.finisher is None:
            dice = sorted(map(int, action.split()[1:]))
            if self.contenders:
                self.roll_off(sum(dice))
            else:
                self.roll = dice
            return True
        if action not in self.legal():
            return False
        self.play(action)
        self.roll = None
        return True

    def view(self):
        expects = "choice" if self.roll else "roll" if self.finisher is None else None
        names = ("turn", "roll", "greens", "reserve", "pot", "finisher", "winners")
        table = {name: getattr(self, name) for name in names}
        return {**table, "expects": expects, "chips": [sorted(chips) for chips in self.chips]}


class Program:
    def __call__(self, request):
        if request["op"] == "payout" or request.get("game", "ricochet") != "ricochet":
            return {"unsupported": "only Ricochet"}
        if request["op"] == "start":
            game = Game(request)
            if not game.is_valid():
                return {"refused": "no such game"}
            self.game = game
        elif not self.game.apply(request["action"]):
            return {"refused": "not legal"}
        return {"view": self.game.view(), "legal": self.game.legal()}
