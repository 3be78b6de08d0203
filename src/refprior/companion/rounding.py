"""Turn numbers into text that is the same on every processor.

Ordinary rounding changes its mind at a tie, and ties are just where exact results
sit: 0.125 computed as 0.12499999999999999 prints differently to two places. So the
boundary is moved from the tie by an irrational sliver of the last place. A value can
still land on the moved boundary by chance. With ``REFPRIOR_STRICT`` set, as it is
whenever outputs are stored or tested, such a value raises.
"""

import math
import os

STRICT = "REFPRIOR_STRICT"
SLIVER = math.sqrt(2) * 1e-5
RELATIVE_MARGIN = 1e-11
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _last_places(value: float, digits: int) -> int:
    """The magnitude of the value, in units of its last displayed place."""
    places = abs(value) * 10.0**digits
    shifted = places + 0.5 + SLIVER
    margin = RELATIVE_MARGIN * places
    if os.environ.get(STRICT) and abs(shifted - round(shifted)) < margin:
        raise ValueError(
            f"{value!r} is too near a rounding boundary at {digits} decimal places "
            "to print the same everywhere; show one digit more or fewer"
        )
    return math.floor(shifted)


def rounded(value: float, digits: int = 4) -> str:
    """The value to a fixed number of decimal places.

    >>> rounded(0.125, 2), rounded(0.12499999999999999, 2), rounded(-1e-17)
    ('0.13', '0.13', '0.0000')
    """
    value = float(value)
    if math.isnan(value):
        raise ValueError("NaN is not a result")
    sign = "−" if value < 0 else ""
    if math.isinf(value):
        return f"{sign}∞"
    places = _last_places(value, digits)
    return f"{sign if places else ''}{places / 10.0**digits:.{max(digits, 0)}f}"


def percent(share: float, digits: int = 1) -> str:
    """A share as a percentage.

    >>> percent(0.797834)
    '79.8%'
    """
    return rounded(100 * share, digits) + "%"


def decade(value: float) -> int:
    """The power of ten of the leading digit, with 0.99999999 counted as 1."""
    return math.floor(math.log10(abs(value)) + SLIVER)


def scientific(value: float, digits: int = 1) -> str:
    """A very small or very large value. Never use it on rounding error.

    >>> scientific(1.608e-5)
    '1.6×10⁻⁵'
    """
    power = decade(value)
    if _last_places(value / 10.0**power, digits) == 10 ** (digits + 1):
        power += 1
    exponent = str(power).translate(SUPERSCRIPTS)
    return f"{rounded(value / 10.0**power, digits)}×10{exponent}"
