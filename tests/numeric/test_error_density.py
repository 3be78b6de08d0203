"""What probing finds out about an error density."""

import numpy as np
import pytest
from scipy import integrate, stats

from refprior.errors import AccuracyError
from refprior.numeric.error_density import ErrorDensity


@pytest.mark.parametrize(
    ("errors", "kinks"),
    [
        (stats.norm(), []),
        (stats.gamma(0.5), []),
        (stats.lognorm(3), []),
        (stats.laplace(), [0]),
        (stats.gennorm(1.5), [0]),
        (stats.laplace(np.pi * 1e-6, 1e-6), [np.pi * 1e-6]),
        (stats.triang(1 / 3), [1 / 3]),
        (stats.trapezoid(0.2, 0.7), [0.2, 0.7]),
        (stats.trapezoid(0.45, 0.5, -3e-4, 1e-4), [-2.55e-4, -2.5e-4]),
    ],
)
def test_kinks_are_found(errors, kinks):
    assert sorted(ErrorDensity(errors).kinks) == pytest.approx(kinks, rel=1e-11, abs=0)


@np.errstate(invalid="ignore")
def test_powers_are_measured():
    assert ErrorDensity(stats.t(2.5, 1e3)).tail_index(0) == 2.5
    pareto = ErrorDensity(stats.pareto(12))
    assert (pareto.tail_index(0), pareto.tail_index(1)) == (np.inf, 12)
    beta = ErrorDensity(stats.beta(3, 0.25))
    assert (beta.pole_order(0), beta.pole_order(1)) == (0, 0.75)


def test_centre_width_and_ends():
    found = ErrorDensity(stats.norm(5, 2))
    assert (found.centre, found.width) == pytest.approx((5.074, 2.7))
    assert ErrorDensity(stats.expon(3)).ends.tolist() == [3]


def altered(errors, change):
    """The errors, with a logpdf that is changed where and as given."""
    logpdf = errors.logpdf
    errors.logpdf = lambda z: change(z, logpdf(z))
    return errors


@np.errstate(invalid="ignore")
def test_a_formula_is_not_believed_beyond_where_it_died():
    def revive(z, logs):
        return np.where((z < -1e5) & (z > -1e7) | (z > 1e10) & (z < 1e14), np.nan, logs)

    found = ErrorDensity(altered(stats.t(3), revive))
    logs = found.log(np.array([-1e8, -2e5, -1e4, 1e9, 1e11, 1e15]))
    assert (logs == -np.inf).tolist() == [True, True, False, False, True, True]
    assert found.tail_index(0) == pytest.approx(3, abs=1e-5)
    assert ErrorDensity(stats.t(3)).log(np.array([1e149, 1e151]))[1] == -np.inf


def test_one_pause_does_not_make_a_density_slow(monkeypatch):
    ticks = iter([0, 9, 9, 9])
    monkeypatch.setattr("time.thread_time", lambda: next(ticks))
    assert ErrorDensity(stats.norm()).is_unimodal


def test_a_density_with_endless_mass_is_refused():
    with pytest.raises(AccuracyError, match="does not find a total of 1"):
        ErrorDensity(altered(stats.uniform(), lambda z, logs: logs - np.log(99 * z)))


@pytest.mark.parametrize("excess", [1e-8, -1e-8])
def test_a_density_must_integrate_to_one(excess):
    ErrorDensity(altered(stats.norm(), lambda z, logs: logs + excess / 10))
    with pytest.raises(AccuracyError, match="does not find a total of 1"):
        ErrorDensity(altered(stats.norm(), lambda z, logs: logs + excess))


@pytest.mark.parametrize(
    ("errors", "unimodal"),
    [
        (stats.t(3), True),
        (stats.uniform(), True),
        (stats.beta(0.9, 0.9), True),
        (stats.trapezoid(0.2, 0.7), True),
        (stats.Mixture([stats.Normal(), stats.Normal(mu=3)]), False),
        (stats.Mixture([stats.Normal(), stats.Normal(mu=2.3)]), False),
    ],
)
def test_a_second_peak_is_noticed(errors, unimodal):
    assert ErrorDensity(errors).is_unimodal == unimodal


@pytest.mark.parametrize(
    ("errors", "one_scale"),
    [
        (stats.norm(), True),
        (stats.cauchy(scale=1e-20), True),
        (stats.laplace(), True),
        (stats.gumbel_l(), True),
        (stats.uniform(-1, 2), False),
        (stats.laplace(1), False),
        (stats.norm(1), False),
        (stats.norm(-1), False),
        (stats.Mixture([stats.Normal(), stats.Normal(sigma=10)]), False),
    ],
)
def test_only_a_smooth_density_concave_in_the_log_has_one_scale(errors, one_scale):
    assert ErrorDensity(errors).has_one_scale == one_scale


def test_a_jump_in_the_third_derivative_is_no_kink_but_is_not_smooth():
    def extra(z):
        return -(np.maximum(z - 1, 0) ** 3)

    above, _ = integrate.quad(lambda z: stats.norm.pdf(z) * np.exp(extra(z)), 1, 9)
    total = stats.norm.cdf(1) + above
    found = ErrorDensity(
        altered(stats.norm(), lambda z, logs: logs + extra(z) - np.log(total))
    )
    assert (found.kinks.size, found.has_one_scale) == (0, False)


def test_a_second_scale_is_noticed_however_little_mass_it_has():
    def contaminate(z, logs):
        return np.logaddexp(logs, np.where(z > 1e3, -1e7 - np.sqrt(abs(z)), -np.inf))

    assert not ErrorDensity(altered(stats.norm(), contaminate)).has_one_scale


@np.errstate(all="ignore")
def test_powers_at_any_place_and_size():
    assert ErrorDensity(stats.lognorm(3)).tail_index(1) == np.inf
    assert ErrorDensity(stats.t(2, 0, 1e20)).tail_index(0) == 2
    assert ErrorDensity(stats.beta(1, 0.5, -3, 3)).pole_order(0) == 0.5
    for errors in stats.norm(), stats.gumbel_r(), stats.logistic(), stats.uniform():
        assert [*map(ErrorDensity(errors).tail_index, (0, 1))] == [np.inf, np.inf]
    tiny = ErrorDensity(stats.t(1 / 3, -1e-20, 1e-20))
    assert tiny.tail_index(1) == pytest.approx(1 / 3, abs=1e-9)
    assert ErrorDensity(stats.gamma(2 / 3, 0, 1e-20)).pole_order(0) == 0.33333
    assert ErrorDensity(stats.gamma(0.75, -50)).pole_order(-50) == 0.25


@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
def test_the_shape_is_probed_far_inside_and_outside_the_body_at_any_size(size):
    for near, far in (1e-5, 1e-4), (1e9, 1e10):

        def dent(z, logs, near=near * size, far=far * size):
            return np.where(
                (near < z) & (z < far), logs - 1e-5 * (z / size) ** 0.1, logs
            )

        found = ErrorDensity(altered(stats.cauchy(0, size), dent))
        assert not found.has_one_scale
