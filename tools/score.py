"""Score the proofs and the property suite: `score.py [proofs] [properties]`, from the root.

Each is tried alone on one seeded sample of mutants of the base rules. Every mutant in it can
start a game, and changes the course of a legal one. Every limit is on CPU time. Verdicts are kept
in `build/score`, under a digest of the code that gave them, so a run that is stopped can resume.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from itertools import islice
from pathlib import Path

import judges
from mutate import PACKAGE, RULES, Mutant, mutants, passes

SAMPLE = 200
SEED = 1
KEPT = Path("build/score")
CODE = (".py", ".toml")
FOLDERS = {"las_vegas": "las-vegas", "ricochet": "ricochet"}
#: Each judge, with its seconds of CPU time for one mutant and the share that it must refute.
JUDGES = {
    "proofs": (judges.escapes_the_proofs, 400, 0.98),
    "properties": (judges.escapes_the_properties, 90, 0.98),
}


def digest(*parts: object) -> str:
    """Name some values, in the same way on any machine."""
    return sha256(str(parts).encode()).hexdigest()


def game_of(mutant: Mutant) -> str:
    """Name the game that a mutant belongs to."""
    return FOLDERS[mutant.path.parent.name]


def folder_for(*sources: Path) -> Path:
    """Give a place for verdicts that hold as long as the code in these folders is unchanged."""
    files = sorted(file for each in sources for file in each.rglob("*") if file.suffix in CODE)
    folder = KEPT / digest(*map(Path.read_bytes, files))[:16]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def verdict(folder: Path, test: Callable[[str], bool], seconds: int, mutant: Mutant) -> bool | None:
    """Say whether a test is true of a mutant's game, trying it only if that is not yet known."""
    kept = folder / f"{test.__name__}-{digest(mutant.path, mutant.source)}"
    if not kept.exists():
        kept.write_text(json.dumps(passes(mutant, partial(test, game_of(mutant)), seconds)))
    found: bool | None = json.loads(kept.read_text())
    return found


def unchanged(path: Path) -> Mutant:
    """Make the mutant that changes nothing in a file."""
    return Mutant(path, 0, "", path.read_text(encoding="utf-8"))


def sample() -> Iterator[Mutant]:
    """Yield the mutants that change a game, in an order that the seed decides."""
    files = sorted(path for name in FOLDERS for path in (PACKAGE / name).glob("*.py"))
    folder = folder_for(*(PACKAGE / name for name in RULES))
    games = folder / "games.json"
    if not (games.exists() or passes(unchanged(files[0]), partial(judges.record_games, games), 60)):
        sys.exit("The games could not be recorded.")

    def plays_as_recorded(name: str) -> bool:
        return judges.plays_as_recorded(name, games)

    same = partial(verdict, folder, plays_as_recorded, 20)
    if not all(same(unchanged(PACKAGE / name / "game.py")) for name in FOLDERS):
        sys.exit("The games do not play as recorded without any mutant.")
    made = [mutant for path in files for mutant in mutants(path)]
    for mutant in sorted(made, key=lambda mutant: digest(SEED, str(mutant), mutant.line)):
        if not same(mutant) and verdict(folder, judges.can_start, 5, mutant):
            yield mutant


def main(names: list[str]) -> int:
    """Print each score, and fail if one is under its target. A mutant out of time survives."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.dont_write_bytecode = False
    sys.path.insert(0, str(PACKAGE.parent.resolve()))
    folder = folder_for(PACKAGE, Path("tests/properties"), Path("tools"))
    drawn, low = list(islice(sample(), SAMPLE)), False
    for name in names:
        judge, seconds, target = JUDGES[name]
        escapes, refuted = partial(verdict, folder, judge, seconds), 0
        for mutant in drawn:
            if escapes(mutant) is False:
                refuted += 1
            else:
                print(f"Survived the {name}, at line {mutant.line} of {mutant}", flush=True)
        if not all(escapes(unchanged(PACKAGE / game / "game.py")) for game in FOLDERS):
            sys.exit(f"The {name} fail without any mutant.")
        print(f"The {name} refute {refuted} of {len(drawn)}: {refuted / len(drawn):.1%}.")
        low |= refuted < target * len(drawn)
    return int(low)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(JUDGES):
        sys.exit(f"Name 'proofs' or 'properties', not {min(unknown)!r}.")
    sys.exit(main(sys.argv[1:] or list(JUDGES)))
