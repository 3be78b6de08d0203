"""The model that a caller gives to Bernardo's limit: the law of a statistic t."""

from typing import Any

import numpy as np

from .distributions import is_discrete, require_distribution
from .inputs import Floats


class Statistic:
    """The distribution of t, as one conditional distribution for each component."""

    def __init__(self, parts: Any) -> None:
        self.parts = list(parts) if isinstance(parts, list | tuple) else [parts]
        if len(self.parts) not in (1, 2) or not all(map(callable, self.parts)):
            raise ValueError(
                "statistic must be a function of (theta, k) that returns a SciPy "
                "distribution, or a pair of such functions"
            )

    def law(self, theta: Floats, k: Floats, *before: Floats) -> Any:
        """The distribution of the component that follows these."""
        try:
            law = self.parts[len(before)](theta, k, *before)
        except TypeError as error:
            names = "theta, k and t" if before else "theta and k"
            raise ValueError(f"statistic must take arrays {names}: {error}") from error
        require_distribution(law, "the result of statistic")
        return law

    def log_likelihood(self, theta: Floats, k: Floats, *t: Floats) -> Floats:
        """log p(t | θ), which is −∞ where SciPy finds θ out of range."""
        total = np.zeros(theta.shape)
        for i, x in enumerate(t):
            law = self.law(theta, k, *t[:i])
            total += law.logpmf(x) if is_discrete(law) else law.logpdf(x)
        return np.fmax(total, -np.inf)

    def margins(self, theta: Floats, k: Floats, *t: Floats) -> Floats:
        """How far t lies inside each end of its support: negative if outside."""
        gaps = []
        for i, x in enumerate(t):
            low, high = self.law(theta, k, *t[:i]).support()
            gaps += [x - low, high - x]
        return np.array(gaps)
