"""Write logs of the independent programs, with faults planted in them, and judge them."""

import io
import json
from pathlib import Path
from random import Random

from dicespec import games, las_vegas
from dicespec.conformance import check_log
from dicespec.formats import make_setup, view
from dicespec.sampling.games import fair, walk
from tests.conformance import planting

FAULTS = planting.FAULTS | planting.load(Path(__file__).with_name("faults.toml"))
DECK = las_vegas.start(las_vegas.Setup(2)).deck
PILES = [[80000], [20000, 30000], [50000], [60000], [70000], [90000]]
HEADER = {"game": "las-vegas", "players": 2}
#: The least that a log of Las Vegas usually shows.
MONEY = ["casinos", "money", "winners"]


def piles(*bills):
    return {"view": {"casinos": [{"bills": pile} for pile in bills]}}


def actions(script):
    return [{"action": action} for action in script.split("; ")]


def text(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def judged(lines, **options):
    return check_log(io.StringIO(text(lines)), **options)


def likeliest(report):
    return [failure.clauses[0] for failure in report.failures]


def fair_dice(rng, count, _seat):
    return [rng.randint(1, 6) for _ in range(count)]


def reference_game(players, rng, *, deals=True, shown=None, **header):
    """Yield the log of a game of Las Vegas on the reference. Piles may stand for the `deals`."""
    yield HEADER | {"players": players, **header}
    for step in walk(las_vegas.start(make_setup("las-vegas", players, **header)), fair, rng):
        line = {"view": part(view(step.after), shown)}
        if deals or step.before.phase != las_vegas.state.DEALING:
            yield {"seat": step.before.turn, "action": str(step.action), **line}
        elif step.after.phase != las_vegas.state.DEALING:
            yield line


def played(names="", game="las-vegas", *, count=1, players=2, seed=0, **habits):
    """Yield the log of a program that deals and rolls for itself, with these faults in it."""
    sound = {"clause": games.game_named(game).BOOKS[0], "old": "class Game:", "new": "class Game:"}
    faults, rng = [FAULTS[name] for name in names.split()] or [sound], Random(seed)
    game = planting.game_of(faults[0])
    program = planting.planted(*faults, **({"takes_deck": True} if game == "las-vegas" else {}))
    for _ in range(count):
        yield (header := {"game": game, "players": players})
        yield from _game(program, header, rng, **habits)


def _game(program, header, rng, shown=None, dice=fair_dice, deck=None):
    bills = deck(rng, list(DECK)) if deck else rng.sample(DECK, len(DECK))
    reply = program({"op": "start", **header, "variants": [], "rulings": {}, "bills": bills})
    yield {"view": (last := part(reply["view"], shown))}
    for _ in range(3000):
        seat, expects = reply["view"]["turn"], reply["view"]["expects"]
        if expects == "roll":
            count = reply["view"]["hands"][seat] if "hands" in reply["view"] else 2
            action = f"roll {' '.join(map(str, sorted(dice(rng, count, seat))))}"
        elif expects:
            action = rng.choice(sorted(reply["legal"]))
        else:
            return
        reply, line = program({"op": "apply", "action": action}), {"seat": seat, "action": action}
        if expects == "choice" and ((now := part(reply["view"], shown)) != last or not shown):
            line["view"] = last = now
        yield line


def part(table, shown):
    """Copy some fields of a view. Of the casinos, a chosen few show only the piles."""
    if shown and "casinos" in table:
        table = table | {"casinos": [{"bills": each["bills"]} for each in table["casinos"]]}
    return json.loads(json.dumps({name: table[name] for name in shown or table}))
