"""Tests of the dice and the deals, whose chance of a false alarm holds over a log of any length.

Each test multiplies up how much likelier some other account makes each outcome than the rules do.
Under the rules that product has a mean of 1 at every step, so its chance of ever reaching ``1 / p``
is at most ``p`` (Ville's inequality). Each game has half of ``FALSE_ALARM``, and its ``k``-th test
has ``1 / (k * (k + 1))`` of that: those shares add up to less than 1.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, count
from math import comb, factorial, inf, log, prod
from typing import Any

from attrs import evolve

from dicespec import las_vegas
from dicespec.conformance.comparison import Mismatch, stated
from dicespec.conformance.logs.following import faces
from dicespec.conformance.logs.piles import lasts
from dicespec.core.chance import FACES
from dicespec.core.game import Game, State
from dicespec.core.wording import counted, dollars, joined
from dicespec.engine.protocol import Reading
from dicespec.engine.step import Step, cited
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.las_vegas.deal import short_casino
from dicespec.las_vegas.events import casino_name
from dicespec.las_vegas.state import DEALING

FALSE_ALARM = 1e-6
_RARELY = f"in at most 1 log in {1 / FALSE_ALARM:,.0f}"
#: A prediction starts out as if each outcome had come this often, just as the rules expect.
_PRIOR = 10
_FAIR_DIE = {f"a {face}": 1 / len(FACES) for face in FACES}
_SHUFFLE, _DECK = "vegas.deal.random", "vegas.setup.deck"
#: A house rule that replaces one of these points upsets the count of the bills that were dealt.
_DEALING = {"needs_bill", "bills_left", "next_deck"}

Odds = Mapping[str, float]


class Test:
    """Predicts each outcome from those before it, and weighs that against their odds."""

    def __init__(self, false_alarm: float) -> None:
        self._evidence = log(false_alarm)
        self._seen: Counter[str] = Counter()
        self._due: defaultdict[str, float] = defaultdict(float)

    def fails(self, odds: Odds, outcomes: Sequence[str]) -> bool:
        """Take in independent outcomes, and say whether the evidence is now enough."""
        seen, due = self._seen, self._due
        weights = {name: (_PRIOR + seen[name]) / (_PRIOR + due[name]) for name in odds}
        total = sum(chance * weights[name] for name, chance in odds.items())
        for name, chance in odds.items():
            due[name] += chance * len(outcomes)
        for name in outcomes:
            self._evidence += log(weights[name] / total)
            seen[name] += 1
        return self._evidence >= 0

    def worst(self) -> str:
        """Tell of the outcome that is furthest from its due."""
        seen, due = self._seen, self._due
        name = max(due, key=lambda name: (seen[name] - due[name]) ** 2 / due[name])
        times = f"{seen[name]:,} times in {seen.total():,}"
        return f"{name} came {times}, where about {due[name]:,.0f} were due"


class Census:
    """The piles that were dealt from one deck, in rounds that could not have used it up.

    Which bills a game deals says nothing of where they went, so the deck and the order of the deal
    are tested apart. Rainbow bills are left out, as the bills that replace them are never counted.
    """

    def __init__(self, setup: las_vegas.Setup, false_alarm: float) -> None:
        self.box, self._of_2018 = _bills(setup), _bills(evolve(setup, deck=2018))
        #: The most of each bill that one game has dealt.
        self.most: Counter[int] = Counter()
        # Each test tries several accounts: 2018 or a bill less, and rising or falling piles.
        self._enough = log((len(self.box) + 3) / false_alarm)
        #: How often a bill came after so many of its kind, and any bill after so many in all.
        self._after_its_kind: Counter[tuple[int, int]] = Counter()
        self._after_any: Counter[int] = Counter()
        self._sorted = {"rising": 0.0, "falling": 0.0}
        self._deals: Counter[str] = Counter()
        self._opening: object = None
        self._line = 0

    def count(self, line: int, table: las_vegas.State, dealt: Counter[int]) -> None:
        """Take in a round's piles, and add them to what their game has ``dealt``."""
        ruleset, piles = table.setup.ruleset, [casino.bills for casino in table.casinos]
        left = sorted((self.box - dealt).elements(), reverse=True)
        # Each rainbow bill may cost another.
        if not lasts(table.setup, left[ruleset.deck.count(RAINBOW) :]):
            return
        if table.round == 1:
            self._deals["again" if piles == self._opening else "new"] += 1
            self._opening = piles
        for bill in (bill for bill in chain(*piles) if bill != RAINBOW):
            self._after_its_kind[bill, dealt[bill]] += 1
            self._after_any[dealt.total()] += 1
            dealt[bill] += 1
        self.most |= dealt
        self._line, totals = line, [*map(ruleset.worth, piles[: len(FACES)])]
        for way in self._sorted:
            fits = totals == sorted(totals, reverse=way == "falling")
            self._sorted[way] += log(_arrangements(totals)) if fits else -inf

    @property
    def is_stuck(self) -> bool:
        """Whether most games repeat the deal before, which then says nothing of the deck."""
        return self._deals["again"] >= self._deals["new"]

    def faults(self) -> Iterator[Mismatch]:
        """Find piles sorted, and bills missing."""
        if self.is_stuck:
            return
        for way in (way for way, evidence in self._sorted.items() if evidence >= self._enough):
            reason = f"In every deal the piles are sorted by their total, {way} from casino 1 on."
            yield stated("unfair", reason, "vegas.deal.order", _SHUFFLE, line=self._line)
        if self.most <= self.box and self._refutes(self.box):
            of_2018 = self.most <= self._of_2018 and not self._refutes(self._of_2018)
            whose = "is that of 2018, not" if of_2018 else "lacks some bills of"
            reason = f"The deck {whose} the one in play.{self.counts()}"
            reading = Reading("deck", "2018") if of_2018 else None
            yield stated("unfair", reason, _DECK, _SHUFFLE, line=self._line, reading=reading)

    def _refutes(self, deck: Counter[int]) -> bool:
        others = [self._of_2018, *(deck - Counter([bill]) for bill in deck)]
        return max(map(self._likelihood, others)) - self._likelihood(deck) >= self._enough

    def _likelihood(self, deck: Counter[int]) -> float:
        if not self.most <= deck:
            return -inf
        ways = sum(n * log(deck[bill] - gone) for (bill, gone), n in self._after_its_kind.items())
        return ways - sum(n * log(deck.total() - gone) for gone, n in self._after_any.items())

    def counts(self) -> str:
        """Give the deck as the log shows it, and as it should be, in the form of the switch."""
        most, box = (
            ",".join(f"{bill}:{deck[bill]}" for bill in sorted(deck)[:30])
            for deck in (self.most, self.box)
        )
        return f" The most of each bill in one game is {most}. The deck should be {box}."


def _bills(setup: las_vegas.Setup) -> Counter[int]:
    return Counter(bill for bill in setup.ruleset.deck if bill != RAINBOW)


class Fairness:
    """All the tests of one game in a log."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._shares = (FALSE_ALARM / 2 / (k * (k + 1)) for k in count(1))
        self._tests: dict[object, Test] = {}
        self._decks: dict[object, Census] = {}
        self._failed: dict[str, Mismatch] = {}
        self._tested: Counter[str] = Counter()
        self._last: Sequence[int] = ()
        self._uncounted = False
        self.start()

    def start(self) -> None:
        """Begin a game."""
        self._round, self._dealt = 0, Counter[int]()

    def watch(self, line: int, drawn: Iterable[Step[Any]], table: State) -> None:
        """Take in a line's actions of chance, and the table that it leaves."""
        for step in drawn:
            self._tested[step.before.expects] += 1
            self._test(line, step)
        if any(rule.replacements.keys() & _DEALING for rule in table.setup.house_rules):
            self._uncounted = True
        elif isinstance(table, las_vegas.State) and table.round > self._round:
            if (deck := table.setup.ruleset.deck) not in self._decks:
                self._decks[deck] = Census(table.setup, next(self._shares))
            if table.phase != DEALING:
                self._round = table.round
                self._decks[deck].count(line, table, self._dealt)

    def _test(self, line: int, step: Step[Any]) -> None:
        clauses = cited(step)[:1] or (step.before.phase.clause,)
        if isinstance(step.action, las_vegas.Deal):
            clauses = (_SHUFFLE, _DECK)
        elif faces(step.action):
            clauses = (f"{self._game.BOOKS[0]}.turn.roll",)
        for among, odds, outcomes in () if clauses[0] in self._failed else self._trials(step):
            if (key := (clauses, among)) not in self._tests:
                self._tests[key] = Test(next(self._shares))
            if self._tests[key].fails(odds, outcomes):
                reason = f"Chance is not fair: among {among}, {self._tests[key].worst()}."
                reason += f" Fair play sets off this alarm {_RARELY}."
                self._failed[clauses[0]] = stated("unfair", reason, *clauses, line=line)
                return

    def _trials(self, step: Step[Any]) -> Iterator[tuple[str, Odds, Sequence[str]]]:
        """Yield each test that a step belongs to, whatever its outcome, with odds and outcomes."""
        if not (roll := sorted(faces(step.action))):
            odds = {f"'{act}'": float(p) for act, p in self._game.chance_outcomes(step.before)}
            casino = step.before.phase == DEALING and short_casino(step.before)
            target = casino_name(casino) if casino else f"seat {step.before.turn}"
            for among in ("all draws", f"the draws for {target}"):
                yield among, odds, [f"'{step.action}'"]
            return
        dice, last, self._last = len(roll), self._last, roll
        for among in ("all dice", f"the dice of seat {step.before.turn}"):
            yield among, _FAIR_DIE, [f"a {face}" for face in roll]
        # Dice that are fair one by one may still depend on each other, or on the roll before.
        yield f"the rolls of {dice} dice", _variety(dice), [_showing(len(set(roll)))]
        if dice == len(last):
            chance = _arrangements(last) / len(FACES) ** dice
            odds = {"the same roll again": chance, "another roll": 1 - chance}
            yield "rolls that follow one of as many dice", odds, [[*odds][roll != last]]

    def faults(self) -> Iterator[Mismatch]:
        """Say what was unfair. A wrong deck, or piles out of order, explain any odd deals."""
        yield from (fault for census in self._decks.values() for fault in census.faults())
        spoilt = self._deals_are_spoilt()
        yield from (fault for name, fault in self._failed.items() if name != _SHUFFLE or not spoilt)

    def _deals_are_spoilt(self) -> bool:
        decks = (census for census in self._decks.values() if not census.is_stuck)
        return any(census.most - census.box or any(census.faults()) for census in decks)

    def checked(self) -> Iterator[str]:
        """Say what was tested."""
        if tested := [counted(number, kind) for kind, number in self._tested.items()]:
            alarm = f"with a false alarm {_RARELY}; a slight bias needs a long log"
            yield f"the fairness of {joined(tested)}, {alarm}"

    def not_checked(self) -> Iterator[str]:
        """Say what another fault has kept from being tested, and what the log is too short for."""
        if self._uncounted:
            yield "whether the deck lacks any bills: a house rule changes which are dealt"
        if self._deals_are_spoilt():
            yield "whether the deck is well shuffled: the deals have another fault"
        for census in self._decks.values():
            if (unseen := census.box - census.most).total() >= 2 and not any(census.faults()):
                why = f"no game is seen to deal all its {dollars(max(unseen))} bills"
                yield f"The log is too short to show two bills missing from the deck: {why}."

    def counts(self) -> str:
        """Give the counts of a deck that has bills too many, if there is one."""
        return next((each.counts() for each in self._decks.values() if each.most - each.box), "")


def _showing(numbers: int) -> str:
    return f"a roll of {numbers} different numbers" if numbers > 1 else "a roll of one number"


@cache
def _variety(dice: int) -> Odds:
    """Give the odds of how many different numbers so many dice show."""
    sides = len(FACES)
    return {
        _showing(k): comb(sides, k)
        * sum((-1) ** gone * comb(k, gone) * (k - gone) ** dice for gone in range(k))
        / sides**dice
        for k in range(1, min(dice, sides) + 1)
    }


def _arrangements(items: Sequence[int]) -> int:
    return factorial(len(items)) // prod(map(factorial, Counter(items).values()))
