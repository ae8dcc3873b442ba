"""The shapes of an SVG picture. Text only ever enters as an element's text, so it is escaped."""

from xml.etree.ElementTree import Element, SubElement

from rich.cells import cell_len

INK = "#14201b"
CHALK = "#f4f1e8"

# Where the pips of each face lie on a 3 by 3 grid.
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    """Add an element. ``font_size`` stands for ``font-size``."""
    element = SubElement(parent, tag)
    element.text = text
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}")
    return element


def at(parent: Element, x: float, y: float) -> Element:
    """Add a group whose origin is here."""
    return add(parent, "g", transform=f"translate({x:.5g} {y:.5g})")


def box(parent: Element, width: float, height: float, paint: str, **style: str | float) -> None:
    """Draw a rounded box, centred on the origin."""
    size = {"x": -width / 2, "y": -height / 2, "width": width, "height": height, "rx": 3}
    add(parent, "rect", None, **size | style, fill=paint)


def label(parent: Element, text: str, room: float, paint: str = INK, size: float = 11) -> None:
    """Write a short text, centred on the origin and shrunk to fit the room."""
    size = min(size, room / span(text, 1))
    add(parent, "text", text, y=size * 0.36, font_size=size, fill=paint, text_anchor="middle")


def span(text: str, size: float) -> float:
    """Estimate how wide a text is, generously, since the reader's font is unknown."""
    return cell_len(text) * size * 0.62


def die(parent: Element, pips: int, paint: str, size: float) -> None:
    """Draw a die, centred on the origin."""
    box(parent, size, size, paint, rx=size / 5)
    for spot in _PIPS[pips]:
        down, across = ((step - 1) * size * 0.26 for step in divmod(int(spot), 3))
        add(parent, "circle", cx=across, cy=down, r=size * 0.095, fill=INK)
