"""Draw the pictures that the manual's pages link to, which are files so that GitHub shows them.

``pictures/NAME-N.svg`` is the table after the first N actions of ``pictures/NAME.toml``.
"""

import re
from pathlib import Path

from attrs import evolve

from dicespec.formats import load_record, replay
from dicespec.play.pictures import svg

DOCS = Path(__file__).parents[1] / "docs"


def pictures() -> dict[Path, str]:
    """Return what each picture should hold, by its path."""
    pages = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    drawn = {}
    for path, name, count in re.findall(r"\]\(((pictures/[\w-]+)-(\d+)\.svg)\)", pages):
        record = load_record(DOCS / f"{name}.toml")
        state = replay(evolve(record, actions=record.actions[: int(count)], expect={})).state
        assert state is not None
        drawn[DOCS / path] = svg(state, record.names) + "\n"
    return drawn


if __name__ == "__main__":
    for picture, text in pictures().items():
        picture.write_text(text, encoding="utf-8")
