"""Each check passes the real rules, and refutes broken ones with a record that shows the fault."""

import pytest
from attrs import evolve

from dicespec import las_vegas
from dicespec.formats import parse_record, replay
from dicespec.las_vegas import PLAIN, WHITE, deal, payout, phantom, setup, turn
from dicespec.las_vegas import round as rounds
from dicespec.las_vegas.boulevard import bonus_cards, kickers, slot_machine
from dicespec.las_vegas.dice import bets_of
from dicespec.ricochet import Roll, colours, match, pot
from dicespec.ricochet import game as ricochet
from dicespec.ricochet import turn as play
from dicespec.ricochet.events import SentToPot
from dicespec.ricochet.state import paid

#: Every colour, two squares of PURPLE, and few others to rest on.
SMALL = {"lane": "SRBRORRPRRRRPRG", "chips": 9}
PLAIN_DEAL = {"deal_order": "by-casino"}


def nearest_start(state):
    chips = state.sections[state.turn].chips
    return next((square for square in chips if state.setup.lane[square] == "P"), None)


def crowded(state, roll, real=play.next_seat):
    return state.turn if len(state.sections[state.turn].chips) == 5 else real(state, roll)


def misrolled(state, phase, roll, real=ricochet.roll_off):
    return real(state, evolve(phase, totals=phase.totals[::-1]), roll)


def last_sweep(sections, seat, chips):
    return paid(sections, seat * any(section.greens for section in sections), chips)


def keeps_the_turn(*squares):
    """Break one order of one split at one position. The other order leads to the same board."""

    def end_move(before, roll, after, events, real=play.end_move):
        ended, events = real(before, roll, after, events)
        landed = tuple(event.square for event in events if isinstance(event, SentToPot))
        here = before.sections[before.turn].chips == (0, 0, 0, 0, 2) and before.roll == Roll(1, 3)
        return evolve(ended, turn=before.turn) if here and landed == squares else ended, events

    return "move", play, "end_move", end_move


RICOCHET = {
    "a seven as a total": ("move", play, "total_allowed", lambda *_: True),
    "the wrong chip in PURPLE": ("move", colours, "bound_chip", nearest_start),
    "ORANGE does not freeze": ("move", colours, "movable", lambda _, chips: chips),
    "no ricochet": ("move", play, "stop", lambda s, at, pips: min(at + pips, len(s) - 1)),
    "GREEN wins nothing": ("move", play, "filled_green", lambda *_: False),
    "BLUE never captures": ("move", colours, "capture", lambda state, _, events: (state, events)),
    "spoils for another seat": ("move", match, "paid", lambda s, at, n: paid(s, (at + 1) % 3, n)),
    "five chips keep the turn": ("move", play, "next_seat", crowded),
    "one split keeps the turn": keeps_the_turn(1, 5),
    "its other order keeps the turn": keeps_the_turn(5, 1),
    "seat 2 captures for seat 0": ("capture", colours, "paid", lambda s, at, n: paid(s, at % 2, n)),
    "four captives at most": ("capture", colours, "paid", lambda s, at, n: paid(s, at, min(n, 4))),
    "a large POT pays less": ("pot", pot, "paid", lambda s, at, n: paid(s, at, n - (n == 17))),
    "the POT on any roll": ("pot", pot, "refusal", lambda *_: None),
    "the last sweep pays seat 0": ("sweeps", match, "paid", last_sweep),
    "no match is void": ("staked", match, "is_dead", lambda _: False),
    "nobody stakes": ("staked", match, "start_match", lambda state, _, events: (state, events)),
    "START does not count": ("final", match, "holding", lambda section: section.reserve),
    "the roll-off swaps two totals": ("roll_off", ricochet, "roll_off", misrolled),
}


def short_while(test):
    def short_casino(state):
        piles = enumerate(state.casinos, 1)
        return next((number for number, casino in piles if test(number, casino.bills)), None)

    return "every_pile_is", deal, "short_casino", short_casino


def untied(stakes, rank=payout.rank):
    return [level for level in rank(stakes) if len(level) == 1]


def ranked(order, real=payout.rank):
    def rank(stakes):
        return order(stakes) + [level for level in real(stakes) if len(level) > 1]

    return "every_payout", payout, "rank", rank


def at_casino_6(state, casino, places):
    return payout.share_out(state.casinos[casino - 1].bills[:: -1 if casino == 6 else 1], places)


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


def skips_seat_2(state, events, real=turn.next_turn):
    after, events = real(state, events)
    return real(after, events) if after.turn == state.round == 2 else (after, events)


def less_in_round_3(state, real=deal.short_casino):
    lower = evolve(state, setup=evolve(state.setup, minimum=40_000))
    return real(lower if state.round == 3 else state)


def stays_in_round_4(state, real=rounds.cleared):
    return evolve(real(state), turn=state.turn) if state.round == 4 else real(state)


LAS_VEGAS = {
    "exactly the minimum is short": short_while(lambda _, bills: sum(bills) <= 50_000),
    "no fifth bill": short_while(lambda _, bills: sum(bills) < 50_000 and len(bills) < 4),
    "casino 6 needs more": short_while(lambda n, bills: sum(bills) < 50_000 + (n == 6)),
    "round 3 needs less": ("every_pile_is", deal, "short_casino", less_in_round_3),
    "no reshuffle": ("last_bill", deal, "restock", lambda state, events: (state, events)),
    "two prizes at most": ranked(lambda stakes: untied(stakes)[:2]),
    "white is left out": ranked(lambda s: untied({c: n for c, n in s.items() if c != WHITE})),
    "eight against three": ranked(lambda s: [] if (s.get(0), s.get(2)) == (8, 3) else untied(s)),
    "casino 6 pays its smallest bill": ("every_payout", payout, "payout", at_casino_6),
    "one bill each in round 4": ("every_payout", *paying(1, lambda state: state.round == 4)),
    "five bills a round": ("leads_to", *paying(5, lambda state: not any(state.won))),
    "seat 2 is skipped in round 2": ("turn_passes", turn, "next_turn", skips_seat_2),
    "the card stays in round 4": ("leads_to", rounds, "cleared", stays_in_round_4),
    "the first of equals wins": ("finish", payout, "best", lambda s, score: (max(s, key=score),)),
    "the spare dice vanish": ("every_round_opens", phantom, "scatter", lambda state, _: state),
    "seven like dice": ("every_roll", turn, "bets_of", lambda seat, dice: bets_of(seat, dice[:6])),
    "any number is free": ("slot_play", slot_machine, "is_free", lambda *_: True),
    "a kicked die is lost": ("kick", kickers, "taken_up", lambda hand, _: hand or (PLAIN,)),
    "a smaller bonus": ("bonus_is_paid", bonus_cards, "BONUS", 40_000),
}


@pytest.mark.parametrize("fault", RICOCHET | LAS_VEGAS)
def test_a_fault_is_refuted_and_nothing_is_concluded(alone, monkeypatch, fault):
    word, *patch = (RICOCHET | LAS_VEGAS)[fault]
    game, switches = ("ricochet", SMALL) if fault in RICOCHET else ("las-vegas", PLAIN_DEAL)
    with monkeypatch.context() as broken:
        broken.setattr(*patch)
        results = list(alone(word, game, 3, **switches))
        assert [each.verdict for each in results] == ["refuted", "undecided", "undecided"]
        record = parse_record(results[0].counterexample.text())
        assert results[0].clauses
        assert not replay(record).ok
    assert replay(record).ok


def test_a_fault_that_needs_six_counts_at_once_is_refuted(check, monkeypatch):
    counts = [2, 3, 5, 5, 7, 8]  # Neither a pair of colours nor a list of ranks has these.
    monkeypatch.setattr(*ranked(lambda s: [] if sorted(s.values()) == counts else untied(s))[1:])
    assert check("every_payout", "las-vegas", 6, "extra-dice").verdict == "refuted"


def test_the_public_scorer_is_held_to_the_same_payouts(check, monkeypatch):
    real = las_vegas.score_casino
    monkeypatch.setattr(las_vegas, "score_casino", lambda bills, dice, _: real(bills, dice))
    assert "score_casino" in check("every_payout", "las-vegas").reason


def test_a_deck_that_is_misread_is_refuted(check, monkeypatch):
    monkeypatch.setattr(setup, "Mapping", set)
    assert "deck" in check("set_up", "las-vegas").counterexample.rulings


def test_a_rule_that_crashes_is_refuted(check, monkeypatch):
    monkeypatch.setattr(play, "stop", lambda lane, *_: len(lane))
    assert "IndexError in dicespec.ricochet.colours" in check("move", "ricochet", **SMALL).reason
