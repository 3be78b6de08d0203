"""Write formulas as a statistician would, and narrow enough for a phone."""

import re
from collections.abc import Iterable
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter

WIDTH = 40  # Characters in a line of SymPy's two-dimensional text form.


class _PositiveFirst(Printer):
    def _as_ordered_terms(self, expr: sp.Add, order: Any = None) -> list[sp.Expr]:
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())


class _Plain(_PositiveFirst, StrPrinter):
    pass


class _Latex(_PositiveFirst, LatexPrinter):
    def _print_Symbol(self, expr: sp.Symbol, style: str = "plain") -> str:
        # A name must not close the mathematics, open a tag or give a macro arguments.
        if re.fullmatch(r"\\?\w+([_^]\{[\w,]+\})?'*", expr.name):
            return super()._print_Symbol(expr, style)
        return r"\text{" + re.sub(r"[\W_]", " ", expr.name) + "}"

    def _print_Mul(self, expr: sp.Mul) -> str:
        factors = list(expr.args)
        for half in sp.S.Half, -sp.S.Half:  # Square roots share one sign.
            rooted = [f for f in factors if f.is_Pow and f.exp == half]
            if len(rooted) > 1:
                shared = sp.Mul(*(f.base for f in rooted))
                factors = [f for f in factors if f not in rooted]
                factors.append(sp.Pow(shared, half, evaluate=False))
        if len(factors) == 1:
            return self._print(factors[0])
        if len(factors) < len(expr.args):
            expr = sp.Mul._from_args(factors)
        return super()._print_Mul(expr)

    def _print_polygamma(self, expr: sp.polygamma, exp: str | None = None) -> str:
        order, argument = expr.args
        primes = "'" * int(order)
        power = f"^{{{exp}}}" if exp else ""
        return rf"\psi{primes}({self._print(argument)}){power}"


def plain(thing: Any) -> str:
    """An expression on one line."""
    return _Plain().doprint(thing)


def latex(thing: Any) -> str:
    """An expression in LaTeX."""
    return _Latex({"inv_trig_style": "full"}).doprint(thing)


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
