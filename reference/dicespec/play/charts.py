"""Each seat's chance of winning through a reviewed game: as plain text, and as SVG."""

from collections.abc import Iterator, Sequence
from html import escape

from dicespec.analysis import Review
from dicespec.engine.views import PAINTS, seat_names

__all__ = ["svg", "text"]

# A strip of text: its width, its rows from the foot up, and the ways to fill a cell.
_COLUMNS, _LABELS, _FILLS = 72, ("0%", "", "", "100%"), " .:#"
# The plot of an SVG, which lies on green baize as the pictures of tables do.
_LEFT, _TOP, _WIDTH, _HEIGHT = 48, 36, 416, 200
#: How every SVG chart begins.
SVG_START = '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Chances of winning"'


def _lines(review: Review) -> Iterator[list[float]]:
    """Yield each seat's chance at the start, after each choice, and at the end."""
    for seat, whole in enumerate(review.seats):
        yield [whole.start, *(choice.after[seat] for choice in review.choices), whole.end]


def text(review: Review, names: Sequence[str] = ()) -> str:
    """Draw a strip for each seat, filled as high as its chance, with a ``^`` under each error."""
    names, rows, steps = seat_names(names, len(review.seats)), [], len(_FILLS) - 1
    for seat, line in enumerate(_lines(review)):
        scale = (_COLUMNS - 1) / (len(line) - 1)
        heights = [round(len(_LABELS) * steps * line[round(x / scale)]) for x in range(_COLUMNS)]
        rows.append(names[seat])
        for row, label in reversed([*enumerate(_LABELS)]):
            fills = (_FILLS[min(max(height - row * steps, 0), steps)] for height in heights)
            rows.append(f"{label:>6} |{''.join(fills)}")
        own = [(n, each) for n, each in enumerate(review.choices, 1) if each.seat == seat]
        errors = {round(n * scale) for n, choice in own if choice.loss}
        rows.append(f"{'+':>8}{''.join('^' if x in errors else '-' for x in range(_COLUMNS))}")
    return "\n".join(row.rstrip() for row in rows)


def svg(review: Review, names: Sequence[str] = ()) -> str:
    """Draw each seat's line in its own colour and dashes, with a ring on each of its errors."""
    names, step = seat_names(names, len(review.seats)), _WIDTH / (len(review.choices) + 1)
    width, height = _LEFT + _WIDTH + 16, _TOP + _HEIGHT + 20 + 18 * len(names)
    parts = [
        f'{SVG_START} viewBox="0 0 {width} {height}" width="{width}" height="{height}"',
        ' style="max-width:100%;height:auto" font-family="system-ui, Arial, sans-serif"',
        ' font-size="12" fill="#f4f1e8"><rect width="100%" height="100%" rx="10" fill="#173d31"/>',
        f'<text x="{_LEFT}" y="22">Chance of winning, choice by choice. A ring is an error.</text>',
    ]
    for chance in (0, 0.25, 0.5, 0.75, 1):
        y = _TOP + _HEIGHT * (1 - chance)
        parts.append(f'<path d="M{_LEFT} {y}h{_WIDTH}" stroke="#3b6153"/>')
        parts.append(f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{chance:.0%}</text>')
    for seat, line in enumerate(_lines(review)):
        points = [(_LEFT + step * n, _TOP + _HEIGHT * (1 - at)) for n, at in enumerate(line)]
        path, key = " ".join(f"{x:.1f},{y:.1f}" for x, y in points), _TOP + _HEIGHT + 22 + 18 * seat
        dashes = "7 2" + " 2 2" * (seat - 1) if seat else "none"
        parts.append(f'<text x="{_LEFT + 56}" y="{key + 4}">{escape(names[seat])}</text>')
        parts.append(f'<g fill="none" stroke="{PAINTS[seat]}" stroke-width="1.6">')
        parts.append(f'<path d="M{path}M{_LEFT} {key}h48" stroke-dasharray="{dashes}"/>')
        for choice, (x, y) in zip(review.choices, points[1:], strict=False):
            if choice.seat == seat and choice.loss:
                tip = escape(f"{choice.number}: {choice.action}; {choice.best} was better")
                parts.append(
                    f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4"><title>{tip}</title></circle>'
                )
        parts.append("</g>")
    return "".join([*parts, "</svg>"])
