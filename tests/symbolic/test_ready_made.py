"""The ready-made models are the distributions, and have the ranges, that they say."""

import numpy as np
import pytest
import sympy as sp
from scipy import stats

from refprior.symbolic import families, likelihoods

from .cases import LINE, POSITIVE, UNIT, a, mu, s, sigma, t1, t2, theta, x

m, q, v, a1, a2, x1, x2 = sp.symbols("m q v a_1 a_2 x_1 x_2")


@pytest.mark.parametrize(
    ("family", "member", "on", "s_range"),
    [
        (families.normal, stats.norm(0.25, 0.0625), LINE, POSITIVE),
        (families.beta_by_variance, stats.beta(0.5, 1.5), UNIT, (0, a * (1 - a))),
        (families.beta_by_precision, stats.beta(1 / 64, 3 / 64), UNIT, POSITIVE),
        (families.beta_by_dispersion, stats.beta(4, 12), UNIT, POSITIVE),
        (families.gamma_by_variance, stats.gamma(1, scale=0.25), POSITIVE, POSITIVE),
        (families.gamma_by_rate, stats.gamma(1 / 64, scale=16), POSITIVE, POSITIVE),
    ],
)
def test_families(family, member, on, s_range):
    found, places = family(), [0.1, 0.3, 0.6]
    assert (found.theta, found.centre, found.s_range) == ({theta: on}, {a: on}, s_range)
    heights = [
        float(found.density.subs({a: 0.25, s: 0.0625, theta: z})) for z in places
    ]
    assert np.ptp(np.log(heights) - member.logpdf(places)) < 1e-9


def test_the_dirichlet():
    found = families.dirichlet(2)
    assert found.theta == {t1: UNIT, t2: (0, 1 - t1)}
    assert (found.centre, found.s_range) == ({a1: UNIT, a2: (0, 1 - a1)}, POSITIVE)
    member = found.density.subs({a1: sp.S(1) / 5, a2: sp.S(3) / 10, s: 10})
    assert member == t1 * t2**2 * (1 - t1 - t2) ** 4


def test_the_normal_inverse_gamma():
    moments, variance = (
        families.normal_inverse_gamma(centre=name) for name in ("moments", "variance")
    )
    assert moments.centre == {m: LINE, q: (m**2, sp.oo)}
    assert variance.centre == {m: LINE, v: POSITIVE}
    assert moments.density.subs(q, m**2 + v) == variance.density
    member = variance.density.subs({m: 1, v: 3, s: 4})
    assert member.subs(mu, 4) == sp.exp(-24 / sigma**2) / sigma**6


@pytest.mark.parametrize(
    ("likelihood", "on", "data", "expected"),
    [
        (likelihoods.normal_mean, {theta: LINE}, LINE, stats.norm.pdf(1, 0.3, 3)),
        (
            likelihoods.normal,
            {mu: LINE, sigma: POSITIVE},
            LINE,
            stats.norm.pdf(1, 5, 3),
        ),
        (likelihoods.bernoulli, {theta: UNIT}, sp.FiniteSet(0, 1), 0.3),
        (likelihoods.poisson, {theta: POSITIVE}, (0, sp.oo, 1), 0.3 * np.exp(-0.3)),
    ],
)
def test_likelihoods(likelihood, on, data, expected):
    found = likelihood()
    assert (found.theta, found.data) == (on, {x: data})
    height = found.density.subs({x: 1, theta: 0.3, mu: 5, sigma: 3})
    assert float(height) == pytest.approx(expected)


def test_the_multinomial():
    found = likelihoods.multinomial(2)
    cells = [found.density.subs({x1: i, x2: j}) for i, j in [(1, 0), (0, 1), (0, 0)]]
    assert cells == [t1, t2, 1 - t1 - t2]
