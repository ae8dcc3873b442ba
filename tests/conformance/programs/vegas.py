"""Las Vegas with every variant, as somebody else might write it. It shares no code with dicespec.

The tests plant their faults in this text. A die is its mark: "" or "b" or "k" or "w" or "r1".
"""

from collections import Counter

DECK = {10: 6, 20: 8, 30: 8, 40: 6, 50: 6, 60: 5, 70: 5, 80: 5, 90: 5}
RAINBOW, WHITE, SLOT = "rainbow", "w", 6


class Refused(Exception):
    pass


def need(condition, why):
    if not condition:
        raise Refused(why)


def weight(mark):
    return 2 if mark == "b" else 1


def award(bills, strength):
    """Pair colours with bills."""
    strength = {colour: power for colour, power in strength.items() if power}
    level = Counter(strength.values())
    ranked = sorted(strength, key=strength.get, reverse=True)
    ranked = [colour for colour in ranked if level[strength[colour]] == 1]
    return dict(zip(ranked, sorted(bills, reverse=True), strict=False))


class Game:
    def __init__(self, request, takes_deck):
        self.n = n = request["players"]
        self.on = on = set(request["variants"])
        self.rulings = request["rulings"]
        self.first = request.get("first", 0)
        self.takes_deck = takes_deck
        self.cards = self.rulings.get("action-deck", {"reroll": 5, "take-back": 5})
        self.rivals = 5 if "solitaire" in on else 4 if "solo" in on else 0
        self.check_setup()
        counts = self.rulings.get("deck") or {k * 1000: count for k, count in DECK.items()}
        self.deck = [int(bill) for bill, count in counts.items() for _ in range(count)]
        self.deck += [100_000] * 5 * ("big-bills" in on) + [RAINBOW] * 6 * ("rainbow-bills" in on)
        if takes_deck:
            self.deck = list(request["bills"])
        self.minimum = 10_000 + 10_000 * n if "scaled-minimum" in on else 50_000
        self.won = [[] for _ in range(n + self.rivals)]
        self.bonus, self.returned, self.winners = [0] * n, [], []
        self.round, self.roll, self.kick, self.rival = 1, [], None, None
        self.clear()
        if "position" in request:
            self.lay_out(request["position"])
        else:
            self.prepare()

    def check_setup(self):
        n, on = self.n, self.on
        if self.rivals:
            need(n == 1 and len(on - {"big-bills"}) == 1, "a game for one")
        else:
            need(2 <= n <= (8 if "extra-dice" in on else 5), "players")
        need("phantom" not in on or n <= (5 if "extra-dice" in on else 4), "phantom players")
        need("large-dice" not in on or n <= 7, "seven large dice")
        need("kickers" not in on or n <= 7, "purple is taken")
        need("action-cards" not in on or sum(self.cards.values()) >= n, "too few cards")
        need(0 <= self.first < n, "no such seat")

    def hand(self):
        if "solo" in self.on:
            return [""] * self.rulings.get("own-dice", 8)
        special = ["b"] * ("large-dice" in self.on)
        special += ["k"] * (2 if self.n <= 5 else 1) * ("kickers" in self.on)
        white = [WHITE] * (4 if self.n == 2 else 2) * ("phantom" in self.on)
        return [""] * (8 - len(special)) + special + white

    def clear(self):
        n = self.n
        self.bills = [[] for _ in range(7 if "slot-machine" in self.on else 6)]
        self.bets = [[] for _ in self.bills]
        self.hands = [self.hand() for _ in range(n)]
        self.turn = self.starter = (self.first + self.round - 1) % n
        self.bonus_cards, self.action_cards = [0] * n, ["none"] * n
        self.spares = "phantom" in self.on and n == 3 and "spare-white" not in self.rulings
        self.rival_due = (
            self.rulings.get("openers", 1) if "solo" in self.on else min(self.rivals, 1)
        )

    def lay_out(self, at):
        self.round = at["round"]
        self.clear()
        self.turn, self.returned, self.phase = at["turn"], at["returned"], "roll"
        self.won = at["won"] + at.get("rival_won", [])
        self.spares, self.rival_due = False, 0
        for name in ("bonus", "bonus_cards", "action_cards"):
            setattr(self, name, at.get(name, getattr(self, name)))
        for index, casino in enumerate(at["casinos"]):
            self.bills[index] = casino["bills"] + [RAINBOW] * casino.get("rainbows", 0)
            self.bets[index] = list(self.bets_at(index, casino))
        for seat in range(self.n):
            special = ["b"] * at.get("large", [0] * 8)[seat] + ["k"] * at.get("kickers", [0] * 8)[
                seat
            ]
            plain = [""] * (at["hands"][seat] - len(special))
            self.hands[seat] = plain + special + [WHITE] * at["white"][seat]
        gone = [RAINBOW] * at.get("rainbows_gone", 0)
        for pile in (gone, self.returned, *self.won, *self.bills):
            for bill in pile:
                self.deck.remove(bill)
        self.take_rival_dice()

    def bets_at(self, index, casino):
        if index == SLOT:
            for colour, text in [*enumerate(casino["faces"]), (WHITE, casino["white_faces"])]:
                yield from ((colour, int(die[0]), die[1:]) for die in text.split())
            return
        for seat, count in enumerate(casino["dice"]):
            large = casino.get("large", [0] * 8)[seat]
            yield from [(seat, index + 1, "")] * (count - 2 * large) + [
                (seat, index + 1, "b")
            ] * large
        yield from [(WHITE, index + 1, WHITE)] * casino["white"]
        for rival, count in enumerate(casino.get("rivals", ()), 1):
            yield from [(rival, index + 1, f"r{rival}")] * count

    # Before the turns

    def short(self):
        for index, pile in enumerate(self.bills):
            if sum(40_000 if bill == RAINBOW else bill for bill in pile) < self.minimum:
                return index
        return None

    def restock(self):
        if not self.deck:
            self.deck, self.returned = self.returned, []

    def prepare(self):
        self.restock()
        if self.short() is not None and self.deck:
            self.phase = "deal"
        elif "bonus-cards" in self.on and 0 in self.bonus_cards:
            self.phase = "bonus-card"
        elif "action-cards" in self.on and "none" in self.action_cards:
            self.phase = "action-card"
        elif self.spares:
            self.phase = "spares"
        elif self.rival_due:
            self.phase = "rival"
        else:
            self.phase = "roll"
            self.take_rival_dice()
        self.deal_unasked()

    def deal_unasked(self):
        if self.takes_deck and self.phase in {"deal", "replace"}:
            self.do_deal(str(self.deck[0]))

    def do_deal(self, text):
        bill = text if text == RAINBOW else int(text)
        need(self.phase in {"deal", "replace"}, "no deal now")
        need(bill in self.deck, "not in the deck")
        self.deck.remove(bill)
        if self.phase == "deal":
            self.bills[self.short()].append(bill)
            self.prepare()
        else:
            pile = next(pile for pile in self.bills if RAINBOW in pile)
            pile[pile.index(RAINBOW)] = bill
            self.close()

    def give(self, held, blank, card):
        seats = [(self.starter + step) % self.n for step in range(self.n)]
        held[next(seat for seat in seats if held[seat] == blank)] = card
        self.prepare()

    def do_bonus_card(self, text):
        need(self.phase == "bonus-card", "no bonus card now")
        top = 100_000 if "big-bills" in self.on else 90_000
        need(int(text) in range(10_000, top + 1, 10_000), "no such card")
        need(int(text) not in self.bonus_cards, "already dealt")
        self.give(self.bonus_cards, 0, int(text))

    def do_action_card(self, card):
        need(self.phase == "action-card", "no action card now")
        need(self.action_cards.count(card) < self.cards.get(card, 0), "none left")
        self.give(self.action_cards, "none", card)

    def do_rival(self, text):
        need(self.phase == "rival", "no rival now")
        need(self.rival_hands()[int(text) - 1 :][:1] == [8], "no such rival, or it has rolled")
        self.rival, self.phase = int(text), "rival-roll"

    def rival_hands(self):
        placed = Counter(colour for bets in self.bets for colour, _, _ in bets)
        return [8 - placed[rival] for rival in range(1, self.rivals + 1)]

    def take_rival_dice(self):
        if self.rivals:
            rivals = [f"r{rival}" for rival, left in enumerate(self.rival_hands(), 1) if left]
            self.hands[0] = [mark for mark in self.hands[0] if not mark] + rivals

    # The turns

    def colour(self, mark):
        return WHITE if mark == WHITE else int(mark[1]) if mark[:1] == "r" else self.turn

    def do_roll(self, text):
        dice = [(int(die[0]), die[1:]) for die in text.split()]
        due = {"roll": self.hands[self.turn], "spares": [WHITE] * 2}
        due["rival-roll"] = [f"r{self.rival}"] * 8
        if "solo" in self.on:
            due["roll"] = set(due["roll"])
        need(self.phase in due, "no roll now")
        need(sorted(mark for _, mark in dice) == sorted(due[self.phase]), "other dice")
        if self.phase == "roll":
            self.roll, self.phase = dice, "choice"
            return
        for face, mark in dice:
            self.bets[face - 1].append((self.colour(mark), face, mark))
        self.spares, self.rival_due, self.rival = False, max(self.rival_due - 1, 0), None
        self.prepare()

    def legal(self):
        if self.phase == "kick":
            return sorted({f"kick {target}" for target in self.kick["targets"]})
        if self.phase != "choice":
            return []
        faces = {face for face, mark in self.roll}
        legal = [f"place {face}" for face in faces]
        if "slot-machine" in self.on:
            taken = {face for colour, face, _ in self.bets[SLOT]}
            legal += [f"slot {face}" for face in faces - taken]
        if self.action_cards[self.turn] == "reroll":
            legal.append("reroll")
        if self.action_cards[self.turn] == "take-back":
            legal += [f"take-back {index + 1}" for index in range(6) if self.own(index)]
        return legal

    def own(self, index):
        return [bet for bet in self.bets[index] if bet[0] == self.turn]

    def do_reroll(self, _):
        self.action_cards[self.turn], self.phase = "used", "roll"

    def do_take_back(self, text):
        for bet in self.own(int(text) - 1):
            self.bets[int(text) - 1].remove(bet)
            self.hands[self.turn].append(bet[2])
        self.do_reroll("")

    def do_place(self, text):
        self.put(int(text) - 1, int(text))

    def do_slot(self, text):
        self.put(SLOT, int(text))

    def put(self, index, number):
        marks = [mark for face, mark in self.roll if face == number]
        earlier = list(self.bets[index])
        for mark in marks:
            self.hands[self.turn].remove(mark)
        self.bets[index] += [(self.colour(mark), number, mark) for mark in marks if mark != "k"]
        self.take_rival_dice()
        targets = [WHITE if colour == WHITE else f"{colour}{mark}" for colour, _, mark in earlier]
        kickers = marks.count("k") if index != SLOT else 0
        self.kick = {"casino": index + 1, "kickers": kickers, "targets": targets}
        self.end_turn()

    def do_kick(self, target):
        casino = self.kick["casino"]
        colour, mark = (WHITE, WHITE) if target == WHITE else (int(target[0]), target[1:])
        self.bets[casino - 1].remove((colour, casino, mark))
        self.hands[self.turn if colour == WHITE else colour].append(mark)
        self.kick["targets"].remove(target)
        self.kick["kickers"] -= 1
        self.end_turn()

    def end_turn(self):
        if self.kick["kickers"] and self.kick["targets"]:
            self.phase = "kick"
            return
        self.kick = None
        seats = [(self.turn + step) % self.n for step in range(1, self.n + 1)]
        waiting = [seat for seat in seats if self.hands[seat]]
        if waiting:
            self.turn, self.phase = waiting[0], "roll"
        else:
            self.close()

    # The payout

    def counts(self, index):
        counts = Counter()
        for colour, _, mark in self.bets[index]:
            counts[colour] += weight(mark)
        return counts

    def slot_strength(self):
        shown = {}
        for colour, face, mark in self.bets[SLOT]:
            shown.setdefault(colour, []).extend([face] * weight(mark))
        return {colour: (len(each), sum(each), max(each)) for colour, each in shown.items()}

    def close(self):
        self.restock()
        if self.deck and any(RAINBOW in pile for pile in self.bills):
            self.turn, self.phase = self.starter, "replace"
            self.deal_unasked()
            return
        gains = [[] for _ in self.won]
        for index, dealt in enumerate(self.bills):
            pile = [bill for bill in dealt if bill != RAINBOW]
            strength = self.slot_strength() if index == SLOT else self.counts(index)
            for colour, bill in award(pile, strength).items():
                if colour != WHITE:
                    gains[colour].append(bill)
                    pile.remove(bill)
            self.returned += pile
        for colour, bills in enumerate(gains):
            self.won[colour] += bills
        for seat, card in enumerate(self.bonus_cards):
            self.bonus[seat] += 50_000 * (card in gains[seat])
        if self.round == 4:
            self.finish()
        else:
            self.round += 1
            self.clear()
            self.prepare()

    def money(self, colour):
        return sum(self.won[colour]) + (self.bonus[colour] if colour < self.n else 0)

    def finish(self):
        on_bills = "tie-break" not in self.rulings
        scores = [(self.money(c), on_bills * len(self.won[c])) for c in range(len(self.won))]
        self.winners = [seat for seat in range(self.n) if scores[seat] == max(scores)]
        if "solo" in self.on:
            self.winners = [0] * (self.money(0) > sum(map(self.money, range(1, 5))))
        self.phase = "over"

    # The protocol

    def apply(self, action):
        verb, _, rest = action.partition(" ")
        if verb not in {"deal", "roll", "bonus-card", "action-card", "rival"}:
            need(action in self.legal(), "not a legal choice")
        getattr(self, "do_" + verb.replace("-", "_"))(rest)

    def casino(self, index):
        pile, counts, seats = self.bills[index], self.counts(index), range(self.n)
        return {
            "bills": sorted((bill for bill in pile if bill != RAINBOW), reverse=True),
            "dice": [counts[seat] for seat in seats],
            "white": counts[WHITE],
            "rainbows": pile.count(RAINBOW),
        }

    def view(self):
        seats = range(self.n)
        expects = {"over": None, "kick": "choice", "choice": "choice", "roll": "roll"}
        expects |= {"spares": "roll", "rival-roll": "roll"}
        return {
            "round": self.round,
            "turn": self.turn,
            "expects": expects.get(self.phase, "deal"),
            "roll": self.roll,
            "casinos": [self.casino(index) for index in range(len(self.bills))],
            "hands": [sum(mark in {"", "b", "k"} for mark in hand) for hand in self.hands],
            "white": [hand.count(WHITE) for hand in self.hands],
            "won": [sorted(self.won[seat], reverse=True) for seat in seats],
            "money": [self.money(seat) for seat in seats],
            "winners": self.winners,
            "kick": self.kick,
            "bonus_cards": self.bonus_cards,
            "action_cards": self.action_cards,
        }


class Program:
    def __init__(self, takes_deck=False):
        self.takes_deck = takes_deck

    def __call__(self, request):
        if request["op"] == "payout":
            paid = award(
                request["bills"], dict(enumerate(request["dice"])) | {WHITE: request["white"]}
            )
            return {"won": [paid.get(seat, 0) for seat in range(len(request["dice"]))]}
        if request.get("game", "las-vegas") != "las-vegas":
            return {"unsupported": "only Las Vegas"}
        try:
            if request["op"] == "start":
                self.game = Game(request, self.takes_deck)
            else:
                self.game.apply(request["action"])
        except Refused as refusal:
            return {"refused": str(refusal)}
        return {"view": self.game.view(), "legal": self.game.legal()}
