"""The pieces into which adaptive quadrature cuts the line, and how each is split.

A panel is measured from a *cut*, a point where the integrand may be singular, so that
a distance of 1e−100 from the cut loses no digits. It covers the distances from
``near`` to ``far``, with nodes laid out evenly in distance**power (in the logarithm
for power 0). Panels are the rows of a structured array.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .chebyshev import Rule
from .inputs import Floats

Panels = NDArray[np.void]

NUDGE = 1e-10  # keeps the outer nodes off the cuts, where the integrand may jump
RULE = Rule(17, NUDGE)
SHARES = (RULE.nodes + 1) / 2
HALVES = RULE.to_values((RULE.nodes - 1) / 2), RULE.to_values((RULE.nodes + 1) / 2)
PANEL = np.dtype(
    [
        ("cut", int),  # index of the cut that it is measured from
        ("end", int),  # index of the cut where it ends, if it ends at one
        ("sign", float),  # its side of the cut
        ("near", float),
        ("far", float),
        ("power", float),
        ("shrink", float),  # by how much to close in on 0 or ∞ at the next split
        ("logs", float, RULE.nodes.shape),  # log of integrand × Jacobian at the nodes
        ("smooth", bool),  # whether a polynomial fits those logarithms
        ("blind", bool),  # whether its nodes could miss detail beside a cut
        ("mass", float),  # log of the integral
        ("error", float),  # log of the error that splitting can reduce
        ("doubt", float),  # log of the error that the integrand brought with it
        ("fitted", float),  # log of the error of a close fit to a power, if it had one
    ]
)


def new_panels(
    cut: Any, end: Any, sign: Any, near: Any, far: Any, power: Any
) -> Panels:
    """Panels whose integrand has yet to be evaluated."""
    panels = np.zeros(len(cut), PANEL)
    panels["cut"], panels["end"], panels["sign"] = cut, end, sign
    panels["near"], panels["far"], panels["power"] = near, far, power
    panels["shrink"], panels["fitted"] = 1 / 4, np.inf
    return panels


def spans(cuts: Floats, start: Any, end: Any) -> Panels:
    """Panels from one cut to a later one."""
    return new_panels(start, end, 1, 0, cuts[end] - cuts[start], 1)


def distance(panels: Panels, share: Any) -> Floats:
    """The distance from the cut, a given share of the way through each panel."""
    near, far, power = panels["near"], panels["far"], panels["power"]
    even = (near**power * (1 - share) + far**power * share) ** (1 / power)
    return np.where(power == 0, near * (far / near) ** share, even)


def share_below(panels: Panels, gap: Floats) -> Floats:
    """The inverse of `distance`, which is 0 before the panel and 1 after it."""
    near, far, power = panels["near"], panels["far"], panels["power"]
    gap = np.clip(gap, near, far)
    even = (gap**power - near**power) / (far**power - near**power)
    return np.where(power == 0, np.log(gap / near) / np.log(far / near), even)


def log_jacobian(panels: Panels, gap: Floats) -> Floats:
    """The log of d(distance)/d(node), for a power of 1, 0 or −1."""
    near, far, power = panels["near"], panels["far"], panels["power"]
    length = np.where(power == 0, np.log(far / near), np.abs(far**power - near**power))
    return np.log(length / 2) + (1 - power) * np.log(gap)


def is_open(panels: Panels) -> NDArray[np.bool_]:
    """Whether a panel runs up to its cut or out to infinity, and to no other cut."""
    reaches = (panels["near"] == 0) | (panels["far"] == np.inf)
    return reaches & (panels["end"] == panels["cut"])


def halve(panels: Panels) -> Panels:
    """Both halves of each panel, which inherit its logarithms by interpolation."""
    inner, outer = panels.copy(), panels.copy()
    inner["far"] = outer["near"] = distance(panels, 0.5)
    for half, matrix in zip((inner, outer), HALVES, strict=True):
        half["end"] = half["cut"]
        half["logs"] = panels["logs"] @ matrix - np.log(2)
        half["doubt"] -= np.log(2)
    return np.concatenate([inner, outer], dtype=PANEL)


def close_in(panels: Panels) -> Panels:
    """Cut a logarithmic panel off each open one, and more of it each time."""
    rest, piece = panels.copy(), panels.copy()
    endless, near, far = panels["far"] == np.inf, panels["near"], panels["far"]
    # A close fit needs little more, and much more would run into rounding.
    shrink = np.where(panels["fitted"] < np.inf, 1 / 16, panels["shrink"])
    point = np.where(endless, near / shrink, far * shrink)
    rest["near"], rest["far"] = np.where(endless, (point, far), (near, point))
    piece["near"], piece["far"] = np.where(endless, (near, point), (point, far))
    rest["power"], piece["power"] = np.where(endless, -1, 1), 0
    rest["shrink"] = np.maximum(panels["shrink"] ** 1.5, 1 / 256)
    return np.concatenate([rest, piece], dtype=PANEL)


def split(panels: Panels, cuts: Floats) -> Panels:
    """Split panels whose logarithms no polynomial fits, at a cut if there is one."""
    count = panels["end"] - panels["cut"]
    wide = panels[count > 1]
    start, end = wide["cut"], wide["end"]
    middle = (start + end) // 2
    # Between two neighbouring cuts, each half is measured from its own.
    pair = panels[count == 1]
    opened = is_open(panels)
    parts = [
        spans(cuts, np.append(start, middle), np.append(middle, end)),
        new_panels(pair["cut"], pair["cut"], 1, 0, pair["far"] / 2, 1),
        new_panels(pair["end"], pair["end"], -1, 0, pair["far"] / 2, 1),
        close_in(panels[opened]),
        halve(panels[(count == 0) & ~opened]),
    ]
    return np.concatenate(parts, dtype=PANEL)
