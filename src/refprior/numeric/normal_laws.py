"""The laws of μ and σ after normal data, with their digits kept in every tail."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from .inputs import Floats
from .posterior import Law

HUGE = 1e100  # the square of anything far larger would overflow
# For these ν, SciPy's gammainc is off in its lower tail: by 0.6% at ν = 1e7. There
# B × Beta(a, B) stands in for Gamma(a), which it is to rounding for a B this large.
LARGE_NU, ENDLESS = (1e5, 1e15), 2.0**150
NARROW = 1e-4  # a difference this much smaller than its terms has lost four digits
NODES, WEIGHTS = np.polynomial.legendre.leggauss(5)


def difference(
    law: Law, larger: Any, smaller: Any, low: Floats, width: Floats, flat: Any = False
) -> Any:
    """larger − smaller, or the integral of the density where that is nearly flat."""
    mass = np.array(larger - smaller)
    narrow = flat | ((mass <= NARROW * larger) & np.isfinite(width))
    half = width[narrow] / 2
    nodes = low[narrow][:, None] + half[:, None] * (NODES + 1)
    mass[narrow] = law.pdf(nodes) @ WEIGHTS * half
    return mass


@dataclass
class Student:
    """The law of u = t/√ν, whose density is proportional to (1 + u²)^(−(ν+1)/2)."""

    nu: float

    def pdf(self, u: Floats) -> Floats:
        size = np.abs(u)
        log_root = np.where(size < 1, np.log1p(size**2) / 2, np.log(np.hypot(1, size)))
        return np.exp(-(self.nu + 1) * log_root) * self.peak

    @property
    def peak(self) -> float:
        """The density at 0. The rising factorial stays accurate for any ν."""
        return special.poch(self.nu / 2, 0.5) / np.pi**0.5

    def split(self, size: Floats) -> tuple[Floats, Floats]:
        """P(|u| < size) and P(|u| > size), each to full relative accuracy."""
        inner = size < 1
        square = np.minimum(size, HUGE) ** 2
        a, b = np.where(inner, 0.5, self.nu / 2), np.where(inner, self.nu / 2, 0.5)
        x = np.minimum(square, 1) / (1 + square)
        direct = special.betainc(a, b, x)
        other = np.array(1 - direct)
        close = direct > 0.99
        other[close] = special.betaincc(a[close], b[close], x[close])
        # Past HUGE the tail is an exact power.
        lost = -direct * np.expm1(-self.nu * np.log(np.maximum(size / HUGE, 1)))
        direct = direct * np.maximum(size / HUGE, 1) ** -self.nu
        other = other + lost
        return np.where(inner, direct, other), np.where(inner, other, direct)

    def mass(self, low: Floats, high: Floats, width: Floats) -> Floats:
        near_in, near_out = self.split(np.minimum(np.abs(low), np.abs(high)))
        far_in, far_out = self.split(np.maximum(np.abs(low), np.abs(high)))
        straddles = (low < 0) & (high > 0)
        in_tail = ~straddles & (near_out < far_in)
        larger = np.where(in_tail, near_out, far_in)
        smaller = np.where(in_tail, far_out, np.where(straddles, -near_in, near_in))
        flat = width * (self.nu + 1) < NARROW
        return difference(self, larger / 2, smaller / 2, low, width, flat)

    def interval(self, level: float) -> tuple[float, float]:
        # u²/(1 + u²) and 1/(1 + u²), each found without subtracting from 1.
        sine = special.betaincinv(0.5, self.nu / 2, level)
        cosine = special.betainccinv(self.nu / 2, 0.5, level)
        if cosine > HUGE**-2:
            end = np.sqrt(sine / cosine)
        else:
            end = np.power(2 * self.peak / self.nu / (1 - level), 1 / self.nu)
        return -end, end


@dataclass
class InverseChi:
    """The law of u = σ/√S, for which 1/u² is χ² with ν degrees of freedom."""

    nu: float

    @np.errstate(divide="ignore", invalid="ignore")
    def pdf(self, u: Floats) -> Floats:
        # With a = ν/2, the terms of order a log a are cancelled by hand.
        a, log_ratio = self.nu / 2, -2 * np.log(u * self.nu**0.5)
        if a < 3000:
            constant = a * np.log(a) - a - special.gammaln(a)
        else:  # Stirling's series
            constant = np.log(a / 2 / np.pi) / 2 - 1 / (12 * a)
        logs = constant - a * (np.expm1(log_ratio) - log_ratio) - np.log(u / 2)
        return np.exp(np.fmax(logs, -np.inf))

    @np.errstate(divide="ignore")
    def split(self, u: Floats) -> tuple[Floats, Floats]:
        """The probabilities below and above u, each to full relative accuracy."""
        a, half_square = self.nu / 2, 0.5 / np.clip(u, 0, HUGE) ** 2
        if LARGE_NU[0] < self.nu < LARGE_NU[1]:
            above = special.betainc(a, ENDLESS, np.minimum(half_square / ENDLESS, 1))
        else:
            above = special.gammainc(a, half_square)
        below = np.where(above < 0.5, 1 - above, special.gammaincc(a, half_square))
        # Past HUGE the tail is an exact power.
        log_fall = -self.nu * np.log(np.maximum(u / HUGE, 1))
        below -= above * np.expm1(log_fall)
        return below, above * np.exp(log_fall)

    def mass(self, low: Floats, high: Floats, width: Floats) -> Floats:
        low_below, low_above = self.split(low)
        high_below, high_above = self.split(high)
        upper = low_above < high_below
        larger = np.where(upper, low_above, high_below)
        smaller = np.where(upper, high_above, low_below)
        return difference(self, larger, smaller, low, width)

    @np.errstate(divide="ignore")
    def interval(self, level: float) -> tuple[float, float]:
        a, tail = self.nu / 2, (1 - level) / 2
        halves = np.array([special.gammainccinv(a, tail), special.gammaincinv(a, tail)])
        if LARGE_NU[0] < self.nu < LARGE_NU[1]:
            halves[1] = special.betaincinv(a, ENDLESS, tail) * ENDLESS
        # Past HUGE the tail is an exact power.
        powers = (np.array([1 - tail, tail]) * special.gamma(a + 1)) ** (-0.5 / a)
        low, high = np.where(halves > HUGE**-2, halves**-0.5, powers) / np.sqrt(2)
        return low, high
