"""Python engines of each kind behind an adapter, sound and with a fault."""

import random
import runpy
import sys
import threading
from pathlib import Path
from types import ModuleType

import pytest

from dicespec import InputError
from dicespec.testing import LasVegasAdapter, RicochetAdapter, assert_conforms
from tests.conformance.planting import BRIEFLY, FAULTS, planted

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/python/test_casino.py"
#: A few directed cases and one whole game.
QUICKLY = BRIEFLY | {"clauses": ["vegas.round"]}
ROLL = "self.rng.randint(1, 6)"


@pytest.fixture
def example(monkeypatch):
    """Load the manual's example, with some text of its engine replaced."""

    def load(*changes):
        source = EXAMPLE.with_name("casino.py").read_text(encoding="utf-8")
        for old, new in changes:
            assert source.count(old) == 1
            source = source.replace(old, new)
        monkeypatch.setitem(sys.modules, "casino", engine := ModuleType("casino"))
        exec(source, vars(engine))
        return runpy.run_path(str(EXAMPLE))

    return load


def test_the_manuals_example_is_short_and_passes(example, capsys):
    glue = EXAMPLE.read_text(encoding="utf-8").split("\n\n", 1)[1]
    assert glue in (ROOT / "docs/check.md").read_text(encoding="utf-8")
    assert len([line for line in glue.splitlines() if line]) <= 15
    threads = threading.active_count()
    example()["test_the_engine_follows_the_rules"]()
    assert "Passed" in capsys.readouterr().out
    assert threading.active_count() == threads


def test_a_planted_fault_fails_the_assertion_with_the_report(example):
    glue = example(("if level[dice] == 1]", "]"))["Glue"]
    with pytest.raises(AssertionError, match=r"FAIL las-vegas \[vegas\.payout\.(all-)?tie"):
        assert_conforms(glue(), **BRIEFLY)


@pytest.mark.parametrize(
    "changes",
    [
        [(ROLL, "self.rng.randrange(6) + 1")],
        [(ROLL, "self.rng.choice([1, 2, 3, 4, 5, 6])")],
        [(ROLL, "self.rng.choices(range(1, 7))[0]")],
        [(ROLL, "int(self.rng.random() * 6) + 1")],
        [("rng.shuffle(self.deck)", "self.deck = rng.sample(self.deck, len(self.deck))")],
        [("rng.shuffle(self.deck)", "rng.shuffle(list(self.seats)); rng.shuffle(self.deck)")],
        [
            ("rng.shuffle(self.deck)", "pass"),
            ("self.deck[:0] = pile", "pass"),
            ("self.deck.pop()", "self.deck.pop(self.deck.index(self.rng.choice(self.deck)))"),
        ],
    ],
)
def test_the_script_serves_the_usual_ways_to_roll_and_shuffle(example, changes):
    assert_conforms(example(*changes)["Glue"](), **QUICKLY)


def test_an_engine_that_owns_its_loop(example):
    class Loop(example()["Glue"]):
        def play(self):
            while not self.game.winners:
                self.game.roll()
                self.game.place(self.ask())

    assert_conforms(Loop(), **QUICKLY)


def test_an_engine_that_rolls_of_its_own_accord(example):
    class Eager(example()["Glue"]):
        roll = LasVegasAdapter.roll

        def start(self, players):
            super().start(players)
            self.game.roll()

        def place(self, number):
            self.game.place(number)
            if not self.game.winners:
                self.game.roll()

    assert_conforms(Eager(), **QUICKLY)


def test_an_engine_that_rolls_too_few_dice_is_told_so(example):
    glue = example(("[8 for", "[7 for"))["Glue"]
    with pytest.raises(AssertionError, match="leaves 1 of these dice unrolled"):
        assert_conforms(glue(), **BRIEFLY)


def test_an_exception_is_reported_with_its_traceback(example):
    glue = example(("pile.sort()", "pile.srot()"))["Glue"]
    with pytest.raises(AssertionError, match=r"(?s)raised AttributeError.*srot"):
        assert_conforms(glue(), **QUICKLY)


def test_slips_in_the_glue_are_named_and_their_cures_work(example):
    glue = example(("self.deck.pop()", "self.deck.pop(0)"), ("deck[:0] = pile", "deck += pile"))
    with pytest.raises(InputError, match="set top = 0"):
        assert_conforms(glue["Glue"](), **QUICKLY)
    assert_conforms(type("Cured", (glue["Glue"],), {"top": 0})(), **QUICKLY)
    glue = example(("1000 * bill", "str(1000 * bill)"), ("self.deck.pop()", "int(self.deck.pop())"))
    with pytest.raises(InputError, match=r"write amount\(\)"):
        assert_conforms(glue["Glue"](), **QUICKLY)
    assert_conforms(type("Cured", (glue["Glue"],), {"amount": int})(), **QUICKLY)


def test_choices_and_refusals_are_checked_if_the_adapter_offers_them(example):
    def strict(*changes):
        members = {"refuses": (ValueError,), "legal": lambda self: self.game.dice}
        return type("Strict", (example(*changes)["Glue"],), members)()

    options = BRIEFLY | {"clauses": ["vegas.turn.choose"]}
    assert_conforms(strict(), **options)
    with pytest.raises(AssertionError, match="accepts 'place"):
        assert_conforms(strict(("if number not in self.dice", "if False")), **options)


class Wrapped:
    """Drives one of the independent programs, which are told every bill and roll."""

    def __init__(self, program):
        self.program = program

    def start(self, players):
        self.reply = self.program(self.request)

    def act(self, action):
        self.reply = self.program({"op": "apply", "action": str(action)})

    def view(self):
        return self.reply["view"]


class Vegas(Wrapped, LasVegasAdapter):
    offers = ("phantom", "bonus-cards", "first")

    def deal(self, bill):
        self.act(f"deal {bill}")

    def roll(self, dice):
        own = self.view()["hands"][self.view()["turn"]]
        self.act("roll " + " ".join(f"{die}{'w' * (n >= own)}" for n, die in enumerate(dice)))

    def place(self, number):
        self.act(f"place {number}")


class Ricochet(Wrapped, RicochetAdapter):
    move = Wrapped.act

    def roll(self, dice):
        self.act(f"roll {dice[0]} {dice[1]}")

    def legal(self):
        return self.reply["legal"]


class RicochetLoop(Ricochet):
    def play(self):
        while expects := self.view()["expects"]:
            if expects == "roll":
                self.roll([self.rng.randint(1, 6), self.rng.randint(1, 6)])
            else:
                self.move(self.ask())


def sound(section):
    return planted({"section": section, "old": "class Program:", "new": "class Program:"})


def test_an_engine_that_is_told_each_bill_and_has_variants():
    assert_conforms(Vegas(sound("vegas")), variants=["phantom", "bonus-cards"], **BRIEFLY)


@pytest.mark.parametrize("adapter", [Ricochet, RicochetLoop])
def test_ricochet(adapter):
    options = BRIEFLY | {"clauses": ["ricochet.pot"]}
    assert_conforms(adapter(sound("ricochet")), **options)
    with pytest.raises(AssertionError, match=r"\[ricochet\.pot"):
        assert_conforms(adapter(planted(FAULTS["one-chip-of-the-pot"])), **options)


def test_an_engine_that_ignores_the_script_is_no_pass(example):
    class Deaf(example()["Glue"]):
        def start(self, players):
            super().start(players)
            self.game.rng = random.Random(0)

    with pytest.raises(AssertionError):
        assert_conforms(Deaf(), **QUICKLY)
