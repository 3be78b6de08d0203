"""Turn expressions into numbers: precisely with mpmath, or in bulk with NumPy."""

import functools
import math
import threading
from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.printing.numpy import NumPyPrinter
from sympy.printing.printer import Printer
from sympy.printing.pycode import MpmathPrinter
from sympy.utilities.lambdify import MPMATH_TRANSLATIONS

Point = dict[sp.Symbol, Any]

DIGITS = 40
_SETTINGS = {
    "fully_qualified_modules": False,
    "allow_unknown_functions": True,
    "order": "none",
}


class _Arithmetic(threading.local):
    """An mpmath context for each thread, so that the global precision is left alone."""

    def __init__(self) -> None:
        self.mp = mp = mpmath.MPContext()
        self.names = {name: getattr(mp, name) for name in dir(mp) if name[0] != "_"}
        self.names |= {
            theirs: self.names[ours]
            for theirs, ours in MPMATH_TRANSLATIONS.items()
            if ours in self.names
        }
        self.names |= {
            "exp": lambda x: mp.exp(self.bounded(x)),
            "power": lambda x, y: mp.power(x, self.bounded(y)),
        }
        self.compiled: dict[sp.Basic, Callable[[Point], Any]] = {}
        # The same coordinates recur, and a float converts exactly at any precision.
        self.from_float = functools.lru_cache(maxsize=4096)(mp.convert)

    def convert(self, number: Any) -> Any:
        return (self.from_float if type(number) is float else self.mp.convert)(number)

    def bounded(self, exponent: Any) -> Any:
        # A tower of exponentials would stall in C, out of the time limit's reach.
        if self.mp.mag(exponent) > 5000:
            raise OverflowError
        return exponent


_arithmetic = _Arithmetic()


class _Numbered(Printer):
    """Prints symbols by number, since one may be called ``gamma`` or ``lambda``."""

    names: dict[sp.Symbol, str]

    def _print_Symbol(self, expr: sp.Symbol) -> str:
        return self.names[expr]

    _print_Dummy = _print_Symbol


class _PrecisePrinter(_Numbered, MpmathPrinter):
    def _print_Pow(self, expr: sp.Pow, rational: bool = False) -> str:
        if expr.exp.is_Rational:
            return super()._print_Pow(expr, rational)
        return f"power({self._print(expr.base)}, {self._print(expr.exp)})"


@sp.cacheit
def _code(expr: sp.Basic, printer: type) -> tuple[list[sp.Symbol], CodeType]:
    """An expression's symbols, and the code of a function that takes them in order."""
    writer = printer(_SETTINGS)
    writer.names = names = {z: f"_{i}" for i, z in enumerate(expr.free_symbols)}
    source = f"lambda {', '.join(names.values())}: {writer.doprint(expr)}"
    return list(names), compile(source, "<formula>", "eval")


def _compile(
    expr: sp.Basic, printer: type, functions: dict, convert: Callable
) -> Callable[[Mapping], Any]:
    """As ``lambdify``, whose set-up costs more than all our calls of the result."""
    symbols, code = _code(expr, printer)
    function = eval(code, functions)
    return lambda point: function(*[convert(point[z]) for z in symbols])


def value(expr: sp.Basic, point: Point, digits: int = DIGITS) -> Any:
    """The value at a point as an mpmath number, or NaN where it has no real value."""
    mp, compiled = _arithmetic.mp, _arithmetic.compiled
    if mp.dps != digits:
        mp.dps = digits
    if expr.is_Symbol:
        return mp.convert(point[expr])
    if expr.is_Rational:
        return mp.mpf(expr.p) / expr.q
    if expr not in compiled:
        if expr.has(sp.zoo, sp.nan):
            return mp.nan
        names, convert = _arithmetic.names, _arithmetic.convert
        compiled[expr] = _compile(expr, _PrecisePrinter, names, convert)
    try:
        result = mp.convert(compiled[expr](point))
    except (ArithmeticError, ValueError, TypeError):  # A pole, or a complex comparison.
        return mp.nan
    return mp.nan if abs(result.imag) > abs(result.real) * 1e-25 else result.real


def finite(number: Any) -> bool:
    """Whether a number is neither NaN nor infinite, however large its exponent."""
    return abs(number) < math.inf


def agree(left: Any, right: Any) -> bool:
    """Whether two results of `value` are the same number."""
    return finite(left - right) and abs(left - right) <= 1e-20 * (1 + abs(left))


def _elementwise(name: str) -> Callable[..., Any]:
    quick = {"loggamma": math.lgamma, "erf": math.erf, "erfc": math.erfc}.get(name)

    def scalar(*args: float) -> float:
        try:
            _arithmetic.mp.dps = 17
            return float((quick or _arithmetic.names[name])(*args))
        except (ArithmeticError, ValueError, TypeError):
            return math.nan

    return np.vectorize(scalar, otypes=[float])


def _is_special(f: Any) -> bool:
    name = type(f).__name__
    return name in _arithmetic.names and not hasattr(np, name.lower())


class _BulkPrinter(_Numbered, NumPyPrinter):
    def _print(self, expr: Any, **settings: Any) -> str:
        if isinstance(expr, sp.Function) and _is_special(expr):
            return f"{type(expr).__name__}({', '.join(map(self._print, expr.args))})"
        return super()._print(expr, **settings)


def vectorised(expr: sp.Expr) -> Callable[[Point], np.ndarray]:
    """A function of a point whose coordinates are arrays.

    NumPy lacks the special functions and SciPy is slow to import, so mpmath has those.
    """
    # NumPy cannot take the logarithm of a very long integer.
    expr = expr.xreplace({f: f.evalf(17) for f in expr.atoms(sp.log) if f.is_number})
    if expr.is_Number:
        return lambda _: np.array(float(expr))
    names = {type(f).__name__ for f in expr.atoms(sp.Function) if _is_special(f)}
    special = {name: _elementwise(name) for name in names}
    functions = vars(np) | special | {"reduce": functools.reduce}
    function = _compile(expr, _BulkPrinter, functions, lambda x: np.asarray(x, float))
    return np.errstate(all="ignore")(function)
