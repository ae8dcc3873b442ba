"""Pictures of the examples and findings, drawn from the states that their records reach."""

import tomllib
from collections.abc import Iterator
from html import escape

from attrs import evolve
from docutils import nodes
from sphinx.transforms import SphinxTransform

from dicespec.core.game import State
from dicespec.formats import Record, parse_record, replay
from dicespec.play.pictures import svg
from manual.clauses import clause_of
from manual.pages import RULEBOOKS


class DrawRecords(SphinxTransform):
    """Put pictures in front of each record."""

    default_priority = 490  # While `clause_of` can still read the Markdown's own byline.

    def apply(self) -> None:
        """Draw the records of a rulebook or of the findings."""
        if self.env.docname not in {*RULEBOOKS, "findings"}:
            return
        for block in list(self.document.findall(nodes.literal_block)):
            if block.get("language") == "toml" and "game" in tomllib.loads(block.astext()):
                self.draw(block, parse_record(block.astext()))

    def draw(self, block: nodes.literal_block, record: Record) -> None:
        """Draw one record."""
        figures = "".join(
            f"<figure><figcaption>{caption}</figcaption>{svg(state, record.names)}</figure>"
            for caption, state in moments(record)
        )
        section, place = block.parent, block.parent.index(block)
        html = figures and f'<div class="tables">{figures}</div>'
        if clause := clause_of(section):
            texts = [example.partition("\n")[2].strip() for example in clause.examples]
            query = f"example={clause.id}&amp;number={texts.index(block.astext().strip()) + 1}"
            link = f'<a href="../table.html#record?{query}">Try it on the table</a>'
            html += f'<p class="invitation">{link}</p>'
        if figures and clause and clause.reason:
            # The position is part of a ruling's argument, so only its record is folded away.
            place -= 1
            caption = section.pop(place).astext().replace("<details>", "").replace("summary>", "p>")
            html = f"{caption}{html}<details><summary>The record</summary>"
        section.insert(place, nodes.raw("", html, format="html"))


def moments(record: Record) -> Iterator[tuple[str, State]]:
    """Yield the table before and after the last action, as far as there is one."""
    end = replay(record)
    if end.state is None:
        return
    if not record.actions:
        yield "The position", end.state
        return
    action = f"<code>{escape(record.actions[-1])}</code>"
    if end.foul:
        yield f"Here {action} is refused", end.state
        return
    before = replay(evolve(record, actions=record.actions[:-1], expect={})).state
    assert before is not None
    yield f"Before {action}", before
    yield "After", end.state
