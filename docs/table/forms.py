"""The pages that are filled in: a payout, a new game, and a record to open."""

from collections.abc import Iterator, Sequence

from dicespec import InputError, formats, las_vegas
from dicespec.core.catalogue import clauses
from dicespec.core.checks import one_of, readings, switches, whole
from dicespec.engine.fields import counts_in_text
from dicespec.engine.text import amounts, player_names
from dicespec.formats.referee import payout_told
from dicespec.games import Game, game_named
from dicespec.las_vegas.events import Cancelled

from .games import BOTS, play
from .links import TITLES, Link, Page, in_range, packed
from .markup import Content, Html, badge, bill, button, cite, die, panel, room, sentence, tag

#: The clause that has each switch.
SWITCHES = {clause.switch: clause for clause in clauses().values() if clause.switch}
_NAMES = "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"
_BILLS = range(10_000, 100_001, 10_000)
_MOST_DICE, _MOST_BILLS = 20, 30


def _list(link: Link, key: str) -> list[str]:
    return [item.strip() for item in link[key].split(",")] if key in link else []


def _seated(link: Link, key: str, count: int, usual: Sequence[str]) -> list[str]:
    """Read one entry for each seat. A tap that changes the ``seats`` adds or drops the last."""
    whole(count, "the number of players", 1, len(usual))
    if (given := _list(link, key)) and len(given) != count and "seats" not in link:
        raise InputError(f"there are {count} players, but '{key}' lists {len(given)}")
    entries = [*given, *usual[len(given) :]][:count]
    return [each or usual[n] for n, each in enumerate(entries)] if key == "names" else entries


def _name_box(seat: int, name: str) -> Html:
    rule = {"pattern": "[^,]*", "title": "A name has no comma.", "autocomplete": "off"}
    return tag("input", name="names", value=name, aria_label=f"Name of player {seat + 1}", **rule)


def _seat_buttons(count: int) -> Html:
    more = button(".plain", {"seats": count + 1} if count < len(_NAMES) else None, "Add a player")
    fewer = button(".plain", {"seats": count - 1} if count > 1 else None, "Remove the last")
    return tag("p.tools", more, fewer)


def payout(link: Link) -> Page:
    """Say who gets which bill at one casino, and why."""
    count = int(link.get("seats") or len(_list(link, "dice") or _list(link, "names")) or 3)
    names = player_names(_seated(link, "names", count, _NAMES))
    entries = [*_seated(link, "dice", count, ["0"] * len(_NAMES)), link.get("white", "0")]
    *dice, white = (in_range(each, "a count of dice", 0, _MOST_DICE) for each in entries)
    pile = sorted(amounts(link["bills"]), reverse=True) if "bills" in link else []
    whole(len(pile), "the number of bills", 0, _MOST_BILLS)
    paid = las_vegas.score_casino(pile, dice, white)
    told = payout_told(paid, dice, names)
    tied = {
        colour for event in paid.events if isinstance(event, Cancelled) for colour in event.colours
    }

    def row(colour: int, name: Content, placed: int, won: int) -> Html:
        def step(by: int, sign: str, words: str) -> Html:
            counts = [each + by * (seat == colour) for seat, each in enumerate(dice)]
            change = {"dice": _joined(counts)} if colour >= 0 else {"white": white + by}
            label = f"One {words} die for {[*names, 'White'][colour]}"
            allowed = 0 <= placed + by <= _MOST_DICE
            return button(".round", change if allowed else None, sign, aria_label=label)

        drawn = tag("span.dice", [die(las_vegas.Die(5), colour)] * placed, aria_hidden="true")
        stepper = step(-1, "\N{MINUS SIGN}", "less"), tag("b", placed), step(1, "+", "more"), drawn
        prize = tag("output", bill(won) if won else "tie" if colour in tied else "nothing")
        return tag("div.stake", badge(colour), name, tag("span.stepper", stepper), prize)

    held = (
        button(".note-of", {"bills": _money(pile[:n] + pile[n + 1 :])}, bill(each), title="Remove")
        for n, each in enumerate(pile)
    )
    bank = (button(".note-of", {"bills": _money([*pile, each])}, bill(each)) for each in _BILLS)
    felt = tag(
        "form.felt.live",
        tag("div.heading", tag("h1", "Settle a payout")),
        tag("h2", "Tap each bill that is on the casino"),
        tag("div.bank", bank),
        tag("div.pile", held if pile else "No bills yet", role="group", aria_label="On the casino"),
        tag("h2", "Count the dice there. A large die counts as two."),
        (row(n, _name_box(n, name), dice[n], paid.won[n]) for n, name in enumerate(names)),
        row(las_vegas.WHITE, tag("span", "White dice"), white, 0),
        _seat_buttons(count),
    )
    side = panel("Who gets what", tag("ul.told", map(sentence, told), aria_live="polite"))
    kept = {"bills": _money(pile), "dice": _joined(dice), "white": str(white or "")}
    return Page("payout", {**kept, "names": _joined(names)}, "Settle a payout", room(felt, side))


def _joined(items: Sequence[object]) -> str:
    return ",".join(map(str, items))


def _money(bills: Sequence[int]) -> str:
    return _joined([f"${each}" if each % 1000 else f"{each // 1000}k" for each in bills])


def new_game(link: Link) -> Page:
    """Seat the players, and choose variants and switches. The rules judge them at the start."""
    game, seed = game_named(link.get("game", las_vegas.NAME)), link.get("seed", "")
    count = int(link.get("seats") or len(_list(link, "names") or _list(link, "bots")) or 3)
    names = _seated(link, "names", count, _NAMES)
    bots = _seated(link, "bots", count, ["human", *["greedy"] * (len(_NAMES) - 1)])
    kinds = {"human": "A person", **{bot: f"{bot.capitalize()} bot" for bot in BOTS}}
    variants = [one_of(name, game.VARIANTS, "variant") for name in _list(link, "variants") if name]
    rulings = {name: link[name] for name in SWITCHES if name in link}
    seats = [*zip(names, (one_of(bot, kinds, "player") for bot in bots), strict=True)]
    if "start" in link:
        player_names(names)
        labels = [name if bot == "human" else f"{name} ({bot})" for name, bot in seats]
        decks = {k: counts_in_text(v.split(","), k) for k, v in rulings.items() if ":" in v}
        opening = game.start(formats.make_setup(game, count, variants, rulings | decks))
        return play({"record": packed(formats.Record.of(opening, [], labels).text()), "seed": seed})
    players = []
    for seat, (name, bot) in enumerate(seats):
        kind = _menu("bots", kinds, bot, f"Who plays for {name}")
        players.append(tag("div.player", badge(seat), _name_box(seat, name), kind))
    start = button(".primary", {"start": 1}, "Start the game", type="submit")
    rules = tag("a", "How to play", href=f"learn-{game.NAME}.html")
    heading = tag("div.heading", tag("h1", TITLES[game.NAME]), rules)
    felt = tag("section.felt", heading, players, _seat_buttons(count), start)
    boxes = [_variant(name, variants) for name in game.VARIANTS]
    none = tag("input", type="hidden", name="variants")  # An empty box would send nothing.
    side = boxes and panel("Variants", none, boxes), panel("Switches", _switches(game, link))
    kept = {"game": game.NAME, "names": _joined(names), "bots": _joined(bots)}
    kept |= {"variants": _joined(variants), "seed": seed, **rulings}
    return Page("new", kept, "A new game", tag("form.live.setup", room(felt, side)))


def _menu(name: str, options: dict[str, str], chosen: str, label: str) -> Html:
    items = (tag("option", text, value=k, selected=k == chosen) for k, text in options.items())
    return tag("select", items, name=name, aria_label=label)


def _variant(name: str, chosen: Sequence[str]) -> Html:
    first = next(each for each in clauses().values() if each.section.endswith(f".{name}"))
    box = tag("input", type="checkbox", name="variants", value=name, checked=name in chosen)
    return tag("p.switch", tag("label", box, name.replace("-", " ").capitalize()), cite(first.id))


def _switches(game: Game, link: Link) -> Iterator[Html]:
    for name, switch in switches(game.Setup).items():
        value, usual = link.get(name, ""), switch.default
        if named := readings(switch):
            options = {"": f"{usual} (usual)", **{each: each for each in named[1:]}}
            box = _menu(name, options, value and one_of(value, named, f"{name} value"), name)
        else:
            usual = _joined([f"{k}:{n}" for k, n in usual]) if isinstance(usual, tuple) else usual
            box = tag("input", name=name, value=value, placeholder=usual, aria_label=name)
        yield tag("p.switch", tag("span", SWITCHES[name].title, " ", cite(SWITCHES[name].id)), box)


def open_record(link: Link) -> Page:
    """Take a record from a file, or as text."""
    text, guide = link.get("text", ""), tag("a", "How to write one", href="referee.html")
    # HTML drops one line end after the tag.
    box = tag("textarea", "\n", text, name="text", required=True, rows=14, spellcheck="false")
    judge = button(".primary", {"page": "record"}, "Referee it", type="submit")
    felt = tag(
        "form.felt.live",
        tag("div.heading", tag("h1", "Referee a record"), guide),
        tag("label", "Paste a record here, or open its file. It stays in this browser.", box),
        tag("p.tools", judge, tag("label.plain", "Open a file", tag("input.unseen", type="file"))),
    )
    return Page("open", {"text": text}, "Referee a record", felt)
