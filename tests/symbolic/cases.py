"""Models with known answers. The benchmark times the same ones."""

from typing import Any, NamedTuple

import sympy as sp
from sympy import Rational, exp, factorial, gamma, log, oo, pi, sqrt

from refprior.symbolic import Family, Likelihood, families, likelihoods

theta, a, s, x, y, c, n = sp.symbols("theta a s x y c n")
mu, sigma, alpha, beta, rho, phi = sp.symbols("mu sigma alpha beta rho phi")
LINE, POSITIVE, UNIT, CIRCLE = (-oo, oo), (0, oo), (0, 1), (-pi, pi)
HALF = Rational(1, 2)
PATIENT = {"timeout": 120}  # So that a busy machine changes no verdict.


def proportional(found, expected, domain):
    """Whether two densities have a constant ratio, by SymPy's own arithmetic."""
    ratio = found / sp.sympify(expected)
    ratio = ratio.subs(dict.fromkeys(ratio.free_symbols - set(domain), Rational(7, 5)))
    values = []
    for trial in range(3):
        point = {}
        for index, (z, ends) in enumerate(domain.items()):
            low, high = (sp.sympify(end).subs(point) for end in ends)
            low, high = (
                end.subs(dict.fromkeys(end.free_symbols, Rational(7, 5)))
                for end in (low, high)
            )
            low, high = (low if low.is_finite else -3), (high if high.is_finite else 9)
            point[z] = low + (high - low) * Rational(1 + (3 * trial + index) % 7, 9)
        values.append(ratio.evalf(20, subs=point))
    return all(v > 0 and abs(v / values[0] - 1) < 1e-8 for v in values)


def family(density, on, centre=None, support=None, **scale):
    ((role, s_range),) = scale.items()
    return Family(
        density,
        theta={theta: on},
        centre={a: centre or on},
        support=support,
        **{role: {s: s_range}},
    )


def sampling(density, on, data):
    theta_ = on if isinstance(on, dict) else {theta: on}
    return Likelihood(
        density, theta=theta_, data=data if isinstance(data, dict) else {x: data}
    )


def normal(z, mean, sd):
    return exp(-((z - mean) ** 2) / (2 * sd**2)) / (sqrt(2 * pi) * sd)


def beta_family(p, q, centre=UNIT, **scale):
    return family(theta ** (p - 1) * (1 - theta) ** (q - 1), UNIT, centre, **scale)


def gamma_family(shape, rate, **scale):
    return family(theta ** (shape - 1) * exp(-rate * theta), POSITIVE, **scale)


def inverse_gamma(shape, size, **scale):
    return family(theta ** (-shape - 1) * exp(-size / theta), POSITIVE, **scale)


def pareto(low):
    return family(theta ** (-s - 1), POSITIVE, support=(low, oo), precision=POSITIVE)


def log_normal(log_mean, variance=s):
    density = exp(-((log(theta) - log_mean) ** 2) / (2 * variance)) / theta
    return family(density, POSITIVE, dispersion=POSITIVE)


def weibull(size):
    density = theta ** (s - 1) * exp(-((theta / size) ** s))
    return family(density, POSITIVE, precision=POSITIVE)


def located(shape):
    return family(shape((theta - a) / s), LINE, dispersion=POSITIVE)


def geometric():
    return sampling(theta * (1 - theta) ** x, UNIT, sp.Naturals0)


def exponential():
    return sampling(theta * exp(-theta * x), POSITIVE, POSITIVE)


def normal_variance():
    return sampling(normal(x, 0, sqrt(theta)), POSITIVE, LINE)


def uniform():
    return sampling(1 / theta, POSITIVE, (0, theta))


def normal_in_log():
    return sampling(normal(x, log(theta), sigma), POSITIVE, LINE)


def independent_normal_and_inverse_gamma():
    m, v = sp.symbols("m v")
    return Family(
        exp(-s * (mu - m) ** 2 / 2) * sigma ** (-s - 1) * exp(-s * v / (2 * sigma**2)),
        theta={mu: LINE, sigma: POSITIVE},
        centre={m: LINE, v: POSITIVE},
        precision={s: POSITIVE},
    )


class Methods(NamedTuple):
    """For each of Methods 1, 2, 3 and 3 with weights: True if it gives the density, or
    words from the reason why it fails. A list that stops short says nothing more."""

    family: Any
    likelihood: Any
    density: Any
    verdicts: tuple = (True, True, True, True)
    s_hat: Any = None


HALDANE = 1 / (theta * (1 - theta))
bernoulli, poisson = likelihoods.bernoulli, likelihoods.poisson
t1, t2, t3 = sp.symbols("theta_1:4")
ON_A, ON_DATA, LACKS = "depends on a", "depend on the data", "not conjugate"
NONLINEAR = "not linear"

METHODS = {
    "normal, sd": Methods(
        families.normal, likelihoods.normal_mean, 1, s_hat=sigma / sqrt(n)
    ),
    "normal, variance": Methods(
        lambda: family(normal(theta, a, sqrt(s)), LINE, dispersion=POSITIVE),
        likelihoods.normal_mean,
        1,
        s_hat=sigma**2 / n,
    ),
    "normal, precision": Methods(
        lambda: family(normal(theta, a, 1 / sqrt(s)), LINE, precision=POSITIVE),
        likelihoods.normal_mean,
        1,
        s_hat=n / sigma**2,
    ),
    "beta, variance": Methods(
        families.beta_by_variance,
        bernoulli,
        HALDANE,
        (True, "the edge a*(1 - a) is not one value of s", NONLINEAR, True),
        a * (1 - a) / (n + 1),
    ),
    "beta, p + q": Methods(families.beta_by_precision, bernoulli, HALDANE, s_hat=n),
    "beta, 1/(p + q)": Methods(
        families.beta_by_dispersion, bernoulli, HALDANE, s_hat=1 / n
    ),
    "beta, mode": Methods(
        lambda: beta_family(1 + a * (s - 2), 1 + (1 - a) * (s - 2), precision=(2, oo)),
        bernoulli,
        1,
        s_hat=n + 2,
    ),
    "beta, c": Methods(
        lambda: beta_family(
            c + a * (s - 2 * c), c + (1 - a) * (s - 2 * c), precision=(2 * c, oo)
        ),
        bernoulli,
        (theta * (1 - theta)) ** (c - 1),
        s_hat=n + 2 * c,
    ),
    "beta, mode or antimode": Methods(
        lambda: beta_family(1 + a * (s - 2), 1 + (1 - a) * (s - 2), precision=(1, oo)),
        bernoulli,
        1,
        (ON_A, True, True, True),
        n + 2,
    ),
    "beta, geometric": Methods(
        families.beta_by_precision, geometric, HALDANE, (True, True, ON_DATA, ON_DATA)
    ),
    "gamma, variance": Methods(
        families.gamma_by_variance,
        poisson,
        1 / theta,
        (True, True, NONLINEAR, True),
        a / n,
    ),
    "gamma, rate": Methods(families.gamma_by_rate, poisson, 1 / theta, s_hat=n),
    "gamma, mode": Methods(
        lambda: gamma_family(1 + a * s, s, precision=POSITIVE), poisson, 1, s_hat=n
    ),
    "gamma, shape": Methods(
        lambda: gamma_family(s, s / a, precision=POSITIVE),
        exponential,
        1 / theta,
        (True, True, NONLINEAR, ON_DATA),
    ),
    "Dirichlet, 2": Methods(
        lambda: families.dirichlet(2),
        lambda: likelihoods.multinomial(2),
        1 / (t1 * t2 * (1 - t1 - t2)),
        s_hat=n,
    ),
    "Dirichlet, 3": Methods(
        lambda: families.dirichlet(3),
        lambda: likelihoods.multinomial(3),
        1 / (t1 * t2 * t3 * (1 - t1 - t2 - t3)),
        s_hat=n,
    ),
    "inverse gamma, mean": Methods(
        lambda: inverse_gamma(s, a * (s - 1), precision=(1, oo)),
        normal_variance,
        theta**-2,
        s_hat=n / 2 + 1,
    ),
    "inverse gamma, harmonic mean": Methods(
        lambda: inverse_gamma(s, a * s, precision=POSITIVE),
        normal_variance,
        1 / theta,
        s_hat=n / 2,
    ),
    "inverse gamma, variance": Methods(
        lambda: inverse_gamma(a**2 / s + 2, a * (a**2 / s + 1), dispersion=POSITIVE),
        normal_variance,
        None,
        (
            "the limit exp(-a/theta)/theta**3 depends on a",
            "at no value of s",
            NONLINEAR,
            "from no value of s",
        ),
    ),
    "beta prime": Methods(
        lambda: family(
            theta ** (a * (s - 1) - 1) * (1 + theta) ** (-a * (s - 1) - s),
            POSITIVE,
            precision=(1, oo),
        ),
        lambda: sampling(
            (theta / (1 + theta)) ** x / (1 + theta), POSITIVE, sp.Naturals0
        ),
        1 / (theta * (1 + theta)),
        s_hat=n + 1,
    ),
    "Pareto, median": Methods(
        lambda: pareto(a * 2 ** (-1 / s)),
        uniform,
        1 / theta,
        (True, True, NONLINEAR, ON_DATA),
    ),
    "Pareto, scale": Methods(
        lambda: pareto(a),
        uniform,
        None,
        (
            "the limit's support, from a to oo, depends on a",
            "at no value of s",
            NONLINEAR,
        ),
    ),
    "log-normal, median": Methods(
        lambda: log_normal(log(a)),
        normal_in_log,
        1 / theta,
        (True, True, NONLINEAR, ON_DATA),
    ),
    "log-normal, mean": Methods(
        lambda: log_normal(log(a) - s / 2),
        normal_in_log,
        theta ** (-3 * HALF),
        (True, True, NONLINEAR, ON_DATA),
    ),
    "log-normal, mode": Methods(
        lambda: log_normal(log(a) + s),
        normal_in_log,
        1,
        (True, True, NONLINEAR, ON_DATA),
    ),
    "log-normal, mean and variance": Methods(
        lambda: log_normal(log(a) - log(1 + s / a**2) / 2, log(1 + s / a**2)),
        None,
        theta ** (-3 * HALF),
        (True,),
    ),
    "inverse Gaussian": Methods(
        lambda: family(
            theta ** (-3 * HALF) * exp(-s * (theta - a) ** 2 / (2 * a**2 * theta)),
            POSITIVE,
            precision=POSITIVE,
        ),
        poisson,
        theta ** (-3 * HALF),
        (True, LACKS, LACKS, LACKS),
    ),
    "Weibull, median": Methods(
        lambda: weibull(a / log(2) ** (1 / s)), None, 1 / theta, (True,)
    ),
    "Weibull, mean": Methods(
        lambda: weibull(a / gamma(1 + 1 / s)), None, theta ** (-1 - 1 / sp.E), (True,)
    ),
    "Cauchy": Methods(lambda: located(lambda z: 1 / (1 + z**2)), None, 1, (True,)),
    "Student t": Methods(
        lambda: located(lambda z: (1 + z**2 / c) ** (-(c + 1) / 2)), None, 1, (True,)
    ),
    "Laplace": Methods(lambda: located(lambda z: exp(-abs(z))), None, 1, (True,)),
    "uniform": Methods(
        lambda: family(1 / (2 * s), LINE, support=(a - s, a + s), dispersion=POSITIVE),
        None,
        1,
        (True,),
    ),
    "von Mises": Methods(
        lambda: family(exp(s * sp.cos(theta - a)), CIRCLE, precision=POSITIVE),
        lambda: sampling(
            exp(c * sp.cos(x - theta)) / (2 * pi * sp.besseli(0, c)), CIRCLE, CIRCLE
        ),
        1,
        (True, True, NONLINEAR, ON_DATA),
    ),
    "normal-inverse-gamma, moments": Methods(
        lambda: families.normal_inverse_gamma(c),
        likelihoods.normal,
        sigma ** (-2 - c),
        s_hat=n,
    ),
    "normal-inverse-gamma, variance": Methods(
        lambda: families.normal_inverse_gamma(centre="variance"),
        likelihoods.normal,
        sigma**-2,
        (True, True, "not a weighted average", ON_DATA),
    ),
    "independent normal and inverse gamma": Methods(
        independent_normal_and_inverse_gamma,
        likelihoods.normal,
        1 / sigma,
        (True, LACKS, LACKS),
    ),
    "mixture": Methods(
        lambda: family(
            normal(theta, a, 1) / 2 + normal(theta, a, s) / 2, LINE, dispersion=POSITIVE
        ),
        None,
        None,
        (ON_A,),
    ),
    "normal, sd as precision": Methods(
        lambda: family(normal(theta, a, s), LINE, precision=POSITIVE),
        None,
        None,
        ("ρ tends to 0 as s tends to 0",),
    ),
}

MORE_METHODS = {
    "logistic": Methods(
        lambda: located(lambda z: exp(-z) / (1 + exp(-z)) ** 2), None, 1, (True,)
    ),
    "Gumbel": Methods(lambda: located(lambda z: exp(-z - exp(-z))), None, 1, (True,)),
    "hyperbolic secant": Methods(
        lambda: located(lambda z: 1 / sp.cosh(z)), None, 1, (True,)
    ),
    "triangular": Methods(
        lambda: family(
            1 - abs(theta - a) / s, LINE, support=(a - s, a + s), dispersion=POSITIVE
        ),
        None,
        1,
        (True,),
    ),
    "two-piece normal": Methods(
        lambda: located(
            lambda z: sp.Piecewise((exp(-(z**2)), z < 0), (exp(-4 * z**2), True))
        ),
        None,
        1,
        (True,),
    ),
    "log-logistic": Methods(
        lambda: family(
            theta ** (s - 1) / (1 + (theta / a) ** s) ** 2, POSITIVE, precision=POSITIVE
        ),
        None,
        1 / theta,
        (True,),
    ),
    "Fréchet, median": Methods(
        lambda: family(
            theta ** (-s - 1) * exp(-log(2) * (a / theta) ** s),
            POSITIVE,
            precision=POSITIVE,
        ),
        None,
        1 / theta,
        (True,),
    ),
    "Lomax, median": Methods(
        lambda: family(
            (1 + theta * (2 ** (1 / s) - 1) / a) ** (-s - 1),
            POSITIVE,
            precision=POSITIVE,
        ),
        None,
        1 / theta,
        (True,),
    ),
    "Lomax, mean": Methods(
        lambda: family(
            (1 + theta / (a * (s - 1))) ** (-s - 1), POSITIVE, precision=(1, oo)
        ),
        None,
        theta**-2,
        (True,),
    ),
    "Birnbaum-Saunders": Methods(
        lambda: family(
            (theta + a)
            * theta ** (-3 * HALF)
            * exp(-(theta / a + a / theta) / (2 * s**2)),
            POSITIVE,
            dispersion=POSITIVE,
        ),
        None,
        None,
        (ON_A,),
    ),
    "Kumaraswamy, median": Methods(
        lambda: family(
            theta ** (s - 1) * (1 - theta**s) ** (-log(2) / log(1 - a**s) - 1),
            UNIT,
            precision=POSITIVE,
        ),
        None,
        -1 / (theta * log(theta)),
        (True,),
    ),
    "wrapped Cauchy": Methods(
        lambda: family(
            1 / (1 + s**2 - 2 * s * sp.cos(theta - a)), CIRCLE, precision=UNIT
        ),
        None,
        1,
        (True,),
    ),
    "logit-normal": Methods(
        lambda: family(
            normal(log(theta / (1 - theta)), log(a / (1 - a)), s) * HALDANE,
            UNIT,
            dispersion=POSITIVE,
        ),
        lambda: sampling(normal(x, log(theta / (1 - theta)), 1), UNIT, LINE),
        HALDANE,
        (True, True, NONLINEAR),
    ),
    "log-normal, log-mean": Methods(
        lambda: family(
            normal(log(theta), a, s) / theta, POSITIVE, LINE, dispersion=POSITIVE
        ),
        normal_in_log,
        1 / theta,
    ),
    "Nakagami": Methods(
        lambda: family(
            theta ** (2 * s - 1) * exp(-s * theta**2 / a**2),
            POSITIVE,
            precision=POSITIVE,
        ),
        lambda: sampling(normal(x, 0, 1 / theta), POSITIVE, LINE),
        1 / theta,
        (True, True, NONLINEAR),
    ),
    "scaled inverse chi-squared": Methods(
        lambda: inverse_gamma(s / 2, a * s / 2, precision=POSITIVE),
        normal_variance,
        1 / theta,
        s_hat=n,
    ),
    "inverse gamma, mode": Methods(
        lambda: inverse_gamma(s, a * (s + 1), precision=POSITIVE),
        normal_variance,
        None,
        (ON_A, "at no value of s", "from no value of s"),
    ),
    "inverse gamma, Rayleigh": Methods(
        lambda: inverse_gamma(s + 1, a * s, precision=POSITIVE),
        lambda: sampling(2 * x / theta * exp(-(x**2) / theta), POSITIVE, POSITIVE),
        theta**-2,
        s_hat=n,
    ),
    "beta, binomial": Methods(
        families.beta_by_precision,
        lambda: sampling(
            sp.binomial(c, x) * theta**x * (1 - theta) ** (c - x), UNIT, sp.Range(c + 1)
        ),
        HALDANE,
        s_hat=c * n,
    ),
    "gamma, exposure": Methods(
        families.gamma_by_rate,
        lambda: sampling(
            (c * theta) ** x * exp(-c * theta) / factorial(x), POSITIVE, sp.Naturals0
        ),
        1 / theta,
        s_hat=c * n,
    ),
    "gamma, coefficient of variation": Methods(
        lambda: gamma_family(s**-2, 1 / (a * s**2), dispersion=POSITIVE),
        poisson,
        1 / theta,
        (True, True, NONLINEAR, True),
        1 / sqrt(a * n),
    ),
    "gamma, Pareto data": Methods(
        families.gamma_by_rate,
        lambda: sampling(theta * x ** (-theta - 1), POSITIVE, (1, oo)),
        1 / theta,
        (True, True, ON_DATA),
    ),
    "log-odds": Methods(
        lambda: family(
            exp(a * s * theta) / (1 + exp(theta)) ** s, LINE, UNIT, precision=POSITIVE
        ),
        lambda: sampling(exp((x - 1) * theta) / (1 + exp(-theta)), LINE, {0, 1}),
        1,
        s_hat=n,
    ),
    "log-gamma": Methods(
        lambda: family(
            exp(s * (a * theta - exp(theta))), LINE, POSITIVE, precision=POSITIVE
        ),
        lambda: sampling(
            exp(x * theta - exp(theta)) / factorial(x), LINE, sp.Naturals0
        ),
        1,
        s_hat=n,
    ),
    "power, shifted exponential": Methods(
        lambda: family(
            exp(s * theta), LINE, support=(-oo, a + 1 / s), precision=POSITIVE
        ),
        lambda: sampling(exp(theta - x), LINE, (theta, oo)),
        1,
        (True, True, NONLINEAR),
    ),
    "normal, Cauchy data": Methods(
        families.normal,
        lambda: sampling(1 / (pi * (1 + (x - theta) ** 2)), LINE, LINE),
        1,
        (True, LACKS, LACKS),
    ),
    "uniform, width as precision": Methods(
        lambda: family(1, LINE, support=(a - s, a + s), precision=POSITIVE),
        None,
        None,
        ("shrinks to the point a",),
    ),
    "Cauchy, scale as precision": Methods(
        lambda: family(1 / (s**2 + (theta - a) ** 2), LINE, precision=POSITIVE),
        None,
        None,
        ("ρ tends to 0",),
    ),
}


class Rules(NamedTuple):
    """Jeffreys's prior, and the reference prior for some orders of the parameters."""

    likelihood: Any
    jeffreys: Any
    reference: tuple = ()


def location_scale(shape):
    return sampling(shape((x - mu) / sigma) / sigma, {mu: LINE, sigma: POSITIVE}, LINE)


def two(density, data=POSITIVE):
    return sampling(density, {alpha: POSITIVE, beta: POSITIVE}, data)


def means(k):
    mus, xs = sp.symbols(f"mu_1:{k + 1}"), sp.symbols(f"x_1:{k + 1}")
    density = sp.Mul(*(normal(z, m, sigma) for z, m in zip(xs, mus, strict=True)))
    return sampling(
        density, dict.fromkeys(mus, LINE) | {sigma: POSITIVE}, dict.fromkeys(xs, LINE)
    )


m1, m2, m3 = sp.symbols("mu_1:4")
s1, s2 = sp.symbols("sigma_1:3")


def correlated(u, v):
    return exp(-(u**2 - 2 * rho * u * v + v**2) / (2 * (1 - rho**2))) / (
        2 * pi * sqrt(1 - rho**2)
    )


def bivariate_normal():
    return sampling(
        correlated((x - m1) / s1, (y - m2) / s2) / (s1 * s2),
        {m1: LINE, m2: LINE, s1: POSITIVE, s2: POSITIVE, rho: (-1, 1)},
        {x: LINE, y: LINE},
    )


def trigamma(z):
    return sp.polygamma(1, z)


EITHER = (((mu, sigma), 1 / sigma), ((sigma, mu), 1 / sigma))
PRODUCT = (((alpha, beta), 1 / (alpha * beta)), ((beta, alpha), 1 / (alpha * beta)))
ARCSINE = 1 / sqrt(theta * (1 - theta))

RULES = {
    "Bernoulli": Rules(bernoulli, ARCSINE),
    "binomial": Rules(
        lambda: sampling(
            sp.binomial(n, x) * theta**x * (1 - theta) ** (n - x), UNIT, sp.Range(n + 1)
        ),
        ARCSINE,
    ),
    "Poisson": Rules(poisson, 1 / sqrt(theta)),
    "geometric": Rules(geometric, 1 / (theta * sqrt(1 - theta))),
    "negative binomial": Rules(
        lambda: sampling(
            sp.binomial(x + c - 1, x) * theta**c * (1 - theta) ** x, UNIT, sp.Naturals0
        ),
        1 / (theta * sqrt(1 - theta)),
    ),
    "exponential": Rules(exponential, 1 / theta),
    "normal": Rules(likelihoods.normal, sigma**-2, EITHER),
    "log-normal": Rules(
        lambda: sampling(
            normal(log(x), mu, sigma) / x, {mu: LINE, sigma: POSITIVE}, POSITIVE
        ),
        sigma**-2,
        EITHER,
    ),
    "Cauchy": Rules(
        lambda: location_scale(lambda z: 1 / (pi * (1 + z**2))), sigma**-2, EITHER
    ),
    "logistic": Rules(
        lambda: location_scale(lambda z: exp(-z) / (1 + exp(-z)) ** 2),
        sigma**-2,
        EITHER,
    ),
    "Laplace": Rules(
        lambda: location_scale(lambda z: exp(-abs(z)) / 2), sigma**-2, EITHER
    ),
    "three normal means": Rules(
        lambda: means(3), sigma**-4, (((m1, m2, m3, sigma), 1 / sigma),)
    ),
    "standardised mean": Rules(
        lambda: sampling(
            normal(x, phi * sigma, sigma), {phi: LINE, sigma: POSITIVE}, LINE
        ),
        1 / sigma,
        (((phi, sigma), 1 / (sqrt(2 + phi**2) * sigma)),),
    ),
    "gamma": Rules(
        lambda: two(beta**alpha * x ** (alpha - 1) * exp(-beta * x) / gamma(alpha)),
        sqrt(alpha * trigamma(alpha) - 1) / beta,
        (
            ((alpha, beta), sqrt(trigamma(alpha) - 1 / alpha) / beta),
            ((beta, alpha), sqrt(trigamma(alpha)) / beta),
        ),
    ),
    "Weibull": Rules(
        lambda: two(
            alpha / beta * (x / beta) ** (alpha - 1) * exp(-((x / beta) ** alpha))
        ),
        1 / beta,
        PRODUCT,
    ),
    "inverse Gaussian": Rules(
        lambda: two(
            sqrt(beta / (2 * pi * x**3))
            * exp(-beta * (x - alpha) ** 2 / (2 * alpha**2 * x))
        ),
        alpha ** (-3 * HALF) / sqrt(beta),
        (
            ((alpha, beta), alpha ** (-3 * HALF) / beta),
            ((beta, alpha), alpha ** (-3 * HALF) / beta),
        ),
    ),
    "beta": Rules(
        lambda: two(
            x ** (alpha - 1) * (1 - x) ** (beta - 1) / sp.beta(alpha, beta), UNIT
        ),
        sqrt(
            trigamma(alpha) * trigamma(beta)
            - trigamma(alpha + beta) * (trigamma(alpha) + trigamma(beta))
        ),
        (((alpha, beta), "does not factorise"),),
    ),
    "multinomial": Rules(
        lambda: likelihoods.multinomial(3),
        1 / sqrt(t1 * t2 * t3 * (1 - t1 - t2 - t3)),
        (((t1, t2, t3), "depends on another"),),
    ),
    "bivariate normal": Rules(
        bivariate_normal,
        (s1 * s2 * (1 - rho**2)) ** -2,
        (((rho, s1, s2, m1, m2), 1 / (s1 * s2 * (1 - rho**2))),),
    ),
    "N(θ, θ⁴)": Rules(
        lambda: sampling(normal(x, theta, theta**2), POSITIVE, LINE),
        sqrt(1 + 8 * theta**2) / theta**2,
    ),
}

MORE_RULES = {
    "Gumbel": Rules(
        lambda: location_scale(lambda z: exp(-z - exp(-z))), sigma**-2, EITHER
    ),
    "Student t, known ν": Rules(
        lambda: location_scale(lambda z: (1 + z**2 / c) ** (-(c + 1) / 2)),
        sigma**-2,
        EITHER,
    ),
    "hyperbolic secant": Rules(
        lambda: location_scale(lambda z: 1 / (2 * sp.cosh(pi * z / 2))),
        sigma**-2,
        EITHER,
    ),
    "skew-normal, known skew": Rules(
        lambda: location_scale(lambda z: exp(-(z**2) / 2) * (1 + sp.erf(z))),
        sigma**-2,
        EITHER,
    ),
    "asymmetric Laplace": Rules(
        lambda: location_scale(
            lambda z: sp.Piecewise((exp(3 * z), z < 0), (exp(-z), True))
        ),
        sigma**-2,
        EITHER,
    ),
    "quartic errors": Rules(lambda: location_scale(lambda z: exp(-(z**4))), sigma**-2),
    "Student t, ν alone": Rules(
        lambda: sampling(
            gamma((theta + 1) / 2)
            / (sqrt(theta * pi) * gamma(theta / 2))
            * (1 + x**2 / theta) ** (-(theta + 1) / 2),
            POSITIVE,
            LINE,
        ),
        sqrt(
            trigamma(theta / 2)
            - trigamma((theta + 1) / 2)
            - 2 * (theta + 5) / (theta * (theta + 1) * (theta + 3))
        ),
    ),
    "Fréchet": Rules(
        lambda: two(
            alpha / beta * (x / beta) ** (-alpha - 1) * exp(-((x / beta) ** -alpha))
        ),
        1 / beta,
        PRODUCT,
    ),
    "log-logistic": Rules(
        lambda: two(
            alpha * x ** (alpha - 1) * beta**alpha / (beta**alpha + x**alpha) ** 2
        ),
        1 / beta,
        PRODUCT,
    ),
    "Weibull by rate": Rules(
        lambda: two(alpha * beta * x ** (alpha - 1) * exp(-beta * x**alpha)),
        1 / (alpha * beta),
    ),
    "Lomax": Rules(
        lambda: two(alpha / beta * (1 + x / beta) ** (-alpha - 1)),
        1 / (beta * (alpha + 1) * sqrt(alpha * (alpha + 2))),
    ),
    "generalised Pareto": Rules(
        lambda: two((1 + alpha * x / beta) ** (-1 / alpha - 1) / beta),
        1 / (beta * (1 + alpha) * sqrt(1 + 2 * alpha)),
    ),
    "inverse gamma": Rules(
        lambda: two(beta**alpha * x ** (-alpha - 1) * exp(-beta / x) / gamma(alpha)),
        sqrt(alpha * trigamma(alpha) - 1) / beta,
    ),
    "Nakagami": Rules(
        lambda: two(
            (alpha / beta) ** alpha
            * x ** (2 * alpha - 1)
            * exp(-alpha * x**2 / beta)
            / gamma(alpha)
        ),
        sqrt(alpha * trigamma(alpha) - 1) / beta,
    ),
    "half-Cauchy": Rules(
        lambda: sampling(2 * theta / (pi * (theta**2 + x**2)), POSITIVE, POSITIVE),
        1 / theta,
    ),
    "Lindley": Rules(
        lambda: sampling(
            theta**2 / (1 + theta) * (1 + x) * exp(-theta * x), POSITIVE, POSITIVE
        ),
        sqrt(2 / theta**2 - 1 / (1 + theta) ** 2),
    ),
    "truncated exponential": Rules(
        lambda: sampling(theta * exp(-theta * x) / (1 - exp(-theta)), POSITIVE, UNIT),
        sqrt(1 / theta**2 - exp(theta) / (exp(theta) - 1) ** 2),
    ),
    "linear": Rules(
        lambda: sampling((1 + theta * x) / 2, UNIT, (-1, 1)),
        sqrt((log((1 + theta) / (1 - theta)) - 2 * theta) / theta**3),
    ),
    "von Mises": Rules(
        lambda: sampling(
            exp(theta * sp.cos(x - mu)) / (2 * pi * sp.besseli(0, theta)),
            {mu: CIRCLE, theta: POSITIVE},
            CIRCLE,
        ),
        sqrt(
            theta
            * (A := sp.besseli(1, theta) / sp.besseli(0, theta))
            * (1 - A / theta - A**2)
        ),
    ),
    "zero-truncated Poisson": Rules(
        lambda: sampling(
            theta**x / (factorial(x) * (exp(theta) - 1)), POSITIVE, sp.Naturals
        ),
        sqrt(exp(theta) * (exp(theta) - 1 - theta) / theta) / (exp(theta) - 1),
    ),
    "zero-inflated Poisson": Rules(
        lambda: sampling(
            sp.Piecewise(
                (1 - phi + phi * exp(-theta), sp.Eq(x, 0)),
                (phi * theta**x * exp(-theta) / factorial(x), True),
            ),
            {phi: UNIT, theta: POSITIVE},
            sp.Naturals0,
        ),
        sqrt(
            (1 - exp(-theta) - theta * exp(-theta))
            / (theta * (1 - phi + phi * exp(-theta)))
        ),
    ),
    "logarithmic series": Rules(
        lambda: sampling(-(theta**x) / (x * log(1 - theta)), UNIT, sp.Naturals),
        sqrt((-log(1 - theta) - theta) / theta) / ((theta - 1) * log(1 - theta)),
    ),
    "genetic linkage": Rules(
        lambda: sampling(
            sp.Piecewise(
                ((2 + theta) / 4, sp.Eq(x, 0)),
                (theta / 4, sp.Eq(x, 3)),
                ((1 - theta) / 4, True),
            ),
            UNIT,
            range(4),
        ),
        sqrt(1 / (2 + theta) + 2 / (1 - theta) + 1 / theta),
    ),
    "probit": Rules(
        lambda: sampling(
            ((P := (1 + sp.erf(theta / sqrt(2))) / 2) ** x) * (1 - P) ** (1 - x),
            LINE,
            {0, 1},
        ),
        exp(-(theta**2) / 2) / sqrt(1 - sp.erf(theta / sqrt(2)) ** 2),
    ),
    "ratio of Poisson means": Rules(
        lambda: two(
            (alpha * beta) ** x
            * beta**y
            * exp(-beta * (1 + alpha))
            / (factorial(x) * factorial(y)),
            {x: sp.Naturals0, y: sp.Naturals0},
        ),
        1 / sqrt(alpha),
        (((alpha, beta), 1 / (sqrt(alpha * (1 + alpha) * beta))),),
    ),
    "Poisson θ and θ²": Rules(
        lambda: sampling(
            theta ** (x + 2 * y)
            * exp(-theta - theta**2)
            / (factorial(x) * factorial(y)),
            POSITIVE,
            {x: sp.Naturals0, y: sp.Naturals0},
        ),
        sqrt(4 + 1 / theta),
    ),
    "correlation alone": Rules(
        lambda: sampling(correlated(x, y), {rho: (-1, 1)}, {x: LINE, y: LINE}),
        sqrt(1 + rho**2) / (1 - rho**2),
    ),
    "ratio of normal means": Rules(
        lambda: sampling(
            normal(x, phi * mu, 1) * normal(y, mu, 1),
            {phi: LINE, mu: LINE},
            {x: LINE, y: LINE},
        ),
        abs(mu),
        (((phi, mu), 1 / sqrt(1 + phi**2)),),
    ),
    "N(θ, θ)": Rules(
        lambda: sampling(normal(x, theta, sqrt(theta)), POSITIVE, LINE),
        sqrt(1 + 2 * theta) / theta,
    ),
    "Pareto shape": Rules(
        lambda: sampling(theta * c**theta / x ** (theta + 1), POSITIVE, (c, oo)),
        1 / theta,
    ),
}


class Group(NamedTuple):
    law: Any
    parameters: dict
    left: Any
    right: Any


GROUPS = {
    "affine": Group(
        lambda g, h: (g[0] + g[1] * h[0], g[1] * h[1]),
        {mu: LINE, sigma: POSITIVE},
        sigma**-2,
        1 / sigma,
    ),
    "affine, variance": Group(
        lambda g, h: (g[0] + sqrt(g[1]) * h[0], g[1] * h[1]),
        {mu: LINE, s: POSITIVE},
        s ** (-3 * HALF),
        1 / s,
    ),
    "two means": Group(
        lambda g, h: (g[0] + g[2] * h[0], g[1] + g[2] * h[1], g[2] * h[2]),
        {m1: LINE, m2: LINE, sigma: POSITIVE},
        sigma**-3,
        1 / sigma,
    ),
    "Heisenberg": Group(
        lambda g, h: (g[0] + h[0], g[1] + h[1], g[2] + h[2] + g[0] * h[1]),
        {x: LINE, y: LINE, a: LINE},
        1,
        1,
    ),
}

MORE_GROUPS = {
    "scale": Group(lambda g, h: g * h, {s: POSITIVE}, 1 / s, 1 / s),
    "velocities": Group(
        lambda g, h: ((g[0] + h[0]) / (1 + g[0] * h[0] / c**2),),
        {x: (-c, c)},
        1 / (c**2 - x**2),
        1 / (c**2 - x**2),
    ),
    "odds": Group(
        lambda g, h: g * h / (g * h + (1 - g) * (1 - h)),
        {theta: UNIT},
        HALDANE,
        HALDANE,
    ),
    "affine, log-scale": Group(
        lambda g, h: (g[0] + exp(g[1]) * h[0], g[1] + h[1]),
        {mu: LINE, s: LINE},
        exp(-s),
        1,
    ),
    "power maps": Group(
        lambda g, h: (g[0] * h[0] ** g[1], g[1] * h[1]),
        {a: POSITIVE, s: POSITIVE},
        1 / (a * s**2),
        1 / (a * s),
    ),
    "triangular matrices": Group(
        lambda g, h: (g[0] * h[0], g[1] * h[0] + g[2] * h[1], g[2] * h[2]),
        {a: POSITIVE, x: LINE, s: POSITIVE},
        1 / (a * s**2),
        1 / (a**2 * s),
    ),
    "similarities": Group(
        lambda g, h: (
            g[0] + g[2] * (sp.cos(g[3]) * h[0] - sp.sin(g[3]) * h[1]),
            g[1] + g[2] * (sp.sin(g[3]) * h[0] + sp.cos(g[3]) * h[1]),
            g[2] * h[2],
            (g[3] + h[3]) % (2 * pi),
        ),
        {x: LINE, y: LINE, s: POSITIVE, phi: (0, 2 * pi)},
        s**-3,
        1 / s,
    ),
    "complex numbers": Group(
        lambda g, h: (g[0] * h[0] - g[1] * h[1], g[0] * h[1] + g[1] * h[0]),
        {x: LINE, y: LINE},
        1 / (x**2 + y**2),
        1 / (x**2 + y**2),
    ),
    "affine with reflections": Group(
        lambda g, h: (g[0] + g[1] * h[0], g[1] * h[1]),
        {mu: LINE, s: LINE},
        s**-2,
        1 / abs(s),
    ),
}
