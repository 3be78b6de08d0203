"""Write formulas as a statistician would, and narrow enough for a phone."""

import re
from collections.abc import Iterable
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter

WIDTH = 40  # Characters in a line of SymPy's two-dimensional text form.

_ACCENT = re.compile(r"\\(bar|hat|overline|sqrt|tilde)\{([\w^\\]+)\}")
_NAME = re.compile(r"(\\?\w)+(\^\w|[_^]\{[\w,]+\}|\(\w+\))?'*")


class _PositiveFirst(Printer):
    def _as_ordered_terms(self, expr: sp.Add, order: Any = None) -> list[sp.Expr]:
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())


class _Plain(_PositiveFirst, StrPrinter):
    pass


def _is_kernel(factor: sp.Expr) -> bool:
    if factor.is_Pow and factor.base.is_Add:
        return not factor.exp.is_number
    return isinstance(factor, sp.Integral | sp.exp)


def _with_roots_tidied(product: sp.Mul) -> sp.Expr:
    """1/√(2π), which SymPy writes with √2 on top, and √(ab) for √a √b."""
    coefficient, _ = product.as_coeff_Mul()
    if sp.sqrt(2) in product.args and sp.denom(coefficient) % 2 == 0:
        two = 2 * sp.pi if 1 / sp.sqrt(sp.pi) in product.args else sp.Integer(2)
        name = r"\sqrt{2}" if two == 2 else r"\sqrt{2\pi}"
        product = product * sp.sqrt(two) / sp.Symbol(name)
    for half in sp.S.Half, -sp.S.Half:
        rooted, others = sp.sift(
            sp.Mul.make_args(product),
            lambda f, half=half: f.is_Pow and f.exp == half and not f.is_number,
            binary=True,
        )
        if len(rooted) > 1:
            shared = sp.Pow(sp.Mul(*(f.base for f in rooted)), half, evaluate=False)
            product = sp.Mul._from_args([*others, shared])
    return product


class _Latex(_PositiveFirst, LatexPrinter):
    def __init__(self, whole: sp.Basic) -> None:
        super().__init__({"inv_trig_style": "full"})
        # Exponents and gamma arguments read best over one denominator: (λ + 1)/2.
        self._orders = {power.exp for power in whole.atoms(sp.Pow)}
        self._orders |= {gamma.args[0] for gamma in whole.atoms(sp.gamma)}

    def _print_Symbol(self, expr: sp.Symbol, style: str = "plain") -> str:
        # A name must not close the mathematics, open a tag or give a macro arguments.
        if _NAME.fullmatch(_ACCENT.sub(r"\2", expr.name)):
            return super()._print_Symbol(expr, style)
        return r"\text{" + re.sub(r"[\W_]", " ", expr.name) + "}"

    def _print_Add(self, expr: sp.Add, order: Any = None) -> str:
        if expr in self._orders:
            top, bottom = expr.as_numer_denom()
            if bottom.is_Integer and bottom != 1:
                negative = all(term.could_extract_minus_sign() for term in expr.args)
                sign, top = ("-", -top) if negative else ("", top)
                return rf"{sign}\frac{{{self._print(top)}}}{{{bottom}}}"
        return super()._print_Add(expr, order)

    def _print_Mul(self, expr: sp.Mul) -> str:
        # A constant goes in front of its kernel, not underneath it.
        kernels, others = sp.sift(expr.args, _is_kernel, binary=True)
        if kernels and sp.denom(factor := sp.Mul(*others)) != 1:
            kernels.sort(key=lambda kernel: isinstance(kernel, sp.Integral))
            return " ".join(map(self._print, [factor, *kernels]))
        return super()._print_Mul(_with_roots_tidied(expr))

    def _print_Integral(self, expr: sp.Integral) -> str:
        return super()._print_Integral(expr).replace(r"\int\limits", r"\int")

    def _print_ExpBase(self, expr: sp.exp, exp: str | None = None) -> str:
        power = self._print(expr.args[0])
        if r"\frac" not in power or exp:
            return super()._print_ExpBase(expr, exp)
        return rf"\exp\left\{{{power}\right\}}"

    def _print_polygamma(self, expr: sp.polygamma, exp: str | None = None) -> str:
        order, argument = expr.args
        primes = "'" * int(order)
        power = f"^{{{exp}}}" if exp else ""
        return rf"\psi{primes}({self._print(argument)}){power}"


def plain(thing: Any) -> str:
    """An expression on one line."""
    return _Plain().doprint(thing)


def latex(thing: Any) -> str:
    r"""LaTeX with no leading minus sign, and no fraction squeezed into a superscript.

    >>> lam, mu = sp.symbols("lambda mu")
    >>> print(latex(sp.gamma(lam / 2 + 1) * (mu - lam)))
    \left(\mu - \lambda\right) \Gamma\left(\frac{\lambda + 2}{2}\right)
    """
    expr = sp.sympify(thing, strict=True)
    return _Latex(expr).doprint(expr)


def fits(expr: sp.Basic) -> bool:
    """Whether an expression is narrow enough for one line."""
    lines = sp.pretty(expr, use_unicode=True, wrap_line=False).splitlines()
    return max(map(len, lines)) <= WIDTH


def aligned(rows: Iterable[tuple[str, str, sp.Basic]]) -> str:
    """Rows of left side, relation and right side. A wide product is broken up."""
    lines = []
    for left, relation, right in rows:
        pieces = [right]
        if right.is_Mul and not fits(right):
            pieces = []
            for factor in right.as_ordered_factors():
                joins = pieces and fits(pieces[-1] * factor)
                pieces.append(pieces.pop() * factor if joins else factor)
        broken = r" \\ &\quad \times ".join(
            rf"\left({latex(p)}\right)" if p.is_Add and p != right else latex(p)
            for p in pieces
        )
        lines.append(f"{left} &{relation} {broken}")
    return r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"
