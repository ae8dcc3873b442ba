"""The pages with a game on them: one that is being played, and a record that is refereed."""

import secrets
from functools import lru_cache
from random import Random
from typing import NamedTuple
from urllib.parse import quote

from attrs import evolve

from dicespec import InputError, formats
from dicespec.core.catalogue import clauses
from dicespec.core.checks import one_of, shown
from dicespec.core.game import Action, Event, State
from dicespec.core.wording import counted, joined
from dicespec.games import game_named
from dicespec.play import Bot, expert_bot, greedy_bot, random_bot

from .boards import Scene, draw
from .links import TITLES, Link, Page, in_range, packed, unpacked
from .markup import Content, Html, badge, button, cite, panel, room, sentence, tag

BOTS: dict[str, Bot] = {"greedy": greedy_bot, "expert": expert_bot, "random": random_bot}
MOST_EFFORT, _LOGGED = 3, 60
#: The clauses of the events at which play waits, because the table is about to be cleared.
_PAUSES = {"vegas.payout.when", "ricochet.match.won", "ricochet.match.void"}


class Story(NamedTuple):
    """A record's legal part: its table at the start, and after each action."""

    record: formats.Record
    verdict: formats.Replay
    tables: list[State]
    actions: list[Action]
    names: list[str]
    bots: list[str]

    def awaits_person(self, state: State) -> bool:
        """Whether a person must choose at this table."""
        return state.expects == "choice" and not self.bots[state.turn]


@lru_cache(maxsize=4)
def story_of(text: bytes) -> Story:
    """Replay a record. A name such as ``Bo (greedy)`` seats one of our bots, and never another."""
    record = formats.parse_record(text)
    game = game_named(record.game)
    if unknown := [name for name in record.variants if name not in game.VARIANTS]:
        raise InputError(
            f"{shown(unknown[0])} is no variant of {TITLES[record.game]}. If it is a house rule, it"
            " is code, which this page never loads: use dicespec replay --variant FILE.py"
        )
    verdict = formats.replay(record)
    actions = [step.action for step in verdict.steps]
    tables = [record.start()] if verdict.state else []
    for action in actions:
        tables.append(game.apply(tables[-1], action)[0])
    labels = record.names or [f"Seat {seat}" for seat in range(record.players if tables else 0)]
    bots = [next((bot for bot in BOTS if each.endswith(f" ({bot})")), "") for each in labels]
    names = [each.removesuffix(f" ({bot})") for each, bot in zip(labels, bots, strict=True)]
    return Story(record, verdict, tables, actions, names, bots)


def play(link: Link) -> Page:
    """Take the game up ``at`` an action, ``do`` another or ``go`` on by itself, and draw it."""
    story = story_of(unpacked(link.get("record", "")))
    if not story.tables or (story.verdict.foul and "at" not in link):
        return referee({"record": link["record"]})
    seed = link.get("seed") or str(secrets.randbelow(10**9))
    text = evolve(story.record, actions=_played(story, link, seed), expect={}).text()
    story, kept = story_of(text.encode()), {"seed": seed, "record": packed(text)}
    if not link.keys() & {"at", "do", "go"}:
        kept |= {key: link.get(key, "") for key in ("pick", "think")}
    state, at = story.tables[-1], len(story.actions)
    live, paused = story.awaits_person(state), bool(_pause(story, at))
    mine = [n for n, table in enumerate(story.tables[:-1]) if story.awaits_person(table)]
    undo = button(".plain", {"at": mine[-1]} if mine else None, "Undo", aria_keyshortcuts="u")
    hint = button(".plain", {"think": 1} if live else None, "Hint", aria_keyshortcuts="h")
    over = {"page": "record", "at": at, "pick": "", "think": ""}
    onward = [button(".primary", {"go": 1}, "Play on")] * paused
    if state.is_over:
        onward = [button(".primary", over | {"think": 1}, "Review the game")]
        onward.append(button(".plain", {"at": 0, "seed": ""}, "Play again"))
    job = _job("hint", kept["record"], kept) if live else ""
    tools = button(".plain", over, "Step through"), _download(story, text)
    felt = _felt(story, at, kept if live else None, onward, (undo, hint))
    html = room(felt, _thought("Hint", job), _log(story, at, live, tools))
    goes_on = not (live or paused or state.is_over)
    return Page("play", kept, TITLES[story.record.game], html, goes_on, job)


def _played(story: Story, link: Link, seed: str) -> list[Action]:
    game = game_named(story.record.game)
    actions = story.actions[: int(link.get("at", len(story.actions)))]
    state, go = story.tables[len(actions)], "go" in link
    if "do" in link:
        actions.append(formats.parse_action(game, link["do"]))
        game.apply(state, actions[-1])  # It may refuse.
    while go and not state.is_over and not story.awaits_person(state):
        # Each action has its own seed, so undoing a choice does not buy another roll.
        rng, choices = Random(f"{seed} {len(actions)}"), game.legal_actions(state)
        bot = BOTS.get(story.bots[state.turn])
        made = bot(state, choices, rng) if bot and choices else game.sample(state, rng)
        actions.append(formats.parse_action(game, str(made)))
        after, _ = game.apply(state, actions[-1])
        go, state = state.expects == after.expects == "deal", after  # A whole deal comes at once.
    return actions


def referee(link: Link) -> Page:
    """Show a record ``at`` an action, with the verdict. To ``do`` another is to play on."""
    kept: Link = {key: link.get(key, "") for key in ("example", "number", "pick", "think")}
    about = None
    if "example" in link:
        clause = clauses()[one_of(link["example"], clauses(), "clause")]
        number = in_range(link.get("number", "1"), "the example's number", 1, len(clause.examples))
        code = packed(text := clause.examples[number - 1])
        about = text.partition("\n")[0].removeprefix("# "), " ", cite(clause.id)
    else:
        code = kept["record"] = packed(link["text"]) if "text" in link else link.get("record", "")
    story = story_of(source := unpacked(code))
    last, written = len(story.actions), story.record.actions
    # An example opens where its last choice is made, so that another can be tried.
    choices = [n for n, at in enumerate(story.tables[: len(written)]) if at.expects == "choice"]
    at = in_range(link.get("at", str(choices[-1] if about and choices else last)), "at", 0, last)
    if link.keys() & {"do", "go"}:
        return play({**link, "record": code, "at": str(at)})
    kept["at"], job = str(at), _job("review", code, kept) if last else ""
    head, reasons = _verdict(source)
    tools = button(".plain", {"think": 1} if last else None, "Review"), _download(story, source)
    side = [panel("The referee", reasons, tag("p.tools", tools)), _thought("Review", job)]
    felt = None
    if story.tables:
        live = story.tables[at].expects == "choice"
        back, on = ({"at": n, "pick": ""} if 0 <= n <= last else None for n in (at - 1, at + 1))
        earlier = button(".plain", back, "Back", aria_keyshortcuts="ArrowLeft")
        later = button(".plain", on, "Next", aria_keyshortcuts="ArrowRight")
        slider = tag("input", type="range", name="at", max=last, value=at, aria_label="Action")
        ahead = "".join(f". Next: {text}" + ", refused" * (at == last) for text in written[at:][:1])
        place = tag("form.live.next", slider, tag("small", f"{at} of {last}{ahead}"))
        felt = _felt(story, at, kept if live else None, None, (earlier, later, place))
        fork = button(".plain", None if story.tables[at].is_over else {"go": 1}, "Play from here")
        side.append(_log(story, at, live, fork))
    html = tag("div", tag("p.verdict", about) if about else head, room(felt, about and head, side))
    return Page("record", kept, f"A record of {TITLES[story.record.game]}", html, job=job)


def _job(kind: str, code: str, link: Link) -> str:
    effort = link.get("think")
    return f"{kind} {code} {in_range(effort, 'think', 1, MOST_EFFORT)}" if effort else ""


def _pause(story: Story, at: int) -> Event | None:
    told = story.verdict.steps[at - 1].events if at else ()
    return next((event for event in told if event.clause in _PAUSES), None)


def _felt(story: Story, at: int, live: Link | None, onward: Content, controls: Content) -> Html:
    """Draw the table after so many actions. With a ``live`` link, the viewer may choose at it."""
    state, steps, names = story.tables[at], story.verdict.steps, story.names
    told, chosen = steps[at - 1].events if at else (), tuple[Event, ...]()
    for table, step in zip(story.tables[:at], steps, strict=False):
        chosen = chosen if table.expects == "roll" else step.events * (table.expects == "choice")
    scene = Scene(names, story.bots, told, chosen, bool(live), (live or {}).get("pick", ""))
    heading, board, dice, prompt = draw(state, story.tables[max(at - 1, 0)], scene)
    who, news = [badge(state.turn), " ", tag("bdi", names[state.turn])], chosen[-2:]
    doing = {"roll": " rolls", "choice": f", {prompt}" if live else " is choosing"}
    status: Content = [who, doing[state.expects]] if state.expects in doing else "The deal"
    if ending := told[-1] if state.is_over and told else _pause(story, at):
        status, news = ending.describe(names), told[:1]
    elif state.is_over:
        status = "The game is over."
    tray = tag(
        "div.tray" + ".over" * state.is_over,
        tag("p.news", " ".join(event.describe(names) for event in news), aria_live="polite"),
        tag("div.roll", dice, onward, id=f"roll-{at}"),
        tag("p.status", status, aria_live="polite"),
        controls,
    )
    return tag("section.felt", tag("div.heading", heading), board, tray)


def _log(story: Story, at: int, live: bool, tools: Content) -> Html:
    """List the latest actions' events, the newest action first, and offer any action as text."""
    legal = game_named(story.record.game).legal_actions(story.tables[at]) if live else ()
    listed = tag("p.tools", (button(".plain", {"do": each}, str(each)) for each in legal))
    box = tag("input", name="do", required=True, aria_label="An action", autocapitalize="off")
    typed = tag("form.tools", box, button(".plain", {"pick": ""}, "Try it", type="submit"))
    fold = tag("details", tag("summary", "Choose from a list, or type an action"), listed, typed)
    entries = (
        tag("li", tag("ul", (sentence(each.to_dict(story.names)) for each in step.events)), value=n)
        for n, step in reversed([*enumerate(story.verdict.steps[:at], 1)][-_LOGGED:])
    )
    rules = [*story.record.variants, *(f"{k} = {v}" for k, v in story.record.rulings.items())]
    note = tag("p.note", f"Played with {joined(rules)}.") if rules else None
    return panel("What happened", tag("p.tools", tools), note, fold, tag("ol.log", entries))


@lru_cache(maxsize=1)
def _verdict(source: bytes) -> tuple[Html, Html]:
    """Give the verdict in a line, and its reasons."""
    story = story_of(source)
    said = formats.report(story.record, story.verdict)
    head, points = f"Legal: {counted(len(story.actions), 'action')}.", said["causes"]
    if foul := story.verdict.foul:
        what = f"Illegal: {story.record.place(foul.number)}, '{foul.action}'"
        head = f"{what if story.tables else 'Impossible'}: {foul.message}."
        points.insert(0, {"clause": foul.clause, "message": clauses()[foul.clause].text})
    head += "".join(f" Not as [expect] says: {each}." for each in story.verdict.differences)
    head += " That is as [expect] says." * bool(said["ok"] and story.record.expect)
    rests = [
        tag("li.note", "The verdict rests on this. ", each["message"], *map(cite, each["clauses"]))
        for each in said["rests_on"]
    ]
    style = "p.verdict" + ".foul" * bool(foul or not said["ok"])
    return tag(style, head), tag("ul", map(sentence, points), rests)


def _thought(heading: str, job: str) -> Html:
    """Make room for what the second worker finds."""
    close = button(".plain.close", {"think": ""}, "Close", title="Stop, and close this")
    return tag("div", panel(heading, close, tag("div", id="thought")), hidden=not job)


def _download(story: Story, text: str | bytes) -> Html:
    address = f"data:application/toml,{quote(text)}"
    return tag("a.plain", "Download", href=address, download=f"{story.record.game}.toml")
