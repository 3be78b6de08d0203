"""Write SymPy's formulas as a statistician would."""

from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter


def _is_kernel(factor: sp.Expr) -> bool:
    if isinstance(factor, sp.Pow) and factor.base.is_Add:
        return not factor.exp.is_number
    return isinstance(factor, sp.Integral | sp.exp)


def _with_root_two_below(product: sp.Mul) -> sp.Expr:
    """1/√2 and 1/√(2π), which SymPy writes with √2 on top."""
    coefficient, _ = product.as_coeff_Mul()
    if sp.sqrt(2) not in product.args or sp.denom(coefficient) % 2:
        return product
    if 1 / sp.sqrt(sp.pi) in product.args:
        return product * sp.sqrt(2 * sp.pi) / sp.Symbol(r"\sqrt{2\pi}")
    return product * sp.sqrt(2) / sp.Symbol(r"\sqrt{2}")


class _BookPrinter(LatexPrinter):
    def __init__(self, whole: sp.Basic) -> None:
        super().__init__({"inv_trig_style": "full"})
        # Exponents and gamma arguments read best over one denominator: (λ + 1)/2.
        self._orders = {power.exp for power in whole.atoms(sp.Pow)}
        self._orders |= {gamma.args[0] for gamma in whole.atoms(sp.gamma)}

    def _as_ordered_terms(self, expr: sp.Add, order: Any = None) -> list[sp.Expr]:
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())

    def _print_Add(self, expr: sp.Add, order: Any = None) -> str:
        top, bottom = expr.as_numer_denom()
        if expr not in self._orders or not bottom.is_Integer or bottom == 1:
            return super()._print_Add(expr, order)
        if all(term.could_extract_minus_sign() for term in expr.args):
            return rf"-\frac{{{self._print(-top)}}}{{{bottom}}}"
        return rf"\frac{{{self._print(top)}}}{{{bottom}}}"

    def _print_Mul(self, expr: sp.Mul) -> str:
        # A constant goes in front of its kernel, not underneath it.
        kernels, others = sp.sift(expr.args, _is_kernel, binary=True)
        factor = sp.Mul(*others)
        if kernels and sp.denom(factor) != 1:
            kernels.sort(key=lambda kernel: isinstance(kernel, sp.Integral))
            return " ".join(map(self._print, [factor, *kernels]))
        return super()._print_Mul(_with_root_two_below(expr))

    def _print_Integral(self, expr: sp.Integral) -> str:
        return super()._print_Integral(expr).replace(r"\int\limits", r"\int")

    def _print_ExpBase(self, expr: sp.exp, exp: str | None = None) -> str:
        power = self._print(expr.args[0])
        if r"\frac" not in power or exp:
            return super()._print_ExpBase(expr, exp)
        return rf"\exp\left\{{{power}\right\}}"


def latex(expression: Any) -> str:
    r"""LaTeX with no leading minus sign, and no fraction squeezed into a superscript.

    >>> lam, mu = sp.symbols("lambda mu")
    >>> print(latex(sp.gamma(lam / 2 + 1) * (mu - lam)))
    \left(\mu - \lambda\right) \Gamma\left(\frac{\lambda + 2}{2}\right)
    """
    expression = sp.sympify(expression, strict=True)
    return _BookPrinter(expression).doprint(expression)
