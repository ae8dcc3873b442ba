"""Plant faults in the independent programs."""

import tomllib
from pathlib import Path

from dicespec.conformance import Server

HERE = Path(__file__).parent
#: Two players and one generated game: every kind of request, at a fraction of the cost.
BRIEFLY = {"players": 2, "games": 1}


def load(path):
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    return {
        name: {"clause": f"{section}.{clause}", "old": old, "new": new}
        for section, clauses in table.items()
        for clause, faults in clauses.items()
        for name, (old, new) in faults.items()
    }


FAULTS = load(HERE / "faults.toml")


def game_of(fault):
    return "ricochet" if fault["clause"].startswith("ricochet") else "las-vegas"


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


def plain(program):
    return without(program, "position", "first", "rulings", "variants")


def patched(old, new, game="vegas", **options):
    return planted({"clause": game, "old": old, "new": new}, **options)


def offering_the_least(*names, **options):
    return plain(planted(*(FAULTS[name] for name in names), **options))


def leads(failures):
    return sorted(failure.clauses[0] for failure in failures)
