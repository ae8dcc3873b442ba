"""Each check passes the real rules, and refutes broken ones with a record that shows the fault."""

import pytest
from attrs import evolve

from dicespec import las_vegas
from dicespec.engine.proofs import Proofs
from dicespec.formats import parse_record, replay
from dicespec.las_vegas import WHITE, deal, payout, phantom, setup, turn
from dicespec.las_vegas import payout as end
from dicespec.las_vegas import round as rounds
from dicespec.las_vegas.boulevard import bonus_cards, kickers, slot_machine
from dicespec.ricochet import Roll, colours, match, pot
from dicespec.ricochet import game as ricochet
from dicespec.ricochet import match as last
from dicespec.ricochet import turn as move
from dicespec.ricochet import turn as play
from dicespec.ricochet.events import SentToPot
from dicespec.ricochet.state import paid
from dicespec.verification.checker import run
from dicespec.verification.exhaustive import checks_of
from dicespec.verification.proofs import prove, work_on

LANE = "SWRRBRRPRORRG"
#: Every colour, two squares of PURPLE, and few others to rest on.
PURPLES = "SRBRORRPRRRRPRG"


def shown(monkeypatch, patch, find):
    """Return a refutation whose record fails under the broken rules, and holds under the real."""
    with monkeypatch.context() as broken:
        broken.setattr(*patch)
        result = find()
        assert result.verdict == "refuted"
        record = parse_record(result.counterexample.text())
        assert not replay(record).ok
    assert replay(record).ok
    return result


@pytest.mark.parametrize(
    ("patch", "clause"),
    [
        ((colours, "capture", lambda _, seats, *rest: (seats, rest[-1])), "ricochet.blue."),
        ((match, "paid", lambda seats, at, n: paid(seats, 1 - at, n)), "ricochet.match."),
    ],
    ids=["BLUE never captures", "the spoils go to the wrong seat"],
)
def test_the_moves_are_not_proved_of_broken_rules(monkeypatch, patch, clause):
    """[ricochet.blue.capture] [ricochet.match.spoils]"""

    def moves():
        *_, result, ending = prove("ricochet", 2, rulings={"lane": LANE, "chips": 7})
        assert ending.verdict == "undecided"
        return result

    assert clause in " ".join(shown(monkeypatch, patch, moves).clauses)


def test_the_payouts_are_not_proved_if_every_colour_counts_as_one_die(monkeypatch):
    """[vegas.payout.most-dice]"""
    patch = payout, "count_dice", lambda bets: ({bet.colour: 1 for bet in bets}, ())
    result = shown(monkeypatch, patch, lambda: prove("las-vegas", 2, rulings={"dice": 2})[-2])
    assert result.name == "every_payout_is_by_rank"


def nearest_start(state):
    chips = state.sections[state.turn].chips
    return next((square for square in chips if state.setup.lane[square] == "P"), None)


def only_if(condition, broken, real):
    return lambda *given: (broken if condition(*given) else real)(*given)


def crowded(state, *_):
    return len(state.sections[state.turn].chips) == 5


def keeps_the_turn(*squares):
    """Break one order of one split at one position. The other order leads to the same board."""

    def end_move(before, after, events, real=play.end_move):
        ended, events = real(before, after, events)
        landed = tuple(event.square for event in events if isinstance(event, SentToPot))
        here = before.sections[before.turn].chips == (0, 0, 0, 0, 2) and before.roll == Roll(1, 3)
        return evolve(ended, turn=before.turn) if here and landed == squares else ended, events

    return "move", play, "end_move", end_move


RICOCHET = {
    "a seven as a total": ("move", move, "total_allowed", lambda *_: True),
    "the wrong chip in PURPLE": ("move", colours, "bound_chip", nearest_start),
    "ORANGE does not freeze": ("move", colours, "movable", lambda _, chips: chips),
    "no ricochet": ("move", move, "landing", lambda s, a: min(a.square + a.pips, len(s) - 1)),
    "GREEN wins nothing": ("move", play, "filled_green", lambda *_: False),
    "five chips keep the turn": (
        "move",
        match,
        "next_seat",
        only_if(crowded, lambda state: state.turn, match.next_seat),
    ),
    "one split keeps the turn": keeps_the_turn(1, 5),
    "its other order keeps the turn": keeps_the_turn(5, 1),
    "seat 2 captures for seat 0": (
        "capture",
        colours,
        "paid",
        lambda seats, at, n: paid(seats, at % 2, n),
    ),
    "four chips at most are captured": (
        "capture",
        colours,
        "paid",
        lambda seats, at, n: paid(seats, at, min(n, 4)),
    ),
    "a large POT pays less": ("pot", pot, "paid", lambda s, at, n: paid(s, at, n - (n == 17))),
    "the POT on any roll": ("pot", pot, "refusal", lambda *_: None),
    "the last sweep pays seat 0": ("sweeps", last, "paid", lambda s, _, n: paid(s, 0, n)),
    "no match is void": ("staked", match, "is_dead", lambda _: False),
    "nobody stakes": ("staked", match, "start_match", lambda state, events: (state, events)),
    "START does not count": ("final", last, "holding", lambda section: section.reserve),
    "the roll-off swaps two totals": (
        "roll_off",
        ricochet,
        "roll_off",
        lambda state, phase, roll, real=ricochet.roll_off: real(
            state, evolve(phase, totals=phase.totals[::-1]), roll
        ),
    ),
}


@pytest.mark.parametrize("fault", RICOCHET)
def test_a_fault_of_ricochet_is_refuted(check, monkeypatch, fault):
    word, *patch = RICOCHET[fault]
    result = shown(monkeypatch, patch, lambda: check(word, "ricochet", 3, lane=PURPLES, chips=9))
    assert result.clauses[0].startswith("ricochet.")


def short_while(test):
    def short_casino(state):
        piles = enumerate(state.casinos, 1)
        return next((number for number, casino in piles if test(number, casino.bills)), None)

    return "every_pile_is", deal, "short_casino", short_casino


def ranked(order):
    return "every_payout", payout, "rank", lambda _casino, stakes: (order(stakes), [])


def untied(stakes, rank=payout.rank):
    return rank(1, stakes)[0]


def at_casino_6(casino, bills, stakes, settle=payout.settle):
    return settle(casino, bills[::-1] if casino == 6 else bills, stakes)


def paying(most, when):
    """Pay the casinos, but let each colour keep only so many of a round's bills."""

    def pay_casinos(state, events, real=payout.pay_casinos):
        after, events = real(state, events)
        if not when(state):
            return after, events
        lost = [bill for bills in after.won for bill in bills[most:]]
        won, returned = [bills[:most] for bills in after.won], (*after.returned, *lost)
        return evolve(after, won=tuple(won), returned=tuple(sorted(returned)[::-1])), events

    return payout, "pay_casinos", pay_casinos


def past_seat_2(state, events, real=turn.next_turn):
    after, events = real(state, events)
    return real(after, events) if after.turn == 2 else (after, events)


LAS_VEGAS = {
    "exactly the minimum is short": short_while(lambda _, bills: sum(bills) <= 50_000),
    "no fifth bill": short_while(lambda _, bills: sum(bills) < 50_000 and len(bills) < 4),
    "casino 6 needs more": short_while(lambda n, bills: sum(bills) < 50_000 + (n == 6)),
    "round 3 needs less": (
        "every_pile_is",
        deal,
        "short_casino",
        lambda s, real=deal.short_casino: real(
            evolve(s, setup=evolve(s.setup, minimum=40_000)) if s.round == 3 else s
        ),
    ),
    "no reshuffle": ("last_bill", deal, "restock", lambda state, events: (state, events)),
    "ties do not cancel": ranked(lambda stakes: sorted(stakes, key=stakes.get, reverse=True)),
    "two prizes at most": ranked(lambda stakes: untied(stakes)[:2]),
    "white is left out": ranked(lambda s: untied({c: n for c, n in s.items() if c != WHITE})),
    "eight against three": ranked(lambda s: [] if (s.get(0), s.get(2)) == (8, 3) else untied(s)),
    "casino 6 pays its smallest bill": ("every_payout", payout, "settle", at_casino_6),
    "one bill each in round 4": ("every_payout", *paying(1, lambda state: state.round == 4)),
    "five bills a round": ("leads_to", *paying(5, lambda state: not any(state.won))),
    "seat 2 is skipped": ("turn_passes", turn, "next_turn", past_seat_2),
    "seat 2 is skipped in round 2": (
        "turn_passes",
        turn,
        "next_turn",
        only_if(lambda state, _: state.round == 2, past_seat_2, turn.next_turn),
    ),
    "the card stays in round 4": (
        "leads_to",
        rounds,
        "cleared",
        lambda s, real=rounds.cleared: evolve(real(s), turn=s.turn) if s.round == 4 else real(s),
    ),
    "the first of equals wins": (
        "finish",
        end,
        "best",
        lambda seats, score: (max(seats, key=score),),
    ),
    "the spare dice vanish": ("every_round_opens", phantom, "scatter", lambda state, _: state),
    "seven like dice": (
        "every_roll",
        turn,
        "bets_of",
        lambda seat, dice, real=turn.bets_of: real(seat, dice[:6]),
    ),
    "any number is free": ("slot_play", slot_machine, "is_free", lambda *_: True),
    "a kicked die is lost": (
        "kick",
        kickers,
        "taken_up",
        lambda hand, _: hand or (las_vegas.PLAIN,),
    ),
    "a smaller bonus": ("bonus_is_paid", bonus_cards, "BONUS", 40_000),
}


@pytest.mark.parametrize("fault", LAS_VEGAS)
def test_a_fault_of_las_vegas_is_refuted(check, monkeypatch, fault):
    word, *patch = LAS_VEGAS[fault]
    with monkeypatch.context() as broken:
        broken.setattr(*patch)
        result = check(word, "las-vegas", 3)
    assert result.verdict == "refuted"
    assert replay(parse_record(result.counterexample.text())).ok


def test_a_fault_that_needs_six_counts_at_once_is_refuted(check, monkeypatch):
    """Neither a pair of colours nor a list of ranks has these counts."""

    def these(_casino, stakes):
        return sorted(stakes.values()) == [2, 3, 5, 5, 7, 8]

    monkeypatch.setattr(payout, "rank", only_if(these, lambda *_: ([], []), payout.rank))
    result = check("every_payout", "las-vegas", 6, "extra-dice")
    assert result.verdict == "refuted"


def test_the_public_scorer_is_held_to_the_same_payouts(check, monkeypatch):
    real = las_vegas.score_casino
    monkeypatch.setattr(las_vegas, "score_casino", lambda bills, dice, _: real(bills, dice))
    assert "score_casino" in check("every_payout", "las-vegas").reason


def test_a_deck_that_is_misread_is_refuted(monkeypatch):
    monkeypatch.setattr(setup, "Mapping", set)
    work = work_on("las-vegas", 2)
    check = checks_of(Proofs.of(las_vegas, ()), work)[0]
    assert "deck" in run("las-vegas", check.cases).counterexample.rulings


def test_a_rule_that_crashes_is_refuted(check, monkeypatch):
    monkeypatch.setattr(move, "landing", lambda lane, _: len(lane))
    result = check("move", "ricochet", lane=LANE)
    assert result.verdict == "refuted"
    assert "IndexError in dicespec.ricochet.colours.land" in result.reason
