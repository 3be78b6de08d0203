"""Figures and sliders as HTML, for the website."""

import html
import io

from matplotlib.figure import Figure

# Set while the website is built. Stored notebooks hold a PNG instead.
SITE = "REFPRIOR_SITE"


def figure_html(figure: Figure, alt: str) -> str:
    """The figure as inline SVG."""
    drawing = io.StringIO()
    figure.savefig(drawing, format="svg", transparent=True)
    svg = "<svg" + drawing.getvalue().split("<svg", 1)[1]
    return f'<div role="img" aria-label="{html.escape(alt)}">{svg}</div>'


def slider_html(frames: dict[str, Figure], start: int, name: str, alt: str) -> str:
    """The frame at which the slider starts."""
    return figure_html(list(frames.values())[start], alt)
