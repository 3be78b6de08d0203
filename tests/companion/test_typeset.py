from decimal import Decimal

import numpy as np
import pytest
import sympy as sp

from refprior import Estimate
from refprior.companion import formula, table
from refprior.companion.latex import latex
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


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (x - a, "x - a"),
        (x ** (-a / 2 - 1), r"x^{-\frac{a + 2}{2}}"),
        (x ** (a + 1), "x^{a + 1}"),
        (a / 2 + 1, r"\frac{a}{2} + 1"),
        (sp.exp(-x), "e^{- x}"),
        (sp.exp(x / a) / a, r"\frac{1}{a} \exp\left\{\frac{x}{a}\right\}"),
        ((1 + x) ** a / 3, r"\frac{1}{3} \left(x + 1\right)^{a}"),
        (sp.Integral(x, (x, 0, 1)) / a, r"\frac{1}{a} \int_{0}^{1} x\, dx"),
        (-sp.Integral(x, (x, 0, 1)), r"- \int_{0}^{1} x\, dx"),
        (1 / sp.sqrt(2 * sp.pi), r"\frac{1}{\sqrt{2\pi}}"),
        (5 * sp.sqrt(2) / 8, r"\frac{5}{4 \sqrt{2}}"),
        (sp.sqrt(2) / 3, r"\frac{\sqrt{2}}{3}"),
    ],
)
def test_latex(expression, text):
    assert latex(expression) == text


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
