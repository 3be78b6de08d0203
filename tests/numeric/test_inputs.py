"""Both posteriors take data as people have it, and refuse the rest with a reason."""

import subprocess
import sys
from dataclasses import FrozenInstanceError
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from refprior.numeric import location_scale_posterior, normal_posterior


@pytest.fixture(
    params=[normal_posterior, partial(location_scale_posterior, errors=stats.norm)],
    ids=["normal", "location_scale"],
)
def posterior(request):
    return request.param


@pytest.mark.parametrize(
    "data",
    [
        (-100, 0, 100),
        range(-100, 101, 100),
        np.array([-100, 0, 100], np.int8),
        np.array([-100, 0, 100], np.float32),
        pd.Series([-100, 0, 100], index=[7, 8, 9]),
        pd.Series([-100, 0, 100], dtype="Int64"),
        np.ma.array([-100, 0, 100], mask=False),
        [Fraction(-100), Decimal(0), 100],
    ],
)
def test_any_container_of_real_numbers(posterior, data):
    expected = stats.t(2, scale=100 / 3**0.5).cdf(30)
    assert posterior(data).cdf(30) == pytest.approx(expected, abs=1e-10)


def test_unsigned_data_do_not_wrap_round(posterior):
    assert posterior(np.array([200, 10], np.uint8)).cdf(10) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([1, np.nan, 2], "^data contains NaN$"),
        ([[1, 2], [np.nan, 3]], "^data contains NaN$"),
        ([1, -np.inf], "^data contains an infinite value$"),
        ([np.inf, np.inf], "infinite"),
        ([], "^data is empty$"),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), "^data has masked entries: remove"),
        ([np.ma.array([1, 2, 3], mask=[0, 1, 0])], "masked"),
        (["1", "2"], "^data must hold real numbers, not .*'1'"),
        ([1, None], "real numbers, not None"),
        ([1, 2j], "real numbers"),
        (np.array([1, 2], "timedelta64[s]"), "real numbers"),
        ({1, 2}, "real numbers"),
        ([1, 10**400], "^data has a number too large for a float$"),
        ([[1, 2], [3]], "^data has rows of unequal length$"),
    ],
)
def test_bad_data(posterior, data, cause):
    with pytest.raises(ValueError, match=cause):
        posterior(data)


@pytest.mark.parametrize("lam", [np.nan, np.inf, -np.inf, [0, 1], "1"])
def test_bad_lambda(posterior, lam):
    with pytest.raises(ValueError, match=r"^lam must"):
        posterior([0, 1], lam=lam)


def test_bad_questions(posterior):
    result = posterior([0, 1])
    for level in 95, 1, 0, -0.5:
        with pytest.raises(
            ValueError, match=f"^level must lie strictly .* not {level}$"
        ):
            result.interval(level)
    for ask, cause in [
        (lambda: result.interval(np.nan), "^level must be one finite number, not nan$"),
        (
            lambda: result.prob_between([0, 2], 1),
            "^low is above high: give the smaller",
        ),
        (lambda: result.prob_between(np.nan, 1), "^low contains NaN$"),
        (lambda: result.prob_between(0, np.nan), "^high contains NaN$"),
        (lambda: result.cdf(np.nan), "^x contains NaN$"),
        (lambda: result.pdf(np.nan), "^x contains NaN$"),
    ]:
        with pytest.raises(ValueError, match=cause):
            ask()


def test_one_sample_gives_floats_and_many_broadcast(posterior):
    one = posterior([0, 1])
    answers = one.pdf(0), one.cdf(0), *one.interval(), *one.sigma.interval()
    assert {type(answer) for answer in answers} == {float}
    many = posterior([[0, 1], [1, 3]])
    expected = stats.cauchy([0.5, 2], [0.5, 1]).cdf([[0], [1], [3]])
    assert many.cdf([[0], [1], [3]]) == pytest.approx(expected)
    assert repr(many) == "<Posterior of shape (2,)>"
    assert repr(many.sigma) == "<Marginal of shape (2,)>"


def test_each_sample_has_its_own_magnitude(posterior):
    sizes, shifts = np.array([[1e-300, 1, 1e300], [0, 2.0**50, 0]])
    data = np.outer(sizes, [1, 2]) + shifts[:, None]
    assert posterior(data).prob_between(*data.T) == pytest.approx([0.5] * 3)


def test_points_of_the_wrong_shape(posterior):
    many = posterior([[0, 1], [1, 3]])
    for ask in many.cdf, many.pdf:
        with pytest.raises(ValueError, match=r"^points of shape \(3,\) do not .*\(2,"):
            ask([1, 2, 3])


def test_a_posterior_cannot_change(posterior):
    data = np.array([1.0, 0.0])
    result = posterior(data)
    assert data.tolist() == [1, 0]
    data[:] = 5, 9
    assert result.cdf(0) == pytest.approx(0.25)
    with pytest.raises(FrozenInstanceError):
        result.sigma = None


def test_shared_sigma_needs_groups():
    with pytest.raises(ValueError, match=r"^shared_sigma needs data with a row for"):
        normal_posterior([1, 2], shared_sigma=True)


def test_numeric_imports_nothing_heavy():
    code = "import sys, refprior.numeric; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "refprior.numeric.normal" in loaded
    assert not {"sympy", "matplotlib", "IPython"} & set(loaded)
