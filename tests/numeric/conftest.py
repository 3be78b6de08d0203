import warnings

import pytest


@pytest.fixture(autouse=True)
def no_warnings():
    """A result comes with no warning from NumPy, whatever overflowed on the way."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield
