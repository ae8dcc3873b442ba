"""Python engines of each kind behind an adapter, sound and with a fault."""

import re
import runpy
import sys
import threading
from pathlib import Path
from random import Random
from types import ModuleType

import pytest

from dicespec import InputError
from dicespec.testing import LasVegasAdapter, RicochetAdapter, adapters, assert_conforms
from tests.conformance.planting import BRIEFLY, FAULTS, planted
from tests.conformance.programs import ricochet, vegas

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/python/test_casino.py"
#: A few directed cases and one whole game.
QUICKLY = BRIEFLY | {"clauses": ["vegas.round.first-player"]}
OF_THE_DICE = BRIEFLY | {"clauses": ["vegas.turn.roll"]}
OF_THE_DECK = BRIEFLY | {"clauses": ["vegas.setup.deck"]}
ROLL = "self.rng.randint(1, 6)"
DECK = "{10: 6, 20: 8, 30: 8, 40: 6, 50: 6, 60: 5, 70: 5, 80: 5, 90: 5}"
DECK_OF_2018 = "{10: 5, 20: 7, 30: 7, 40: 5, 50: 6, 60: 5, 70: 5, 80: 4, 90: 4}"
DRAWS_EACH_BILL = [
    ("rng.shuffle(self.deck)", "pass"),
    ("self.deck[:0] = pile", "pass"),
    ("self.deck.pop()", "self.deck.pop(self.deck.index(self.rng.choice(self.deck)))"),
]

pytestmark = pytest.mark.filterwarnings("ignore:Not checked")


@pytest.fixture
def example(monkeypatch):
    """Load the manual's adapter, with some text of its engine replaced."""

    def load(*changes):
        source = EXAMPLE.with_name("casino.py").read_text(encoding="utf-8")
        for old, new in changes:
            assert source.count(old) == 1
            source = source.replace(old, new)
        monkeypatch.setitem(sys.modules, "casino", engine := ModuleType("casino"))
        exec(source, vars(engine))
        return runpy.run_path(str(EXAMPLE))["Glue"]

    return load


def failing(adapter, **options):
    """Return the report of an engine that does not pass, and the clause that leads each failure."""
    with pytest.raises(AssertionError) as failed:
        assert_conforms(adapter, **options)
    return " ".join(str(failed.value).split()), re.findall(r"FAIL \S+ \[(.*?)\]", str(failed.value))


def with_members(glue, **members):
    return type("Glue", (glue,), members)()


def own_loop(self):
    while not self.game.winners:
        self.game.roll()
        self.game.place(self.ask())


def eager(glue):
    """Make an engine roll of its own accord."""

    class Eager(glue):
        roll = LasVegasAdapter.roll

        def start(self, players):
            super().start(players)
            self.game.roll()

        def place(self, number):
            self.game.place(number)
            if not self.game.winners:
                self.game.roll()

    return Eager()


STYLES = {
    "told to roll": with_members,
    "own loop": lambda glue: with_members(glue, play=own_loop),
    "eager": eager,
}


def test_the_manuals_example_passes_and_warns_of_what_it_did_not_check(example):
    glue = EXAMPLE.read_text(encoding="utf-8").split("\n\n", 1)[1]
    assert glue in (ROOT / "docs/check.md").read_text(encoding="utf-8")
    threads = threading.active_count()
    with pytest.warns(UserWarning, match="Not checked") as warned:
        report = assert_conforms(example()(), **BRIEFLY)
    assert warned[0].filename == __file__
    notes = str(warned[0].message)
    assert len(notes.splitlines()) == len(report.not_checked)  # A title in place of 'payout'.
    assert "vegas.deal.random" in notes
    assert not re.search(r"program|vegas\.setup\.deck", notes)
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    "changes",
    [
        [(ROLL, "self.rng.randrange(6) + 1")],
        [(ROLL, "self.rng.choice([1, 2, 3, 4, 5, 6])")],
        [(ROLL, "self.rng.choices(range(1, 7), [1 / 6] * 6)[0]")],
        [(ROLL, "int(self.rng.random() * 6) + 1")],
        [(ROLL, "int(self.rng.uniform(1, 7))")],
        [("rng.shuffle(self.deck)", "self.deck = rng.sample(self.deck, len(self.deck))")],
        [("rng.shuffle(self.deck)", "rng.shuffle(list(self.seats)); rng.shuffle(self.deck)")],
        [("self.round += 1", "self.round += 1 + self.rng.randint(0, 4)")],
        DRAWS_EACH_BILL,
    ],
)
def test_the_script_serves_the_usual_ways_to_roll_and_shuffle(example, changes):
    assert_conforms(example(*changes)(), **QUICKLY)


@pytest.mark.parametrize("style", STYLES)
def test_each_style_of_engine_passes_unless_its_die_is_wrong(example, style):
    assert_conforms(STYLES[style](example()), **QUICKLY)
    for roll, words in [
        ("self.rng.randint(1, 5)", "a die of 5 sides"),
        ("self.rng.choice([0, 1, 2, 3, 4, 5, 6])", "a die of 7 sides"),
        ("self.rng.choices(range(1, 7), [1, 1, 1, 1, 1, 2])[0]", "a loaded die"),
        ("self.rng.randint(0, 5)", "never rolls a 6"),
        ("int(self.rng.random() * 5) + 1", "never rolls a 6"),
        ("self.rng.choice([2, 2, 3, 4, 5, 6])", "never rolls a 1"),
    ]:
        options = BRIEFLY if (style, "5" in words) == ("told to roll", True) else OF_THE_DICE
        report, clauses = failing(STYLES[style](example((ROLL, roll))), **options)
        assert (clauses, words in report) == (["vegas.turn.roll"], True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            ("(sum(bills), len(bills))", "sum(bills)"),
            r"place\(\d\): winners .*roll\(\[\d, ",
        ),
        (("[8 for", "[7 for"), "leaves 1 of these dice unrolled"),
        (("pile.sort()", "pile.srot()"), "raised AttributeError.*srot"),
        (("pile.sort()", "raise SystemExit"), r"called exit\(\)"),
        ((ROLL, "random.Random(0).randint(1, 6)"), "does not use the dice"),
    ],
)
def test_a_fault_fails_the_assertion_with_the_report(example, change, words):
    report, _ = failing(example(change)(), **BRIEFLY)
    assert re.search(words, report)
    assert not re.search('"op"|he program|Not checked', report)


@pytest.mark.parametrize("draws", [[], DRAWS_EACH_BILL])
@pytest.mark.parametrize("deck", ["{90: 50}", "{100: 50}", DECK_OF_2018])
def test_a_wrong_deck_fails(example, deck, draws):
    report, clauses = failing(example((DECK, deck), *draws)(), **OF_THE_DECK)
    assert clauses[0] == "vegas.setup.deck"
    assert ("deck=2018" in report) == (deck == DECK_OF_2018)


def test_a_right_deck_alone_is_no_pass(example):
    blind = with_members(example(), view=lambda self: {})
    assert "nothing was checked" in failing(blind, players=2, games=0)[0]


def test_a_deck_passes_if_it_is_right_or_asked_for_or_known(example, tmp_path):
    assert_conforms(example()(), **OF_THE_DECK)
    glue = example((DECK, DECK_OF_2018))
    assert_conforms(with_members(glue, offers=["deck"]), rulings={"deck": 2018}, **OF_THE_DECK)
    (known := tmp_path / "known").write_text("vegas.setup.deck")
    report = assert_conforms(glue(), known_failures=known, **OF_THE_DECK)
    assert (len(report.known), report.stale) == (1, ())


@pytest.mark.parametrize(
    ("changes", "advice", "cure"),
    [
        (
            [("deck.pop()", "deck.pop(0)"), ("deck[:0] = pile", "deck += pile")],
            "top = 0",
            {"top": 0},
        ),
        (
            [("1000 * bill", "str(1000 * bill)"), ("self.deck.pop()", "int(self.deck.pop())")],
            "write amount",
            {"amount": int},
        ),
    ],
)
def test_slips_in_the_glue_are_named_and_their_cures_work(example, changes, advice, cure):
    with pytest.raises(InputError, match=advice):
        assert_conforms(example(*changes)(), **QUICKLY)
    assert_conforms(with_members(example(*changes), **cure), **QUICKLY)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ((ROLL, "self.rng.getrandbits(8) % 6 + 1"), "cannot script getrandbits"),
        (("pile.sort()", "pile.sort(); self.rng.gauss(0, 1)"), "such as gauss"),
        (("rng.shuffle(self.deck)", "self.deck.sort(key=lambda _: rng.random())"), "as it starts"),
        (("rng.shuffle(self.deck)", "rng.randrange(len(self.deck))"), "a place in its deck"),
    ],
)
def test_a_draw_that_cannot_be_scripted_is_named_and_blames_no_rule(example, change, words):
    with pytest.raises(InputError, match=words):
        assert_conforms(example(change)(), **QUICKLY)


def test_no_draw_of_random_is_left_to_chance():
    public = {name for name in dir(Random) if name.islower() and not name.startswith("_")}
    assert public - vars(adapters._Script).keys() == {"seed", "getstate", "setstate"}


def test_choices_and_refusals_are_checked_if_the_adapter_offers_them(example):
    strict = {"refuses": (ValueError,), "legal": lambda self: self.game.dice}
    options = BRIEFLY | {"clauses": ["vegas.turn.choose"]}
    assert_conforms(with_members(example(), **strict), **options)
    lax = example(("if number not in self.dice", "if False"))
    assert failing(with_members(lax, **strict), **options)[1] == ["vegas.turn.choose"]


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


def test_an_engine_that_is_told_each_bill_and_has_variants():
    assert_conforms(Vegas(vegas.Program()), variants=["phantom", "bonus-cards"], **QUICKLY)


@pytest.mark.parametrize("adapter", [Ricochet, RicochetLoop])
def test_ricochet(adapter):
    options = BRIEFLY | {"clauses": ["ricochet.pot"]}
    assert_conforms(adapter(ricochet.Program()), **options)
    with pytest.raises(AssertionError, match=r"\[ricochet\.pot"):
        assert_conforms(adapter(planted(FAULTS["one-chip-of-the-pot"])), **options)
