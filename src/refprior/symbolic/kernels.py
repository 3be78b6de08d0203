"""Take densities apart into terms, and put results together in one tidy form."""

from collections.abc import Collection, Iterable
from itertools import combinations

import sympy as sp

from .regions import Region

Terms = dict[sp.Expr, sp.Expr]


@sp.cacheit
def bits(expr: sp.Expr) -> int:
    """The length of the longest whole number in an expression."""
    numbers = expr.atoms(sp.Rational)
    return max((max(abs(r.p), r.q).bit_length() for r in numbers), default=0)


@sp.cacheit
def factored(expr: sp.Expr, symbols: int = 8) -> sp.Expr:
    """Factorise over one denominator, unless many symbols or digits make that slow."""
    if not expr.has(sp.Add):
        return expr
    if len(expr.free_symbols) <= symbols and bits(expr) < 400:
        return sp.factor(expr)
    if expr.is_Mul:  # Many expressions may share a long factor, which is then cached.
        powers = (factor.as_base_exp() for factor in expr.args)
        expr = sp.Mul(*(factored(base) ** power for base, power in powers))
    top, bottom = sp.fraction(sp.together(expr))
    return _opened(top) / _opened(bottom)


def _opened(product: sp.Expr) -> sp.Expr:
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(product))
    return sp.Mul(*(sp.factor_terms(sp.expand(b)) ** power for b, power in powers))


def tidy(expr: sp.Expr, region: Region) -> sp.Expr:
    """Factorise with each factor positive: θ(1 − θ), never −θ(θ − 1)."""
    sign, factors = 1, []
    for factor in sp.Mul.make_args(factored(expr)):
        base, power = factor.as_base_exp()
        if base.is_Add and power.is_Integer and region.sign(base) < 0:
            sign, factor = sign * (-1) ** power, (-base) ** power
        elif power.is_Rational and not power.is_Integer and not base.is_Atom:
            factor = exponential(power * logarithm(base, region), region)
        factors.append(factor)
    return sp.Mul(sign, *factors).replace(
        lambda f: f.is_Mul and f.has(sp.exp) and f.has(sp.log),
        lambda f: _one_exponential(f, region),
    )


@sp.cacheit
def derivative(expr: sp.Expr, z: sp.Symbol) -> sp.Expr:
    """The derivative of a real expression, away from its corners.

    SymPy's ``diff`` puts a delta function at each corner, and spends most of its time
    asking whether parts are zero.
    """
    if not expr.has(z):
        return sp.S.Zero
    if expr.is_Add:
        return sp.Add(*(derivative(term, z) for term in expr.args))
    if expr.is_Mul:
        parts = expr.args
        return sp.Add(
            *(
                sp.Mul(*parts[:i], derivative(part, z), *parts[i + 1 :])
                for i, part in enumerate(parts)
                if part.has(z)
            )
        )
    if expr.is_Pow and not expr.exp.has(z):
        return expr * (derivative(expr.base, z) * expr.exp / expr.base)
    if isinstance(expr, sp.sign):
        return sp.S.Zero
    if isinstance(expr, sp.log | sp.exp | sp.Abs):
        (inner,) = expr.args
        if isinstance(expr, sp.log) and isinstance(inner, sp.Abs):
            return derivative(*inner.args, z) / sp.Mul(*inner.args)
        return expr.fdiff() * derivative(inner, z)
    return expr.diff(z)


def untangled(expr: sp.Expr) -> sp.Expr:
    """Apply identities such as sin² + cos² = 1, which factorising does not know."""
    return sp.trigsimp(expr) if expr.has(sp.sin, sp.sinh) else expr


def _one_exponential(product: sp.Expr, region: Region) -> sp.Expr:
    """Gather a product's exponentials, which factorising has pulled apart."""
    powers, rest = sp.sift(product.args, lambda f: isinstance(f, sp.exp), binary=True)
    return sp.Mul(*rest) * exponential(sp.Add(*(f.exp for f in powers)), region)


def logarithm(expr: sp.Expr, region: Region) -> sp.Expr:
    """log |expr|, as a sum of logarithms of positive factors.

    SymPy's own ``expand_log`` either leaves 1 − θ alone or, when forced, brings in iπ.
    """
    if expr.is_Mul:
        return sp.Add(*(logarithm(factor, region) for factor in expr.args))
    if isinstance(expr, sp.exp):
        return expr.exp
    if expr.is_Pow:
        return expr.exp * logarithm(expr.base, region)
    if isinstance(expr, sp.factorial | sp.binomial | sp.beta | sp.RisingFactorial):
        return logarithm(expr.rewrite(sp.gamma, piecewise=False), region)
    if isinstance(expr, sp.gamma) and region.sign(expr.args[0]) > 0:
        return sp.loggamma(expr.args[0])
    if expr.is_Add:
        rational = not expr.atoms(sp.Function) and expr.is_rational_function()
        product = factored(expr) if rational else sp.factor_terms(expr)
        if not product.as_coeff_Mul()[1].is_Add:
            return logarithm(product, region)
    sign = region.sign(expr)
    return sp.log(sign * expr if sign else abs(expr))


def resolve(expr: sp.Expr, region: Region) -> sp.Expr:
    """Drop each modulus, sign and case that goes the same way throughout a region."""

    def settled(f: sp.Basic) -> sp.Basic:
        if isinstance(f, sp.Rel):
            sign = region.sign(f.lhs - f.rhs)
            return f.func(sign, 0) if sign else f
        sign = region.sign(f.args[0])
        return (
            f.func(sign) * (sign * f.args[0] if isinstance(f, sp.Abs) else 1)
            if sign
            else f
        )

    return expr.replace(lambda f: isinstance(f, sp.Abs | sp.sign | sp.Rel), settled)


def separate(expr: sp.Expr, variables: Collection[sp.Symbol], region: Region) -> Terms:
    """Write an expression as Σ coefficient × term, and map terms to coefficients.

    The coefficients are free of the variables. A term holds other symbols only where
    they cannot be taken out, and the term 1 carries the constant.
    """

    def split(f: sp.Expr) -> Terms:
        if f.free_symbols.isdisjoint(variables):
            return {sp.S.One: f}
        if f.is_Add:
            return _collect(item for term in f.args for item in split(term).items())
        if f.is_Mul or (f.is_Pow and f.base.is_Add and f.exp.is_Integer and f.exp > 1):
            terms = {sp.S.One: sp.S.One}
            for factor in f.args if f.is_Mul else [f.base] * int(f.exp):
                terms = _collect(
                    (t * u, c * d)
                    for u, d in split(factor).items()
                    for t, c in terms.items()
                )
            return terms
        opened = f
        if isinstance(f, sp.log):
            opened = logarithm(f.args[0], region)
        elif isinstance(f, sp.sin | sp.cos | sp.sinh | sp.cosh):
            opened = sp.expand_trig(f)
        elif isinstance(f, sp.Abs):
            opened = abs(sp.factor_terms(f.args[0]))
        elif f.is_Pow and f.exp.is_Integer and isinstance(f.base, sp.log):
            opened = logarithm(f.base.args[0], region) ** f.exp
        elif isinstance(f, sp.exp):
            outer, inner = sp.expand_mul(f.exp).as_independent(*variables, as_Add=True)
            return {sp.exp(inner): sp.exp(outer)}
        elif f.is_Pow and not f.exp.has(*variables):
            outer, inner = sp.factor_terms(f.base).as_independent(
                *variables, as_Add=False
            )
            if outer != 1 and (f.exp.is_Integer or region.sign(outer) > 0):
                return {t: outer**f.exp * c for t, c in split(inner**f.exp).items()}
        return {f: sp.S.One} if opened == f else split(opened)

    return split(expr)


def varying(expr: sp.Expr, variables: Collection[sp.Symbol], region: Region) -> Terms:
    """As `separate`, without the constant."""
    return {t: c for t, c in separate(expr, variables, region).items() if t != 1}


def _collect(pairs: Iterable[tuple[sp.Expr, sp.Expr]]) -> Terms:
    groups: dict[sp.Expr, list[sp.Expr]] = {}
    for term, coefficient in pairs:
        groups.setdefault(term, []).append(coefficient)
    sums = {term: sp.Add(*group) for term, group in groups.items()}
    return {term: total for term, total in sums.items() if total != 0}


def combine(terms: Terms) -> sp.Expr:
    """The sum that `separate` took apart."""
    return sp.Add(*(term * coefficient for term, coefficient in terms.items()))


def exponential(exponent: sp.Expr, region: Region) -> sp.Expr:
    """exp of a sum, with each multiple of a logarithm turned back into a power."""
    powers, rest = [], []
    for term in sp.Add.make_args(sp.expand_mul(exponent, deep=False)):
        logs = [
            f for f in sp.Mul.make_args(term) if isinstance(f, sp.log | sp.loggamma)
        ]
        if len(logs) == 1:
            (log,) = logs
            (inner,) = log.args
            base = inner if isinstance(log, sp.log) else sp.gamma(inner)
            powers.append((base, term / log))
        else:
            rest.append(term)
    bases: dict[sp.Expr, list[sp.Expr]] = {}
    for base, power in _collect(powers).items():
        power = sp.expand(power) if power.is_number else factored(power)
        bases.setdefault(power, []).append(base)
    factors = [base**power for power in bases for base in _shortened(bases[power])]
    return sp.Mul(*factors) * sp.exp(factored(sp.Add(*rest)))


def _shortened(bases: list[sp.Expr]) -> list[sp.Expr]:
    """1 − ρ² for (1 − ρ)(1 + ρ), and each special function named once in a sum."""
    sums = [base for base in sp.ordered(bases) if base.is_Add]
    for pair in combinations(sums, 2):
        if len(sp.Add.make_args(product := sp.expand(pair[0] * pair[1]))) == 2:
            return _shortened([product, *(b for b in bases if b not in pair)])
    return [
        min(
            b,
            sp.collect(b, list(sp.ordered(b.atoms(sp.Function))), factored),
            key=sp.count_ops,
        )
        if b.is_Add and b.atoms(sp.Function)
        else b
        for b in bases
    ]


def kernel(expr: sp.Expr, theta: Collection[sp.Symbol], region: Region) -> sp.Expr:
    """The tidy density, free of constant factors, whose logarithm is the expression."""
    return exponential(combine(varying(expr, theta, region)), region)
