"""How a result looks, and its NumPy function."""

import dataclasses
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp

from refprior.symbolic import (
    conjugate_update,
    families,
    haar,
    jeffreys,
    likelihoods,
    method1,
    method2,
    method3,
)
from refprior.symbolic.printing import aligned, fits, latex, plain

from .cases import (
    GROUPS,
    METHODS,
    POSITIVE,
    RULES,
    a,
    alpha,
    c,
    sampling,
    theta,
    trigamma,
    uniform,
    x,
)


def rows(result):
    verdict, body = result._repr_markdown_().split("\n\n")
    assert verdict == f"{result.title} holds."
    body = body.removeprefix("$$\n\\begin{aligned}").removesuffix("\\end{aligned}\n$$")
    return body.split(r" \\ ")


def test_a_terminal_shows_one_line():
    assert (
        repr(method1(families.beta_by_precision()))
        == "Method 1 holds: density 1/(theta*(1 - theta))"
    )
    assert repr(jeffreys(uniform())).startswith(
        "Jeffreys's rule fails: the support moves"
    )
    undecided = method2(METHODS["Cauchy"].family(), likelihoods.normal_mean())
    assert repr(undecided).startswith("Method 2 is undecided: no conjugate update")


def test_a_notebook_shows_the_steps():
    assert rows(method3(families.gamma_by_rate(), likelihoods.poisson())) == [
        r"a &\mapsto \frac{a s + n \bar{x}}{n + s}",
        r"s &\mapsto n + s",
        r"w &= \frac{s}{n + s}",
        r"\hat{s} &= n",
        r"\rho &= \left(\frac{\theta}{a}\right)^{a s "
        r"- 1} e^{s \left(a - \theta\right)}",
        r"s &\to 0",
        r"\rho^* &= \frac{a}{\theta}",
        r"\pi(\theta) &\propto \frac{1}{\theta}",
    ]
    assert rows(jeffreys(likelihoods.poisson()))[0].startswith(r"I &= \left[")
    jacobian, density = rows(haar(*GROUPS["affine"][:2], side="right"))
    assert (jacobian[:5], density) == (
        "J &= ",
        r"\pi(\mu, \sigma) &\propto \frac{1}{\sigma}",
    )


def test_a_notebook_leaves_out_wide_steps():
    assert not any(
        r"\rho &=" in row for row in rows(method1(families.beta_by_variance()))
    )
    three, four = (
        rows(method2(families.dirichlet(k), likelihoods.multinomial(k))) for k in (3, 4)
    )
    assert [sum("mapsto" in row for row in shown) for shown in (three, four)] == [4, 0]
    assert three[-1].startswith(r"\pi(\theta_{1}, \theta_{2}, \theta_{3}) ")
    assert four[-1].startswith(r"\pi(\cdot) ")


def test_a_wide_product_is_broken_between_factors():
    first, second = sp.symbols(["u" * 20, "v" * 19])
    assert fits(first * second)
    assert not fits(2 * first * second)
    assert aligned([("p", "=", a * first * (1 + second))]) == (
        rf"\begin{{aligned}}p &= a {first} \\ &\quad "
        rf"\times \left({second} + 1\right)\end{{aligned}}"
    )
    assert aligned([("p", "=", a + x)]) == r"\begin{aligned}p &= a + x\end{aligned}"


def test_a_reason_is_typeset():
    result = method2(families.beta_by_variance(), likelihoods.bernoulli())
    assert result._repr_markdown_() == (
        r"Method 2 fails: the edge $a \left(1 - a\right)$ "
        r"is not one value of $s$: it depends on $a$."
    )
    witness = method3(families.gamma_by_variance(), likelihoods.poisson())
    assert witness._repr_markdown_().endswith(
        r"for $a = 2$, when $n = 4$, $s = 1$, $\bar{x} = 4$."
    )


def test_models_and_updates_are_typeset():
    assert families.gamma_by_rate()._repr_latex_() == (
        r"$\displaystyle \pi_{a,s}(\theta) \propto \theta^{a s - 1} e^{- s \theta}$"
    )
    assert (
        uniform()._repr_latex_()
        == r"$\displaystyle f(x \mid \theta) \propto \frac{1}{\theta}$"
    )
    update = conjugate_update(families.gamma_by_rate(), likelihoods.poisson())
    assert update._repr_latex_().endswith(r" \\ s &\mapsto n + s\end{aligned}$")


@pytest.mark.parametrize(
    ("expr", "expected"),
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
        (sp.exp(x / a) ** 2, r"\exp\left\{\frac{2 x}{a}\right\}"),
        (x ** (a / 2 - 1), r"x^{\frac{a - 2}{2}}"),
        (x ** (1 / a + 1), r"x^{1 + \frac{1}{a}}"),
        (sp.gamma(a / 2 + 1), r"\Gamma\left(\frac{a + 2}{2}\right)"),
        ((1 + x) ** 2 / 3, r"\frac{\left(x + 1\right)^{2}}{3}"),
        (x**a / 3, r"\frac{x^{a}}{3}"),
        (a * sp.exp(x), "a e^{x}"),
        (
            sp.exp(a) * sp.Integral(x, (x, 0, 1)) / c,
            r"\frac{1}{c} e^{a} \int_{0}^{1} x\, dx",
        ),
        (sp.sqrt(3) * sp.sqrt(x), r"\sqrt{3} \sqrt{x}"),
        (sp.sqrt(a) * sp.sqrt(x), r"\sqrt{a x}"),
        (sp.Symbol(r"\overline{x^2}"), r"\overline{x^2}"),
        (sp.Symbol("F(0)"), "F(0)"),
        (1 / (sp.sqrt(a) * sp.sqrt(x)), r"\frac{1}{\sqrt{a x}}"),
        (c * sp.sqrt(a) * sp.sqrt(x), r"c \sqrt{a x}"),
        (sp.sqrt(a) / sp.sqrt(x), r"\frac{\sqrt{a}}{\sqrt{x}}"),
        (trigamma(alpha) ** 2, r"\psi'(\alpha)^{2}"),
        (sp.polygamma(0, alpha), r"\psi(\alpha)"),
        (sp.atan(x), r"\arctan{\left(x \right)}"),
        (sp.Symbol(r"\lambda_{1,2}"), r"\lambda_{1,2}"),
        (sp.Symbol("$<b>x"), r"\text{  b x}"),
        (sp.Symbol(r"\href{a}{b}"), r"\text{ href a  b }"),
    ],
)
def test_formulas_are_written_as_a_statistician_would(expr, expected):
    assert latex(expr) == expected
    assert plain(1 - x - a) == "1 - a - x"


def test_a_result_is_frozen_and_comparable():
    result = method1(families.normal())
    assert result == method1(families.normal()) != method1(families.gamma_by_rate())
    assert len({result, method1(families.normal())}) == 1
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.density = 2
    with pytest.raises(TypeError):
        result.steps["rho"] = 2
    with pytest.raises(
        AttributeError, match=r"no step 's_hat'; the steps are \['rho', "
    ):
        _ = result.s_hat


SCRIPT = """
import sys
from refprior.symbolic import *
f, l = families, likelihoods
for result in (
    method3(f.beta_by_variance(), l.bernoulli()),
    method3(f.normal_inverse_gamma(), l.normal()),
    method2(f.dirichlet(2), l.multinomial(2)),
    jeffreys(l.multinomial(2)),
):
    print(ascii([result._repr_markdown_(), dict(result.steps)]))
print([name for name in ("scipy", "matplotlib", "IPython") if name in sys.modules])
"""


def test_results_do_not_vary_with_the_hash_seed_and_need_no_scipy():
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", SCRIPT],
            env=os.environ | {"PYTHONHASHSEED": seed},
            text=True,
        )
        for seed in "12"
    )
    assert first == second
    assert first.endswith("[]\n")


def test_the_numpy_function_is_zero_outside_the_domain():
    haldane = method1(families.beta_by_precision()).to_numpy()
    assert haldane([-1, 0, 0.5, 1, np.inf]).tolist() == [0, 0, 4, 0, 0]
    assert method1(families.normal()).to_numpy()(range(2)).tolist() == [1, 1]
    dirichlet = method1(families.dirichlet(2)).to_numpy()
    assert dirichlet([[0.2], [0.6]], [0.3, 0.6]) == pytest.approx(
        np.array([[100 / 3, 125 / 3], [500 / 9, 0]])
    )


def test_the_numpy_function_takes_constants_and_special_functions():
    assert method1(METHODS["beta, c"].family()).to_numpy({c: 0.5})(
        0.1
    ) == pytest.approx(10 / 3)
    assert jeffreys(RULES["gamma"].likelihood()).to_numpy()(
        [1], 1
    ) ** 2 == pytest.approx(np.pi**2 / 6 - 1)
    above_c = jeffreys(sampling(theta * sp.exp(-theta * x), (c, sp.oo), POSITIVE))
    assert above_c.to_numpy({"c": 2})([1, 4]).tolist() == [0, 0.25]
    with pytest.raises(ValueError, match="constants= must give a value for c"):
        above_c.to_numpy()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((1,), r"give one array for each of \[mu, sigma\]"), ((1, np.nan), "is NaN")],
)
def test_the_numpy_function_refuses_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        jeffreys(likelihoods.normal()).to_numpy()(*arguments)


def test_a_line_holds_forty_characters_however_narrow_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    assert [fits(sp.Symbol("u" * size) + 1) for size in (36, 37)] == [True, False]


def test_a_wide_product_fills_each_line_in_turn():
    first, second, third = sp.symbols(["u" * 39, "v" * 19, "w" * 19])
    broken = aligned([("p", "=", first * second * third)])
    assert broken.split(r"\times")[1:] == [rf" {second} {third}\end{{aligned}}"]


def test_a_product_that_fits_is_printed_as_it_stands():
    assert latex(a / x) in aligned([("p", "=", a / x)])
    product = sp.Mul(2, a + x, evaluate=False)
    assert latex(product) in aligned([("p", "=", product)])


def test_roots_share_one_sign_even_if_they_are_positive():
    p, q = sp.symbols("p q", positive=True)
    assert latex(sp.sqrt(p * q)) == r"\sqrt{p q}"


def test_text_is_never_evaluated_as_a_formula():
    with pytest.raises(sp.SympifyError):
        latex("a + x")
