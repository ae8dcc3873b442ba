"""Measure the expert against greedy bots, and how well the odds are calibrated."""

from argparse import ArgumentParser
from collections import defaultdict
from random import Random
from statistics import fmean

from dicespec.analysis import odds
from dicespec.analysis.findings import wilson
from dicespec.analysis.study import QUICK, Study
from dicespec.engine.kit import shares
from dicespec.games import game_named
from dicespec.play import simulate


def strength(setup, games, seed):
    bots = ["expert", *["greedy"] * (setup.players - 1)]
    won = simulate(setup, games, bots=bots, seed=seed, rotate=True).by_bot
    low, high = won.intervals[0]
    print(f"The expert won {won.win_rates[0]:.1%} of {games} games ({low:.1%} to {high:.1%}).")


def assumed_game(game, state, rng):
    """Play through ``apply`` as an estimate assumes. List each table, with the action there."""
    study, played = Study(state), []
    while not state.is_over:
        choices = game.legal_actions(state)
        action = study.assumed(state, choices) if choices else game.sample(state, rng)
        played.append((state, action))
        state, _ = game.apply(state, action)
    return [*played, (state, None)]


def calibration(game, setup, games, seed):
    """Rate one table of each game for one seat, so that the results are independent.

    Its place is drawn from the game before: to draw from its own would favour short, easy wins.
    """
    rng, bands, place = Random(seed), defaultdict(list), 0
    for number in range(games):
        tables = [table for table, _ in assumed_game(game, game.start(setup), rng)]
        rolls = [table for table in tables if table.expects == "roll"]
        picked, place = rolls[place : place + 1], rng.randrange(len(rolls))
        if picked and (found := odds(picked[0], seed=number, work=QUICK // 4)).playouts:
            bands[round(found.value, 1)].append((found.value, shares(tables[-1])[found.seat]))
    print("| Rated | Tables | Won | 95% interval |\n|---|---|---|---|")
    for _, results in sorted(bands.items()):
        rated, won = map(fmean, zip(*results, strict=True))
        low, high = wilson(won, len(results))
        print(f"| {rated:.1%} | {len(results)} | {won:.1%} | {low:.1%} to {high:.1%} |")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("game", type=game_named)
    parser.add_argument("players", type=int)
    parser.add_argument("variants", nargs="*")
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--calibration", action="store_true")
    given = parser.parse_args()
    chosen = given.game.Setup(given.players, given.variants)
    if given.calibration:
        calibration(given.game, chosen, given.games, given.seed)
    else:
        strength(chosen, given.games, given.seed)
