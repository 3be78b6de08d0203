"""Show figures and sliders together with the summary that nbval compares."""

import base64
import hashlib
import io
import os
from collections.abc import Callable, Sequence
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from refprior.companion import web
from refprior.companion.rounding import rounded
from refprior.companion.summary import summarise

FIGURE_PREFIX = "Figure: "
CAPTION_MARK = "<caption>"
DOTS_PER_INCH = 200


def show(figure: Figure, *, caption: str, alt: str) -> None:
    """Display a figure. ``caption`` says what to see; ``alt``, what is drawn."""
    _display(figure, caption, alt, [], lambda: web.figure_html(figure, alt))


def slider(
    draw: Callable[[Any], Figure],
    values: Sequence[float],
    *,
    name: str,
    still: float,
    caption: str,
    alt: str,
    digits: int = 2,
) -> None:
    """Display ``draw(value)`` for each value behind a slider that needs no kernel.

    Notebooks and the PDF show the frame nearest to ``still``, and the website starts
    there. ``name`` is the parameter in plain text, such as ``"λ"``.
    """
    frames = {f"{name} = {rounded(value, digits)}": draw(value) for value in values}
    if len(frames) < max(len(values), 2):
        raise ValueError("a slider needs two or more values that print differently")
    start = min(range(len(values)), key=lambda index: abs(values[index] - still))
    digests = [
        f"Frame {label}: {hashlib.sha256(summarise(frame).encode()).hexdigest()[:12]}"
        for label, frame in frames.items()
    ]
    _display(
        list(frames.values())[start],
        caption,
        alt,
        digests,
        lambda: web.slider_html(frames, start, name, alt),
    )


def _display(
    figure: Figure, caption: str, alt: str, frames: list[str], html: Callable[[], str]
) -> None:
    if not caption.strip() or not alt.strip():
        raise ValueError("a figure needs a caption and alt text")
    bundle = {
        "text/plain": "\n".join([FIGURE_PREFIX + alt, summarise(figure), *frames])
    }
    if os.environ.get(web.SITE):
        bundle["text/html"] = html()
    else:
        png = io.BytesIO()
        figure.savefig(png, dpi=DOTS_PER_INCH, metadata={"Software": None})
        bundle["image/png"] = base64.b64encode(png.getvalue()).decode()
    size = {"width": round(100 * figure.get_figwidth()), "alt": alt}
    display(bundle, metadata={"image/png": size}, raw=True)
    line = f'<span class="figure-caption"></span>*Figure.* {caption}'
    display({"text/markdown": line, "text/plain": CAPTION_MARK}, raw=True)
