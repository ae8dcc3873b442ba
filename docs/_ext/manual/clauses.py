"""Clauses in the site: the anchor of each, and links to what carries it."""

from collections.abc import Iterator, Sequence

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.osutil import relative_uri

from dicespec.core.catalogue import Clause, clauses
from dicespec.core.wording import counted
from dicespec.verification.citations import Carrier
from manual.listings import all_traces, listing_of
from manual.pages import RULEBOOKS


class MarkClauses(SphinxTransform):
    """Make each clause's id the anchor of its section, and a label that objects.inv lists."""

    default_priority = 500  # Before Sphinx gathers the labels.

    def apply(self) -> None:
        """Mark up every clause of a rulebook."""
        if self.env.docname not in RULEBOOKS:
            return
        self.env.note_reread()  # The code and tests may have moved.
        for section in self.document.findall(nodes.section):
            if clause := clause_of(section):
                self.anchor(section, clause)
                section[1] = _byline(clause)
                code, tests = all_traces()[clause.id]
                links = [*self.links("Code", code), *self.links("Tests", tests)]
                summary = f"Code and {counted(len(tests), 'test')}"
                opening = f'<details class="carriers"><summary>{summary}</summary>'
                section += [_html(opening), *links, _html("</details>")]

    def anchor(self, section: nodes.section, clause: Clause) -> None:
        """Name the section directly, since docutils would turn the id's dots into hyphens."""
        section["ids"].insert(0, clause.id)
        section["names"].append(clause.id)
        section["classes"] += ["clause", clause.basis]
        self.document.ids[clause.id] = section
        self.document.nameids[clause.id] = clause.id
        self.document.nametypes[clause.id] = True

    def links(self, heading: str, carriers: Sequence[Carrier]) -> Iterator[nodes.paragraph]:
        """Link to the listings of some functions, if there are any."""
        line = nodes.paragraph("", "", nodes.strong(text=f"{heading}:"))
        for carrier in carriers:
            page = relative_uri(self.env.docname, f"{listing_of(carrier.path)}.html")
            address, title = f"{page}#line-{carrier.line}", carrier.path.as_posix()
            line += nodes.Text(" ")
            line += nodes.reference("", carrier.name, refuri=address, reftitle=title, internal=True)
        if carriers:
            yield line


def clause_of(section: nodes.Element) -> Clause | None:
    """Return the clause that a section holds, known by the id under its heading."""
    return clauses().get(section[1].astext().partition(" · ")[0]) if len(section) > 1 else None


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def _byline(clause: Clause) -> nodes.paragraph:
    line = nodes.paragraph(classes=["byline"])
    line += nodes.reference("", "", nodes.literal(text=clause.id), refid=clause.id)
    line += [nodes.Text(" "), nodes.inline(text=clause.basis, classes=["basis"])]
    if clause.switch:
        line += [nodes.Text(" switch "), nodes.literal(text=clause.switch)]
    return line
