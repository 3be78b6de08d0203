"""No call hangs, and giving up leaves nothing behind."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest

from refprior.symbolic import (
    Family,
    Likelihood,
    UndecidedError,
    conjugate_update,
    families,
    fisher_information,
    haar,
    jeffreys,
    likelihoods,
    method1,
    method2,
    method3,
    reference_prior,
    regions,
)
from refprior.symbolic.timelimit import TIMEOUT, within

from .cases import GROUPS, LINE, POSITIVE, a, normal, s, theta, x

LATE = "no answer within 0.05 s; a larger timeout allows more"


def spin(*_):
    mpmath.mp.prec = 999
    for _ in itertools.count():
        pass


def test_every_call_gives_up(monkeypatch):
    prior, data = families.gamma_by_rate(), likelihoods.poisson()
    result, threads = jeffreys(likelihoods.poisson()), threading.active_count()
    monkeypatch.setattr(regions, "value", spin)
    monkeypatch.setattr(regions, "draw", spin)
    monkeypatch.setattr(regions.Region, "equal", spin)
    brief = {"timeout": 0.05}
    for late in (
        method1(prior, **brief),
        method2(prior, data, **brief),
        method3(prior, data, **brief),
        jeffreys(data, **brief),
        reference_prior(data, **brief),
    ):
        assert (late.status, late.density, late.reason) == ("undecided", None, LATE)
    for call in (
        lambda: conjugate_update(prior, data, **brief),
        lambda: fisher_information(data, **brief),
        lambda: result.is_proper(**brief),
        lambda: result.posterior_is_proper(data, [1], **brief),
        lambda: Likelihood(
            normal(x, theta, 1), theta={theta: LINE}, data={x: LINE}, **brief
        ),
        lambda: Family(
            normal(theta, a, s),
            theta={theta: LINE},
            centre={a: LINE},
            dispersion={s: POSITIVE},
            **brief,
        ),
    ):
        with pytest.raises(UndecidedError, match=LATE):
            call()
    assert (threading.active_count(), mpmath.mp.prec) == (threads, 53)


def test_haar_gives_up(monkeypatch):
    monkeypatch.setattr(regions.Region, "equal", spin)
    assert haar(*GROUPS["affine"][:2], side="left", timeout=0.05).reason == LATE


def test_from_several_threads_at_once():
    def late(timeout):
        with pytest.raises(UndecidedError, match="no answer"):
            within(timeout, spin)
        return method1(families.gamma_by_rate(), timeout=120).density

    threads = threading.active_count()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(late, [0.05, 0.2, 0.1])) == [1 / theta] * 3
    assert (threading.active_count(), mpmath.mp.prec) == (threads, 53)


def test_work_that_swallows_the_first_request_is_still_stopped():
    def stubborn():
        try:
            spin()
        except SystemExit:
            spin()

    threads = threading.active_count()
    with pytest.raises(UndecidedError):
        within(0.05, stubborn)
    assert threading.active_count() == threads


def test_the_callers_precision_neither_matters_nor_changes():
    with mpmath.workdps(5):
        assert method1(families.gamma_by_variance()).density == 1 / theta
        assert mpmath.mp.dps == 5


def test_an_exception_in_the_algebra_is_undecided_and_keeps_its_cause():
    with pytest.raises(
        UndecidedError, match="the algebra raised ZeroDivisionError"
    ) as e:
        within(10, lambda: 1 / 0)
    assert isinstance(e.value.__cause__, ZeroDivisionError)


def test_the_limit_is_ten_seconds_and_may_be_lifted():
    assert TIMEOUT == 10
    assert within(float("inf"), lambda: 7) == 7


@pytest.mark.parametrize("timeout", [0, -1, None, "10", float("nan")])
def test_a_timeout_is_a_positive_number(timeout):
    with pytest.raises(
        ValueError, match="timeout must be a positive number of seconds"
    ):
        method1(families.normal(), timeout=timeout)


def test_work_that_is_stuck_cannot_keep_python_from_exiting():
    assert within(5, lambda: threading.current_thread().daemon)
