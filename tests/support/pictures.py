"""What a plot and a notebook view show."""

import math
from xml.etree import ElementTree


def curves_of(figure):
    """{name: {x: y}} for the points that each named curve passes through."""
    lines = figure.axes[0].lines
    names = [text.get_text() for text in figure.legends[0].get_texts()]
    names = [name for name in names if name not in ("open bracket", "∞", "−∞")]
    return {
        name: {x: y for x, y in line.get_xydata().tolist() if not math.isnan(y)}
        for name, line in zip(names, lines, strict=False)
    }


def view_of(thing):
    return ElementTree.fromstring(thing._repr_html_())


def rows_of(thing):
    return [["".join(cell.itertext()) for cell in row] for row in view_of(thing).iter("tr")]
