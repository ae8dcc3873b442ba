"""Write logs of the independent programs, with faults planted in them, and judge them."""

import io
import json
from collections import Counter
from random import Random

from dicespec import games
from dicespec.conformance import Server, check_log
from dicespec.formats import make_setup
from tests.conformance.planting import planted

SOUND = {"old": "class Program:", "new": "class Program:"}
PILES = [[80000], [20000, 30000], [50000], [60000], [70000], [90000]]
HEADER = {"game": "las-vegas", "players": 2}


def piles(*bills):
    return {"view": {"casinos": [{"bills": pile} for pile in bills]}}


def text(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def judged(lines, **options):
    return check_log(io.StringIO(text(lines)), **options)


def likeliest(report):
    return [failure.clauses[0] for failure in report.failures]


def fair_dice(rng, count, _seat):
    return [rng.randint(1, 6) for _ in range(count)]


def reference_game(game, players, rng, *, deals=True, shown=None, **header):
    """Yield the log of one game of the reference. Without `deals`, the piles stand for them."""
    rules, server = games.game_named(game), Server()
    state = rules.start(make_setup(game, players, **header))
    yield {"game": game, "players": players, **header}
    server({"op": "start", "game": game, "players": players, **header})
    while not state.is_over:
        choices = rules.legal_actions(state)
        action = rng.choice(choices) if choices else rules.sample(state, rng)
        before, (state, _) = state, rules.apply(state, action)
        view = server({"op": "apply", "action": str(action)})["view"]
        line = {"view": {name: view[name] for name in shown or view}}
        if deals or type(before.phase).__name__ != "Dealing":
            yield {"seat": before.turn, "action": str(action), **line}
        elif type(state.phase).__name__ != "Dealing":
            yield line


def program_games(game, *faults, count=3, players=3, seed=0, shown=None, dice=fair_dice, deck=None):
    """Yield the log of a program that deals and rolls for itself. A fault is (old, new)."""
    rng, vegas = Random(seed), game == "las-vegas"
    section = {"clause": "vegas" if vegas else "ricochet"}
    patches = [section | {"old": old, "new": new} for old, new in faults] or [section | SOUND]
    program = planted(*patches, **({"takes_deck": True} if vegas else {}))
    for _ in range(count):
        request = {"op": "start", "game": game, "players": players, "variants": [], "rulings": {}}
        if vegas:
            bills = list(Counter(dict(make_setup(game, players).deck)).elements())
            request["bills"] = deck(rng, bills) if deck else rng.sample(bills, len(bills))
        reply = program(request)
        yield {"game": game, "players": players}
        yield {"view": part(reply["view"], shown)}
        for _ in range(3000):
            if (view := reply["view"])["expects"] is None:
                break
            seat = view["turn"]
            faces = dice(rng, view["hands"][seat] if vegas else 2, seat)
            roll = f"roll {' '.join(map(str, sorted(faces)))}"
            action = rng.choice(sorted(reply["legal"])) if view["expects"] == "choice" else roll
            reply = program({"op": "apply", "action": action})
            line = {"seat": seat, "action": action}
            yield line if action == roll else line | {"view": part(reply["view"], shown)}


def part(view, shown):
    """Copy some fields of a view. Of the casinos, a chosen few show only the piles."""
    if shown and "casinos" in view:
        view = view | {"casinos": [{"bills": each["bills"]} for each in view["casinos"]]}
    return json.loads(json.dumps({name: view[name] for name in shown or view}))
