import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refprior.companion import percent, rounded, scientific
from refprior.companion.rounding import SLIVER, STRICT, decade

seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (2**-0.5, 4, "0.7071"),
        (-0.70716, 4, "−0.7072"),
        (0.12499, 2, "0.12"),
        (0.125, 2, "0.13"),
        (-0.125, 2, "−0.13"),
        (-1e-17, 4, "0.0000"),
        (2.5, 0, "3"),
        (0.499986, 0, "1"),
        (0.499985, 0, "0"),
        (1234.0, -2, "1200"),
        (math.inf, 2, "∞"),
        (-math.inf, 2, "−∞"),
    ],
)
def test_rounded(value, digits, text):
    assert rounded(value, digits) == text


def test_default_digits():
    assert rounded(1 / 3) == "0.3333"
    assert percent(1 / 3) == "33.3%"
    assert percent(1 / 3, 0) == "33%"
    assert scientific(1 / 3) == "3.3×10⁻¹"


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (1.608e-5, 2, "1.61×10⁻⁵"),
        (9.97e-5, 1, "1.0×10⁻⁴"),
        (9.97e-5, 2, "9.97×10⁻⁵"),
        (-2e12, 0, "−2×10¹²"),
    ],
)
def test_scientific(value, digits, text):
    assert scientific(value, digits) == text


def test_nan_is_refused():
    with pytest.raises(ValueError, match=r"^NaN is not a result$"):
        rounded(math.nan)


@seeded
@given(st.integers(-(10**6), 10**6), st.integers(0, 6), st.sampled_from([0, 0.5]))
def test_noise_never_flips_a_round_value_or_a_tie(places, digits, extra):
    value = (places + extra) / 10**digits
    assert len({rounded(value * (1 + e), digits) for e in (-1e-12, 0, 1e-12)}) == 1


def test_noise_never_flips_a_power_of_ten():
    assert {decade(1000 * (1 + e)) for e in (-1e-12, 0, 1e-12)} == {3}
    assert decade(999) == 2


def test_a_value_on_the_boundary_stops_a_test_but_not_a_reader(monkeypatch):
    boundary = (1234.5 - SLIVER) / 100
    for noise in (-9e-12, 0, 9e-12):
        with pytest.raises(ValueError, match="too near a rounding boundary at 2"):
            rounded(boundary * (1 + noise), 2)
    assert rounded(boundary * (1 - 2e-11), 2) == "12.34"
    monkeypatch.delenv(STRICT)
    assert rounded(boundary * (1 + 1e-13), 2) == "12.35"
