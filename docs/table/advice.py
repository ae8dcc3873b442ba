"""Hints and reviews. They are slow, so a second worker makes them while the table goes on."""

from collections.abc import Callable, Iterator

from dicespec import analysis
from dicespec.core.wording import counted, joined
from dicespec.play import charts

from .games import MOST_EFFORT, Story
from .markup import Html, badge, button, tag

Progress = Callable[[int, int], object]
#: The work at the first effort, which suits a phone. Each further effort is four times as much.
_HINT_WORK, _REVIEW_WORK = 120_000, 30_000
_MOST_CHOICES, _MOST_ERRORS = 8, 3


def hint(story: Story, effort: int, progress: Progress) -> Html:
    """Rank the choices, and draw each chance with its interval."""
    work = _HINT_WORK * 4 ** (effort - 1)
    found = analysis.odds(story.tables[-1], work=work, measures=False, progress=progress)
    rows = []
    for choice in found.choices[:_MOST_CHOICES]:
        low, high = choice.interval or (choice.value, choice.value)
        bar = tag("span.bar", style=f"--low:{low:.1%};--at:{choice.value:.1%};--high:{high:.1%}")
        reach = tag("small", f" ({_chance(low)[:-1]} to {_chance(high)})" * bool(choice.interval))
        name, figure = str(choice.action), tag("span", tag("b", _chance(choice.value)), reach)
        rows.append(button(".ranked", {"do": name}, tag("code", name), bar, figure))
    level = found.too_close[:_MOST_CHOICES]
    close = f"Too close to call: {joined(level)}." if level else ""
    how = f"{story.names[found.seat]}'s {found.meaning}. {found.method.capitalize()}: {found.how}."
    advice = tag("p.tools", "Advice:", button(".primary", {"do": found.advice}, str(found.advice)))
    note = tag("p.note", how, " Brackets hold 95% intervals." * bool(found.playouts))
    longer = _longer(effort) if found.playouts else None
    return tag("div", advice, tag("p.note", close), rows, note, longer)


def review(story: Story, effort: int, progress: Progress) -> Html:
    """Chart the game, and list each player's luck and worst errors."""
    work = _REVIEW_WORK * 4 ** (effort - 1)
    found = analysis.review(story.tables[0], story.actions, work=work, progress=progress)
    how = (
        f"It assumes {found.how}. Figures are percentage points, with 95% margins. A short look"
        " draws a rough chart and finds only large errors."
    )
    chart = Html(charts.svg(found, story.names))
    return tag("div", chart, _accounts(story, found), tag("p.note", how), _longer(effort))


def _accounts(story: Story, found: analysis.Review) -> Iterator[Html]:
    for seat, (name, whole) in enumerate(zip(story.names, found.seats, strict=True)):
        own = [choice for choice in found.choices if choice.seat == seat]
        errors = sorted((choice for choice in own if choice.loss), key=lambda choice: -choice.loss)
        count = f": {counted(len(errors), 'clear error')} in {counted(len(own), 'choice')}."
        luck = f" Luck {100 * whole.luck.value:+z.0f} ±{100 * whole.luck.margin:.0f}."
        yield tag("p", badge(seat), " ", tag("b", name), count, luck)
        for error in errors[:_MOST_ERRORS]:
            cost = f"{100 * error.loss:.1f}" + f" ±{100 * error.margin:.1f}" * bool(error.margin)
            words = f"Action {error.number}, {error.action}, lost {cost}. Better: {error.best}."
            yield button(".error", {"at": error.number - 1, "pick": ""}, words)


def _chance(value: float) -> str:
    """What is nearly certain must not look certain."""
    return "<1%" if 0 < value < 0.01 else ">99%" if 0.99 < value < 1 - 1e-9 else f"{value:.0%}"


def _longer(effort: int) -> Html | None:
    return button(".plain", {"think": effort + 1}, "Think longer") if effort < MOST_EFFORT else None
