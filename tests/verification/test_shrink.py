from random import Random

import pytest
from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.formats import Record, replay
from dicespec.games import game_of
from dicespec.sampling.games import fair, walk
from dicespec.verification import shrink
from tests.rows import for_each


def whole_game(setup):
    start = game_of(setup).start(setup)
    return Record.of(start, [step.action for step in walk(start, fair, Random(1))])


def shows(clause):
    def fails(record):
        verdict = replay(record)
        assert verdict.ok
        return any(event.clause == clause for step in verdict.steps for event in step.events)

    return fails


BUSY = las_vegas.Setup(4, ["phantom", "kickers", "bonus-cards"], first=2, tie_break="shared")


@for_each(
    "setup, clause, longest",
    (BUSY, "vegas.payout.ties", 12),
    (BUSY, "boulevard.kickers.kick", 13),
    (las_vegas.Setup(5), "vegas.end.most-money", 55),
    (ricochet.Setup(4), "ricochet.blue.capture", 6),
    (ricochet.Setup(3), "ricochet.pot.take", 8),
    (ricochet.Setup(4), "ricochet.end.five-greens", 50),
)
def test_a_whole_game_shrinks_to_a_few_legal_actions_for_two(setup, clause, longest):
    small = shrink(whole_game(setup), shows(clause))
    assert shows(clause)(small)
    assert len(small.actions) <= longest
    assert (small.players, small.position, dict(small.rulings)) == (2, None, {})


def test_the_setup_can_be_kept():
    small = shrink(whole_game(BUSY), shows("vegas.payout.when"), keep_setup=True)
    assert small.setup() == BUSY
    assert len(small.actions) < 50


def test_a_last_action_that_is_illegal_on_purpose_stays_so():
    def fails(record):
        foul = replay(record).foul
        assert foul is None or foul.number == len(record.actions)
        return foul is not None and foul.clause == "vegas.turn.no-pass"

    game = whole_game(las_vegas.Setup(3))
    cut = max(at for at, text in enumerate(game.actions) if text.startswith("place"))
    small = shrink(evolve(game, actions=(*game.actions[:cut], "pass")), fails)
    assert small.actions[-1] == "pass"
    assert len(small.actions) <= 9


@pytest.mark.parametrize("attempts", [0, 1, 7, 16])
def test_it_keeps_to_its_budget_and_repeats_itself(attempts):
    def tried():
        seen, fails = [], shows("vegas.payout.runners-up")
        shrink(whole_game(BUSY), lambda it: seen.append(it) or fails(it), attempts=attempts)
        return seen

    assert len(first := tried()) <= attempts
    assert first == tried()


def test_a_record_that_cannot_be_laid_out_comes_back_unchanged():
    record = Record(game="ricochet", players=9, actions=("roll 1 2",))
    assert shrink(record, lambda _: True) == record
