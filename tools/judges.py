"""What `score.py` asks of a mutant. Each function runs in a new process, and imports it there."""

# ruff: noqa: PLC0415

import gc
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random
from time import process_time
from typing import Any

import pytest
from hypothesis import Phase, settings

#: The base rules: each game, with the variants that it is played with.
BASE: dict[str, list[tuple[str, ...]]] = {"las-vegas": [(), ("phantom",)], "ricochet": [()]}
GAMES_EACH = 24
LONGEST_GAME = 400
MOST_OUTCOMES = 130
#: Seconds of CPU time, shared evenly among the checks, before the proofs are run in full.
FIRST_LOOK = 8
#: That look skips so many cases for each second spent on a check, to get past the plainest.
STRIDE = 200


def course(start: Any, actions: list[str]) -> Iterator[str]:
    """Describe each table of a game: all that is on it, the choices, and now and then the odds."""
    from dicespec.formats import parse_action, position
    from dicespec.games import game_at

    game, state = game_at(start), start
    for number, action in enumerate(actions):
        state, _ = game.apply(state, parse_action(game.NAME, action))
        listed = [*islice(game.chance_outcomes(state), MOST_OUTCOMES * (number % 7 == 0))]
        odds = sorted(f"{each} {chance}" for each, chance in listed if len(listed) < MOST_OUTCOMES)
        yield str([position(state), sorted(map(str, game.legal_actions(state))), odds])


def record_games(path: Path) -> bool:
    """Play seeded games from the opening, and write down their course.

    Half have the standard rules and half any switches. Half are hastened towards ties and wins.
    """
    from dicespec.games import GAMES
    from dicespec.kits import kit_for
    from dicespec.sampling.scope import Scope

    rng, recorded = Random(1), []
    for name, game in GAMES.items():
        for number in range(GAMES_EACH):
            scope = Scope(game, variants=rng.choice(BASE[name]), varied=number % 2 == 1)
            record = scope.draw(rng.choice, scope.seatings())
            state, actions = record.start(), list[str]()
            while not state.is_over and len(actions) < LONGEST_GAME:
                options = game.legal_actions(state) or [game.sample(state, rng)]
                action = rng.choice(options)
                if number % 4 > 1:
                    action = kit_for(state.setup).positions.hasten(state, action, rng)
                state, _ = game.apply(state, action)
                actions.append(str(action))
            setup = name, record.players, record.variants, dict(record.rulings), record.first
            recorded.append((setup, actions, list(course(record.start(), actions))))
    path.write_text(json.dumps(recorded), encoding="utf-8")
    return True


def can_start(name: str) -> bool:
    """Whether the game can be imported and started at all."""
    from dicespec.games import GAMES

    return bool(GAMES[name].start(GAMES[name].Setup(2)))


def plays_as_recorded(name: str, path: Path) -> bool:
    """Whether every recorded game takes the same course."""
    from dicespec.formats import make_setup
    from dicespec.games import GAMES

    return all(
        now == then
        for setup, actions, tables in json.loads(path.read_text(encoding="utf-8"))
        if setup[0] == name
        for now, then in zip(
            course(GAMES[name].start(make_setup(*setup)), actions), tables, strict=True
        )
    )


def escapes_the_proofs(name: str) -> bool:
    """Whether no proof is refuted. An undecided one, or an error, refutes nothing."""
    try:
        from dicespec.core.errors import Stalled
        from dicespec.sampling.scope import scope_of
        from dicespec.verification.checker import run
        from dicespec.verification.crashes import watched
        from dicespec.verification.proofs import checks_of, each_proof, work_on

        scope = scope_of(name, None, ())
    except Exception:
        return True
    gc.set_threshold(100_000)  # As `verify` does: the cases are many objects with no cycles.
    # Most mutants fail one of the first cases of some check, which saves listing all the others.
    with suppress(Exception, Stalled), watched():
        proofs = checks_of(scope, work_on(scope, every_variant=False))
        spent = {iter(proof.cases(proof.setups)): 0.0 for proof in proofs}
        while spent and process_time() < FIRST_LOOK:
            cases, began = min(spent, key=spent.__getitem__), process_time()
            skipped = int(STRIDE * spent[cases])
            some = list(islice(cases, skipped, skipped + 1))
            if run(name, "first look", some).tally.failures:
                return False
            spent[cases] += process_time() - began
            if not some:
                del spent[cases]
    return not any(result.verdict == "refuted" for result in each_proof(scope, work_on(scope)))


def escapes_the_properties(name: str) -> bool:
    """Whether `make properties` passes. The other game's tests, and shrinking, are left out."""
    settings.register_profile("unshrunk", phases=[Phase.explicit, Phase.generate], database=None)
    settings.load_profile("unshrunk")
    others = {"las-vegas": "ricochet", "ricochet": "vegas or boulevard"}[name]
    options = "-x", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", "-k", f"not ({others})"
    return not pytest.main([*options, "tests/properties"])
