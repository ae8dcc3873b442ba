"""Plant faults in the independent programs. Run as a module, it measures the checker on them:

python -m tests.conformance.planting [FILE.toml [SEED]]
"""

import sys
import tomllib
from pathlib import Path

from dicespec.conformance import Server, check
from dicespec.las_vegas import VARIANTS

HERE = Path(__file__).parent
#: Two players and one generated game: every kind of request, at a fraction of the cost.
BRIEFLY = {"players": 2, "games": 1}


def load(path=HERE / "faults.toml"):
    return tomllib.loads(Path(path).read_text(encoding="utf-8"))


FAULTS = load()
ALL_FAULTS = FAULTS | load(HERE / "later-faults.toml")


def game_of(fault):
    return "ricochet" if fault["section"].startswith("ricochet") else "las-vegas"


def planted(*faults, **options):
    """Return a program, in this process, with these faults of one game in it."""
    path = HERE / "programs" / ("ricochet.py" if game_of(faults[0]) == "ricochet" else "vegas.py")
    source = path.read_text(encoding="utf-8")
    for fault in faults:
        assert source.count(fault["old"]) == 1
        source = source.replace(fault["old"], fault["new"])
    module = {}
    exec(compile(source, path.name, "exec"), module)
    return module["Program"](**options)


def without(program, *keys):
    """Answer `unsupported` to any request that has one of these keys, and something under it."""

    def narrower(request):
        if any(request.get(key) not in (None, [], {}) for key in keys):
            return {"unsupported": "not here"}
        return program(request)

    return narrower


def altered(change, program=None):
    """Let a function change each reply that shows a table."""
    program = program or Server()

    def proxy(request):
        reply = program(request)
        if "view" in reply:
            change(reply)
        return reply

    return proxy


def from_the_opening(program):
    return without(program, "position", "first")


def offering_the_least(*names, **options):
    """Plant faults in a program with no position, first seat, switch or needless variant."""
    faults = [ALL_FAULTS[name] for name in names]
    program = without(from_the_opening(planted(*faults, **options)), "rulings")
    if any(fault["section"].rpartition(".")[2] in VARIANTS for fault in faults):
        return program
    return without(program, "variants")


def sections(failure):
    return [clause.rpartition(".")[0] for clause in failure.clauses]


def measure(faults, seed):
    """The faults that are tests go in a program that offers the least. Others get all its rules."""
    caught = first = second = once = 0
    for name, fault in faults.items():
        program = offering_the_least(name) if name in FAULTS else from_the_opening(planted(fault))
        failures = check(program, game=game_of(fault), seed=seed).failures
        named = sections(failures[0]) if failures else []
        caught += bool(failures)
        first += fault["section"] in named[:1]
        second += fault["section"] in named[1:2]
        once += len(failures) == 1
        print(name, *(f"{each.clauses} in {len(each.actions)}" for each in failures), flush=True)
    print(f"Of {len(faults)}: {caught=}, named {first=} or {second=}, reported {once=}")


if __name__ == "__main__":
    measure(load(*sys.argv[1:2]), int(sys.argv[2]) if sys.argv[2:] else 0)
