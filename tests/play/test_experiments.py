"""Pairs of readings, starts from a table, rotation, and the row of each game."""

import csv
import io
import json
from math import sqrt
from statistics import mean, stdev

import pytest
from attrs import astuple, evolve

from dicespec import InputError, RuleViolation, las_vegas, ricochet
from dicespec.formats import from_position, view
from dicespec.play import csv_rows, simulate
from tests.play.tables import SETUPS, random_game

# With so few bills, the win is often shared.
FEW = las_vegas.Setup(3, deck={50_000: 3})
MORE = las_vegas.Setup(3, deck={50_000: 2, 20_000: 4})


def played(*arguments, **how):
    games = []
    return simulate(*arguments, on_game=games.append, **how), games


def test_each_reading_of_a_pair_gets_the_result_that_it_gets_alone():
    paired = simulate(FEW, 10, seed=2, against=MORE)
    assert evolve(paired, against=None, differences=None) == simulate(FEW, 10, seed=2)
    assert paired.against == simulate(MORE, 10, seed=2)


def test_the_differences_are_paired_means_with_their_standard_errors():
    result, games = played(FEW, 40, against=MORE, rotate=True)
    pairs, found = list(zip(games[::2], games[1::2], strict=True)), result.differences

    def expected(figure):
        changes = [figure(changed) - figure(first) for first, changed in pairs]
        reach = 1.959964 * stdev(changes) / sqrt(40)
        assert reach > 0
        return pytest.approx((mean(changes), mean(changes) - reach, mean(changes) + reach))

    def won(game, seat):
        return (seat % 3 in game.winners) / len(game.winners)

    assert result.shared > 0
    assert astuple(found.turns) == expected(lambda game: game.turns)
    assert astuple(found.margin) == expected(lambda g: max(g.scores) - sorted(g.scores)[-2])
    for n in range(3):
        assert astuple(found.wins[n]) == expected(lambda game, n=n: won(game, n))
        assert astuple(found.bot_wins[n]) == expected(lambda game, n=n: won(game, n + game.number))


def test_only_the_pairs_that_a_reading_touches_differ():
    setup = las_vegas.Setup(2, deck={50_000: 1, 100_000: 1, 150_000: 1})
    result = simulate(setup, 60, against=evolve(setup, tie_break="shared"))
    assert result.differences.games == result.clauses["vegas.end.most-bills"].games > 0
    assert astuple(result.differences.turns) == astuple(result.differences.margin) == (0, 0, 0)


def test_an_unfinished_game_is_compared_as_it_stood():
    setup = ricochet.Setup(2, lane="SWWWWWWWWWWWG")
    result = simulate(setup, 4, against=evolve(setup, lane="SRRRRRRRRRRRRWG"), max_turns=400)
    assert (result.unfinished, result.against.unfinished) == (0, 4)
    assert result.differences.turns.mean == 400 - result.length.mean
    assert sum(change.mean for change in result.differences.wins) == -1


def test_the_bots_go_round_the_seats_and_keep_their_own_wins():
    seats = []

    def mine(state, choices, rng):
        seats.append(state.turn)
        return choices[0]

    def check(game):
        assert set(seats) == {game.number % 3} == {game.bots.index("mine")}
        seats.clear()

    # So few games are played in batches of one.
    bots = [mine, "greedy", "random"]
    simulate(FEW, 3, bots=bots, rotate=True, on_game=check)
    result, games = played(las_vegas.Setup(3), 9, bots=bots, rotate=True)
    assert games[1].bots == ("random", "mine", "greedy")
    winners = [game.bots[seat] for game in games for seat in game.winners]
    assert result.by_bot.wins == tuple(map(winners.count, result.bots)) != result.wins


@pytest.mark.parametrize("name", ["every-module", "solitaire", "ricochet"])
def test_games_go_on_from_a_table(name):
    *_, table = (state for state in random_game(SETUPS[name]) if state.expects == "choice")
    seen = []

    def bot(state, choices, rng):
        seen.append(state)
        return rng.choice(choices)

    result = simulate(table, 2, bots=bot, against=table.setup)
    assert seen.count(table) == 4
    assert result.start == result.against.start == table
    assert from_position(table.setup, json.loads(json.dumps(result.to_dict()["start"]))) == table


def test_a_table_is_played_on_under_the_changed_reading():
    table = from_position(ricochet.Setup(2), {"chips": [[0, 13], [0]], "roll": "1 2"})
    other = simulate(table, 2, against=ricochet.Setup(2, passing="allowed"), max_turns=1).against
    assert (other.start.setup.passing, view(other.start)) == ("allowed", view(table))
    with pytest.raises(RuleViolation, match="impossible under the changed reading"):
        simulate(table, 2, against=ricochet.Setup(2, lane="SWWWWWWWWWWWG"))


def test_a_game_that_is_over_is_refused():
    *_, last = random_game(FEW)
    with pytest.raises(InputError, match="the game is over"):
        simulate(last, 1)


def test_scores_are_the_money_or_the_chips():
    assert {sum(game.scores) for game in played(ricochet.Setup(2), 3)[1]} == {40}
    for game in played(las_vegas.Setup(3), 3)[1]:
        assert all(score % 10_000 == 0 for score in game.scores)
        assert all(game.scores[seat] == max(game.scores) > 0 for seat in game.winners)


def test_a_lone_players_margin_is_over_the_best_rival():
    _, games = played(SETUPS["solitaire"], 4)
    assert [game.margin for game in games] == [g.scores[0] - max(g.scores[1:]) for g in games]
    assert min(game.margin for game in games) < 0


def test_a_row_tells_each_game():
    page, how = io.StringIO(), {"seed": -7, "against": MORE}
    simulate(FEW, 12, on_game=csv_rows(page), **how)
    headings, *rows = csv.reader(page.getvalue().splitlines())
    assert ",".join(headings) == (
        "seed,number,against,finished,winners,turns,margin,"
        "score_0,score_1,score_2,bot_0,bot_1,bot_2"
    )
    for n, (row, game) in enumerate(zip(rows, played(FEW, 12, **how)[1], strict=True)):
        winners = " ".join(map(str, game.winners))
        told = -7, n // 2, n % 2, 1, winners, game.turns, game.margin, *game.scores, *game.bots
        assert row == list(map(str, told))


def test_a_plain_simulation_has_the_fields_that_it_was_released_with():
    assert list(simulate(FEW, 1).to_dict())[-2:] == ["length", "clauses"]


@pytest.mark.parametrize(
    ("name", "wins", "turns"),
    [
        ("las-vegas", (1.0, 1.0, 4.0), 414),
        ("phantom", (2.0, 2.0, 2.0), 478),
        ("every-module", (0.0, 2.0, 0.0, 2.0, 2.0), 1309),
        ("solitaire", (6.0,), 682),
        ("odd-deck", (4.0, 2.0), 343),
        ("ricochet", (3.0, 3.0), 620),
    ],
)
def test_released_seeds_keep_their_results(name, wins, turns):
    result = simulate(SETUPS[name], 6, bots="greedy", seed=1)
    assert (result.wins, round(result.length.mean * 6)) == (wins, turns)
