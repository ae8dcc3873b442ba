"""HTML in which every text stays text, and the small things that all the pages draw."""

import json
from collections.abc import Iterable, Mapping
from html import escape
from typing import TypeAlias

from dicespec.core.catalogue import clauses
from dicespec.core.lookup import link
from dicespec.las_vegas import Die
from dicespec.las_vegas.boulevard import KICKER, LARGE

Content: TypeAlias = "str | int | Iterable[Content] | None"


class Html(str):
    """Markup. Any other text is escaped on its way into a tag."""


def tag(spec: str, *content: Content, **attributes: object) -> Html:
    """Write an element such as ``p.note``. ``aria_label`` stands for ``aria-label``."""
    name, *classes = spec.split(".")
    written = "".join(
        f' {key.replace("_", "-")}="{escape("" if value is True else str(value))}"'
        for key, value in {"class": " ".join(classes) or None, **attributes}.items()
        if value is not None and value is not False
    )
    end = "" if name == "input" else f"{_text(content)}</{name}>"
    return Html(f"<{name}{written}>{end}")


def _text(content: Content) -> str:
    if isinstance(content, Html):
        return content
    if isinstance(content, str | int):
        return escape(str(content))
    return "".join(map(_text, content or ()))


def button(style: str, change: Mapping[str, object] | None, *content: Content, **more: str) -> Html:
    """Write a button that changes some of the link's parameters. With no change, it is disabled."""
    value = json.dumps({key: str(each) for key, each in (change or {}).items()})
    attributes = {"type": "button", "value": value, "disabled": not change, **more}
    return tag(f"button{style}", *content, **attributes)


def panel(heading: str, *content: Content) -> Html:
    """Write a card beside the table."""
    return tag("section.panel", tag("h2", heading), *content)


def room(felt: Content, *side: Content) -> Html:
    """Put a table and its cards side by side, or on a phone one under the other."""
    return tag("div.room", felt, tag("aside", side))


def cite(clause_id: str) -> Html:
    """Link to a clause in the rulebook."""
    clause = clauses()[clause_id]
    title = f"{clause.title} ({clause.basis})"
    return tag("a.cite", clause_id, href=link(clause, html=True), title=title)


def sentence(told: Mapping[str, str]) -> Html:
    """Write an event or a cause, with its clause."""
    return tag("li", told["message"], " ", cite(told["clause"]))


def badge(colour: int) -> Html:
    """Draw a colour's shape, which tells it from the others without its hue."""
    return tag(f"span.badge.c{int(colour)}", aria_hidden="true")


def die(rolled: Die, colour: int) -> Html:
    """Draw a die. One that is not its holder's own, or not plain, has a mark on its corner."""
    kind = rolled.kind
    mark: Content = {LARGE: "\N{MULTIPLICATION SIGN}2", KICKER: "K"}.get(kind)
    if kind.colour not in {None, colour}:
        mark = badge(colour := kind.colour or 0)
    style = f"span.die.f{rolled.face}.c{int(colour)}" + ".large" * (kind == LARGE)
    label = f"{kind.name} {rolled.face}"
    return tag(style, mark and tag("small", mark), role="img", aria_label=label)


def bill(amount: int, *more: Content) -> Html:
    """Draw a bill. A rainbow bill has no amount."""
    if amount <= 0:
        return tag("span.bill.rainbow", "Rainbow")
    return tag("span.bill", f"${amount:,}", *more, style=f"--hue:{amount // 10_000 * 67 % 360}")
