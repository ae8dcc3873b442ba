"""House rules in a line, and those among the examples."""

from pathlib import Path

from dicespec import HouseRule
from dicespec.formats import load_house_rules

EXAMPLES = {
    path.stem: path for path in sorted(Path(__file__).parents[1].glob("examples/house_rules/*.py"))
}


def example(name):
    (found,) = load_house_rules(EXAMPLES[name])
    return found


def rule(game, *amends, name="ours", **points):
    made = HouseRule(game, name, "It is ours.", amends)
    for point, replacement in points.items():
        made.replaces(point)(replacement)
    return made


def written(folder, game, point, body, amends=(), more=""):
    """Write a rule's file, with its replacement on lines 4 and 5."""
    (path := folder / "ours.py").write_text(
        f"from dicespec import *\nrule = HouseRule({game}, 'ours', 'It is ours.', {amends})\n"
        f"@rule.replaces({point!r})\ndef ours(usual, state, *more):\n    {body}\n{more}"
    )
    return path
