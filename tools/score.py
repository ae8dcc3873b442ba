"""Score the proofs and the property suite: `score.py [proofs] [properties]`, from the root.

Each is tried alone on one seeded sample of mutants of the base rules. Every mutant in it can
start a game, and changes the course of a legal one. Verdicts are kept in `build/score`, so a
second run tries only the survivors; delete that folder to measure afresh.
"""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from itertools import islice
from pathlib import Path

import judges
from mutate import PACKAGE, Mutant, mutants, passes

SAMPLE = 200
SEED = 1
KEPT = Path("build/score")
FOLDERS = {"las_vegas": "las-vegas", "ricochet": "ricochet"}
#: Each judge, with its seconds of CPU time for one mutant and the share that it must refute.
JUDGES = {
    "proofs": (judges.escapes_the_proofs, 400, 0.95),
    "properties": (judges.escapes_the_properties, 90, 0.98),
}


def digest(*parts: object) -> str:
    """Name some values, in the same way on any machine."""
    return sha256(str(parts).encode()).hexdigest()


def game_of(mutant: Mutant) -> str:
    """Name the game that a mutant belongs to."""
    return FOLDERS[mutant.path.parent.name]


def sample(files: list[Path]) -> Iterator[Mutant]:
    """Yield the mutants that change a game, in an order that the seed decides."""
    games = KEPT / "games.json"
    unchanged = Mutant(files[0], 0, "", files[0].read_text(encoding="utf-8"))
    if not passes(unchanged, partial(judges.record_games, games), 60):
        sys.exit("The games could not be recorded.")
    made = [mutant for path in files for mutant in mutants(path)]
    for mutant in sorted(made, key=lambda mutant: digest(SEED, str(mutant), mutant.line)):
        name = game_of(mutant)
        same = partial(judges.plays_as_recorded, name, games)
        if not passes(mutant, same, 5) and passes(mutant, partial(judges.can_start, name), 5):
            yield mutant


def kept_sample() -> list[Mutant]:
    """Draw the sample, unless it has been drawn from these very files before."""
    files = sorted(path for folder in FOLDERS for path in (PACKAGE / folder).glob("*.py"))
    kept = KEPT / digest(SEED, SAMPLE, *map(Path.read_bytes, files))
    if not kept.exists():
        kept.write_bytes(pickle.dumps(list(islice(sample(files), SAMPLE))))
    return list(pickle.loads(kept.read_bytes()))


def score(judge: str, escapes: Callable[[str], bool], seconds: int, drawn: list[Mutant]) -> int:
    """Count the mutants that a judge refutes. One on which it runs out of time survives."""
    refuted = 0
    for mutant in drawn:
        mark = KEPT / f"{judge}-{digest(mutant.source)}"
        if mark.exists() or passes(mutant, partial(escapes, game_of(mutant)), seconds) is False:
            mark.touch()
            refuted += 1
        else:
            print(f"Survived the {judge}, at line {mutant.line} of {mutant}", flush=True)
    return refuted


def main(names: list[str]) -> int:
    """Print each score, and fail if one is under its target."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.dont_write_bytecode = False
    sys.path.insert(0, str(PACKAGE.parent.resolve()))
    KEPT.mkdir(parents=True, exist_ok=True)
    drawn, low = kept_sample(), False
    for name in names:
        escapes, seconds, target = JUDGES[name]
        refuted = score(name, escapes, seconds, drawn)
        for game, mutant in {game_of(mutant): mutant for mutant in drawn}.items():
            unchanged = mutant._replace(source=mutant.path.read_text(encoding="utf-8"))
            if not passes(unchanged, partial(escapes, game), seconds):
                sys.exit(f"The {name} fail without any mutant.")
        print(f"The {name} refute {refuted} of {len(drawn)}: {refuted / len(drawn):.1%}.")
        low |= refuted < target * len(drawn)
    return int(low)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(JUDGES):
        sys.exit(f"Name 'proofs' or 'properties', not {min(unknown)!r}.")
    sys.exit(main(sys.argv[1:] or list(JUDGES)))
