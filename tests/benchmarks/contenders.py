"""Play random games for one contender, a slice of CPU time for each line of standard input.

Each contender has a process of its own, because `lasvegas` needs an older NumPy than the rest.
A contender is a function that plays one game and returns its number of transitions.
"""

import importlib
import random
import sys
import time

SLICE = 0.25


def ours(name):
    game = importlib.import_module(f"dicespec.{'las_vegas' if name == 'greedy' else name}")
    bot = importlib.import_module("dicespec.play").greedy_bot if name == "greedy" else None
    setup, rng = game.Setup(players=4), random.Random(1)

    def play():
        state, transitions = game.start(setup), 0
        while not state.is_over:
            legal = game.legal_actions(state)
            choice = legal and (bot(state, legal, rng) if bot else rng.choice(legal))
            state, _ = game.apply(state, choice if legal else game.sample(state, rng))
            transitions += 1
        return transitions

    return play


def open_spiel(name):
    importlib.import_module("open_spiel.python.games.tic_tac_toe")
    game, rng = importlib.import_module("pyspiel").load_game(name), random.Random(1)

    def play():
        state, transitions = game.new_initial_state(), 0
        while not state.is_terminal():
            # Pig's die is fair, so its chance nodes need no weights. That flatters the peer.
            state = state.child(rng.choice(state.legal_actions()))
            transitions += 1
        return transitions

    return play


def lasvegas(name):
    package = importlib.import_module(name)
    env = package.GameEnv(num_players=4, num_xtr_players=0)
    random.seed(1)

    def play():
        env.reset()
        transitions = 0
        while not env():
            env.roll(package.act.random_roll(env))
            env.play(package.act.random_play(env))
            transitions += 2
        return transitions

    return play


CONTENDERS = {
    "las_vegas": ours,
    "ricochet": ours,
    "greedy": ours,
    "lasvegas": lasvegas,
    "python_tic_tac_toe": open_spiel,
    "pig": open_spiel,
}

if __name__ == "__main__":
    play = CONTENDERS[sys.argv[1]](sys.argv[1])
    for _ in sys.stdin:
        games = transitions = 0
        began = time.process_time()
        while (seconds := time.process_time() - began) < SLICE:
            transitions += play()
            games += 1
        print(games / seconds, transitions / seconds, flush=True)
