"""A Sphinx extension: the ``clause`` role cites a rule, and the ``clause`` directive quotes one."""

import re
from collections.abc import Iterator, Set

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.util.docutils import ReferenceRole, SphinxDirective
from sphinx.util.logging import getLogger
from sphinx.util.nodes import make_refnode
from sphinx.util.typing import ExtensionMetadata

from dicespec import __version__
from dicespec.core.catalogue import BOOKS, Clause, clauses, spec_directory, spec_version
from dicespec.core.lookup import link, unknown_id

_NAME = "dicespec"
#: The key, in a page's metadata, of the ids that it quotes. Sphinx clears and merges those.
_QUOTED = "dicespec-quoted"


class Cite(ReferenceRole):
    """Cite one clause. It shows as its id, unless it is given a title."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        """Leave the link for later, when it is known which clauses the project quotes."""
        words = (nodes.inline if self.has_explicit_title else nodes.literal)(text=self.title)
        if self.target not in clauses():
            _warn(self.target, self.get_location())
            return [words], []
        return [_citation(self.env, clauses()[self.target], words)], []


class Quote(SphinxDirective):
    """Quote clauses, each named by its id, or a whole section or book of them."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        """Make a box for each clause."""
        quoted: list[nodes.Node] = []
        for name in self.arguments[0].split():
            found = [each for each in clauses().values() if f"{each.id}.".startswith(f"{name}.")]
            if not found:
                _warn(name, self.get_location())
            for clause in found:
                quoted += [*self.anchor(clause), self.box(clause)]
        return quoted

    def anchor(self, clause: Clause) -> Iterator[nodes.target]:
        """Mark a page's first quotation of a clause as a place to link to."""
        if clause.id not in self.state.document.ids:
            target = nodes.target(ids=[clause.id])
            self.state.document.set_id(target)
            self.env.metadata[self.env.docname].setdefault(_QUOTED, []).append(clause.id)
            yield target

    def box(self, clause: Clause) -> nodes.admonition:
        """Give the title, the words and the basis, so that no ruling passes for a printed rule."""
        box = nodes.admonition("", nodes.title(text=clause.title), classes=["dicespec-clause"])
        box += [nodes.paragraph("", "", *_inline(part)) for part in clause.text.split("\n\n")]
        notes = {"Basis": f"{_basis(clause)}.", "Source": clause.source, "Reason": clause.reason}
        for name, note in notes.items():
            if note:
                box += nodes.paragraph("", "", nodes.strong(text=f"{name}:"), *_inline(f" {note}"))
        cited = _citation(self.env, clause, nodes.literal(text=clause.id))
        box += nodes.paragraph("", "", cited, nodes.Text(f", dicespec spec {spec_version()}"))
        self.set_source_info(box)
        return box


def _citation(env: BuildEnvironment, clause: Clause, words: nodes.Element) -> pending_xref:
    env.note_dependency(spec_directory() / BOOKS[clause.book])  # An upgrade may reword it.
    target = {"refdoc": env.docname, "reftarget": clause.id}
    return pending_xref("", words, refdomain="", reftype=_NAME, **target)


def _resolve(
    app: Sphinx, env: BuildEnvironment, node: pending_xref, words: nodes.Element
) -> nodes.Element | None:
    """Link out, or within the project. With nowhere to link, say what the clause is."""
    if node["reftype"] != _NAME:
        return None
    clause = clauses()[node["reftarget"]]
    summary = f"{clause.title}; {_basis(clause)}"
    if base_url := env.config.dicespec_base_url:
        address = link(clause, base_url, html=env.config.dicespec_html)
        return nodes.reference("", "", words, refuri=address, reftitle=summary)
    label = env.domains.standard_domain.anonlabels.get(clause.id)
    quotes = ((page, clause.id) for page, ids in _quoted(env).items() if clause.id in ids)
    if place := label or min(quotes, default=None):
        return make_refnode(app.builder, node["refdoc"], *place, words, summary)
    if app.builder.format == "html":  # There it is a tooltip, with room for the rule itself.
        return nodes.abbreviation("", "", words, explanation=f"{summary}\n{clause.text}")
    return nodes.inline("", "", words, nodes.Text(f" ({summary})"))


def _quoted(env: BuildEnvironment) -> dict[str, list[str]]:
    return {page: data[_QUOTED] for page, data in env.metadata.items() if _QUOTED in data}


def _basis(clause: Clause) -> str:
    ours = clause.basis in {"ruling", "reconstructed"}
    return f"{clause.basis}, not the publisher's rule" if ours else clause.basis


def _inline(markdown: str) -> Iterator[nodes.Node]:
    """Read the two kinds of markup that a clause's words may have."""
    for part in re.split(r"(`[^`]+`|\*[^*]+\*)", markdown):
        kind = {"`": nodes.literal, "*": nodes.emphasis}.get(part[:1])
        yield kind(text=part[1:-1]) if kind else nodes.Text(part)


def _warn(name: str, location: str) -> None:
    getLogger(__name__).warning(unknown_id(name), location=location, type=_NAME, subtype="clause")


def _relink(_app: Sphinx, env: BuildEnvironment) -> Set[str]:
    """Have every page written again if a quotation has come or gone since the last build."""
    before, now = getattr(env, "dicespec_quoted", {}), _quoted(env)
    vars(env)["dicespec_quoted"] = now  # The environment is kept from one build to the next.
    return set() if before == now else env.found_docs


def _check_base_url(_app: Sphinx, config: Config) -> None:
    # A relative address would be right for the pages of one folder only.
    if (url := config.dicespec_base_url) and not re.fullmatch(r"(\w+://|/)[^#?]*", str(url)):
        raise ConfigError("dicespec_base_url must begin with https:// or /, and have no # or ?")


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register the role, the directive and the two settings."""
    app.add_role("clause", Cite())
    app.add_directive("clause", Quote)
    app.add_config_value("dicespec_base_url", "", "env")
    app.add_config_value("dicespec_html", False, "env")
    app.connect("config-inited", _check_base_url)
    app.connect("missing-reference", _resolve)
    app.connect("env-get-updated", _relink)
    return {"version": __version__, "env_version": 2, "parallel_read_safe": True}
