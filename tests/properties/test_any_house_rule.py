"""Whatever a house rule answers, its games keep to the model elsewhere, load back and replay."""

from itertools import islice
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from dicespec import las_vegas, ricochet
from dicespec.core.catalogue import clauses
from dicespec.formats import Record, dumps, loads, replay, report
from dicespec.games import game_at
from dicespec.sampling.games import fair, walk
from dicespec.verification import invariants
from tests.house import rule


def seat(rng, state, *_):
    return rng.randrange(state.setup.players)


def some(rng, things):
    return [thing for thing in things if rng.random() < 0.7]


#: For each point, a way to draw any answer that the rules accept.
ANSWERS = {
    "allows": lambda rng, at, it: rng.random() < 0.7 or it == game_at(at).legal_actions(at)[0],
    "next_starter": seat,
    "winners": lambda rng, at: [seat(rng, at), seat(rng, at)],
    "needs_bill": lambda rng, at, _: at.deck == at.setup.ruleset.deck or rng.random() < 0.3,
    "is_last_round": lambda rng, _: rng.random() < 0.3,
    "payout": lambda rng, _, __, places: [dict.fromkeys(some(rng, level), 5) for level in places],
    "bills_left": lambda rng, _, __, unwon: some(rng, unwon),
    "next_deck": lambda rng, at: some(rng, at.deck + at.returned),
    "landing": lambda rng, at, *_: rng.randrange(len(at.setup.lane)),
    "captured": lambda rng, _, __, square: rng.choice([None, 0, square, 12, 14]),
    "spoils": lambda rng, at, chips: {seat(rng, at): rng.randint(0, chips)},
    "next_seat": seat,
}


def arbitrary(game, points, seed):
    """Make a rule whose answers are erratic, but depend only on the table and the question."""

    def replacement(point):
        def answer(_usual, at, *more):
            key = seed, at.turn, at.casinos if game is las_vegas else at.sections, more
            return ANSWERS[point](Random(repr(key)), at, *more)

        return answer

    every = [clause.id for clause in clauses().values() if clause.book in game.BOOKS]
    return rule(game, *every, **{point: replacement(point) for point in points})


@st.composite
def setups(draw):
    game = draw(st.sampled_from([las_vegas, ricochet]))
    points = draw(st.sets(st.sampled_from(sorted(game.POINTS)), min_size=1, max_size=3))
    ours, players = arbitrary(game, points, draw(st.integers(0, 99))), draw(st.integers(2, 4))
    if game is ricochet:
        return game.Setup(players, [ours])
    company = draw(st.sets(st.sampled_from(["rainbow-bills", "kickers", "bonus-cards", "phantom"])))
    return game.Setup(players, [*company, ours], dice=3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(setups(), st.integers(0, 99))
def test_the_tools_take_any_rule(setup, seed):
    start = (las_vegas if isinstance(setup, las_vegas.Setup) else ricochet).start(setup)
    steps = [*islice(walk(start, fair, Random(seed)), 80)]
    for step in steps:
        invariants.check(step)
        assert loads(dumps(step.after), setup.house_rules) == step.after
    record = Record.of(start, [step.action for step in steps])
    assert report(record, replay(record))["ok"]
