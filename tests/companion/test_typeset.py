from decimal import Decimal

import numpy as np
import pytest
import sympy as sp

from refprior import Estimate
from refprior.companion import formula, table
from refprior.companion.typeset import markdown

a, x = sp.symbols("a x")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (True, "yes"),
        (np.False_, "no"),
        (-3, "−3"),
        (Decimal("0.575"), "0.575"),
        (sp.Float(0.5), "0.50"),
        (Estimate(0.5, 0.012), "0.50 ± 0.01"),
        ((0.5, x), "(0.50, $x$)"),
        ("*text*", "*text*"),
    ],
)
def test_markdown(value, text):
    assert markdown(value, 2) == text


def test_an_unknown_value_is_refused():
    with pytest.raises(TypeError, match="cannot typeset a NoneType"):
        markdown(None)


def test_formula():
    shown = formula(x, a, Estimate(-0.5, 0.1), relation=r"\le", digits=1)
    assert repr(shown) == r"$$x \le a \approx -0.5 \pm 0.1$$"
    assert shown._repr_mimebundle_()["text/latex"] == repr(shown)
    stacked = r"$$\begin{aligned} P &= a \\ &= x \end{aligned}$$"
    assert repr(formula("P", a, x, stack=True)) == stacked


def test_a_typed_result_is_refused():
    with pytest.raises(TypeError, match="computed, not typed"):
        formula("P", "1/2")


def test_table_keeps_each_value_in_its_cell():
    shown = table(["a|b", "c"], [["<b>\nx $|x|<1$", 0.25]], digits=[0, 1])
    assert repr(shown).splitlines() == [
        r"| a\|b | c |",
        "| :-- | :-- |",
        r"| &lt;b> x $\vert x\vert <1$ | 0.3 |",
    ]


def test_a_short_row_is_refused():
    with pytest.raises(ValueError, match="longer"):
        table(["a", "b"], [[1]])
