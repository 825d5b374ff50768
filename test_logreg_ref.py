"""Tests of logreg_ref.py, against an oracle in `decimal` that shares no code with it."""

import array
import ast
import contextlib
import copy
import csv
import decimal
import doctest
import functools
import importlib.util
import inspect
import itertools
import json
import math
import os
import random
import statistics
import types
from decimal import Decimal as D
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import logreg_ref as ref

FIXTURES = Path(__file__).parent / "fixtures"
INF, NAN = math.inf, math.nan
U, UNDERFLOW = D(2.0**-53), D("1e-300")
IN_CI = bool(os.environ.get("CI"))  # Elsewhere the long sweeps are sampled.
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150 if IN_CI else 25)


def golden_cases(name):
    """All of a function's cases in CI. Elsewhere, those with at most 200 numbers in them."""
    cases = json.loads((FIXTURES / "golden" / f"{name}.json").read_text(encoding="utf-8"))["cases"]
    return [case for case in cases if IN_CI or len(flat(list(case["args"].values()))) <= 200]


@pytest.fixture(autouse=True, scope="module")
def eighty_digits():
    with decimal.localcontext(decimal.Context(prec=80, Emax=10**9, Emin=-(10**9))):
        yield


@functools.cache
def bare_module():
    """A second copy of the module, loaded while `math` lacks what MicroPython's lacks."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("fsum", "log1p", "sumprod", "dist", "hypot"):
            patch.delattr(math, name, raising=False)
        spec = importlib.util.spec_from_file_location("bare", ref.__file__)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return module


both_builds = pytest.mark.parametrize("lr", [ref, bare_module()], ids=["math", "stand-ins"])


# === The oracle: the textbook formulas, in 80 digits ===


def dot(a, b):
    return sum((D(p) * D(q) for p, q in zip(a, b)), D(0))


def magnitude(theta, row):
    return dot(map(abs, theta), [1, *map(abs, row)])


def exp(z):
    return max(min(D(z), D(10**6)), D(-(10**6))).exp()  # Doubles cannot tell e^±1e6 from beyond.


class Exact:
    @staticmethod
    def sigmoid(z):
        return 1 / (1 + exp(-D(z)))

    @staticmethod
    def log_loss(z, y):
        t = -D(z) if y else D(z)
        return t if t > 200 else exp(t) if t < -80 else (1 + exp(t)).ln()

    @staticmethod
    def error(z, y):
        return -Exact.sigmoid(-z) if y else Exact.sigmoid(z)

    @staticmethod
    def logits(theta, X):
        return [dot(theta, [1, *row]) for row in X]

    @staticmethod
    def hypothesis(theta, X):
        return [Exact.sigmoid(z) for z in Exact.logits(theta, X)]

    @staticmethod
    def predict(theta, X):
        return [int(z >= 0) for z in Exact.logits(theta, X)]

    @staticmethod
    def cost(theta, X, y, lam, loss=None):
        losses = map(loss or Exact.log_loss, Exact.logits(theta, X), y)
        return (sum(losses) + D(lam) * dot(theta[1:], theta[1:]) / 2) / len(X)

    @staticmethod
    def gradient(theta, X, y, lam, error=None):
        errors = list(map(error or Exact.error, Exact.logits(theta, X), y))
        columns = zip(*[[1, *row] for row in X])
        return [(dot(errors, x) + D(lam) * D(t)) / len(X) for x, t in zip(columns, [0, *theta[1:]])]

    @staticmethod
    def update(theta, X, y, alpha, lam):
        shrink = [1] + [1 - D(alpha) * D(lam) / len(X)] * len(X[0])
        slopes = Exact.gradient(theta, X, y, 0)
        return [D(t) * s - D(alpha) * g for t, s, g in zip(theta, shrink, slopes)]

    @staticmethod
    def gradient_descent(theta, X, y, alpha, steps, lam):
        for _ in range(steps):
            theta = Exact.update(theta, X, y, alpha, lam)
        return theta

    @staticmethod
    def backprop(w, b, x, y):
        z = dot(w, x) + D(b)
        a, dz = Exact.sigmoid(z), Exact.error(z, y)
        da = -y / a + (1 - y) / Exact.sigmoid(-z)
        return [z, a, Exact.log_loss(z, y), da, dz, *[D(v) * dz for v in x], dz]

    @staticmethod
    def fit(X, y, lam):
        """Newton's method. The cost is convex, so where it starts cannot change where it ends."""
        theta = [D(t) for t in ref.fit(X, y, lam)]
        columns = [[D(v) for v in x] for x in zip(*[[1, *row] for row in X])]
        for _ in range(12):
            w = [Exact.sigmoid(z) * Exact.sigmoid(-z) for z in Exact.logits(theta, X)]
            system = []
            for j, g in enumerate(Exact.gradient(theta, X, y, lam)):
                weighted = [a * b for a, b in zip(w, columns[j])]
                system.append([dot(weighted, x) for x in columns] + [g * len(X)])
                system[j][j] += D(lam) if j else 0
            for j in range(len(theta)):  # Gauss-Jordan elimination.
                pivot = [v / system[j][j] for v in system[j]]
                system = [[v - row[j] * p for v, p in zip(row, pivot)] for row in system]
                system[j] = pivot
            step = [row[-1] for row in system]
            theta = [t - s for t, s in zip(theta, step)]
            if max(magnitude(step, row) for row in X) < D("1e-12"):  # Now right to its square.
                return theta
        raise AssertionError("fit returned a point that is not near an optimum")

    @staticmethod
    def one_vs_all(X, y, lam):
        classes = sorted(set(y))
        return [classes, [Exact.fit(X, [int(v == c) for v in y], lam) for c in classes]]

    @staticmethod
    def predict_one_vs_all(classes, thetas, X):
        scores = zip(*[Exact.logits(theta, X) for theta in thetas])
        return [max(zip(classes, z), key=lambda pair: pair[1])[0] for z in scores]

    @staticmethod
    def squared_error_cost(theta, X, y, lam):
        return Exact.cost(theta, X, y, lam, lambda z, target: (z - D(target)) ** 2 / 2)

    @staticmethod
    def squared_error_gradient(theta, X, y, lam):
        return Exact.gradient(theta, X, y, lam, lambda z, target: z - D(target))


def is_collinear(X):
    """Whether the columns of [1 X] are linearly dependent, by elimination in fractions."""
    rows = [[Fraction(v) for v in (1, *row)] for row in X]
    for j in range(len(rows[0])):
        pivot = next((row for row in rows if row[j]), None)
        if pivot is None:
            return True
        rows = [eliminated(row, pivot, j) for row in rows]
    return False


def is_separable(X, y):
    """Whether some θ helps a row and harms none, by the simplex method in fractions.

    By Stiemke's lemma there is none exactly when the rows, negated where the label is 0, sum to
    zero under weights that are all 1 or more.
    """
    signed = [[Fraction(v) * (2 * label - 1) for v in (1, *row)] for row, label in zip(X, y)]
    table = [[*column, -sum(column)] for column in zip(*signed)]
    table = [[-v for v in row] if row[-1] < 0 else row for row in table]
    shortfall = [sum(column) for column in zip(*table)]
    basis = [len(X) + i for i in range(len(table))]
    while entering := [j for j in range(len(X)) if shortfall[j] > 0]:
        j = entering[0]  # Bland's rule, which cannot cycle.
        *_, i = min((row[-1] / row[j], basis[i], i) for i, row in enumerate(table) if row[j] > 0)
        pivot = table[i]
        table = [eliminated(row, pivot, j) for row in table]
        table[i], basis[i] = pivot, j
        shortfall = eliminated(shortfall, pivot, j)
    return shortfall[-1] != 0


def eliminated(row, pivot, j):
    share = row[j] / pivot[j]
    return [v - share * p for v, p in zip(row, pivot)]


def flat(value):
    if isinstance(value, dict):
        value = [value[key] for key in ("z", "a", "loss", "da", "dz", "dw", "db")]
    return [v for part in value for v in flat(part)] if type(value) in (list, tuple) else [value]


def ulps(actual, exact):
    if math.isinf(float(exact)):
        return 0 if actual == float(exact) else INF
    return float(abs(D(actual) - exact) / D(math.ulp(float(exact))))


def digits(actual, exact):
    errors = [D(a) - e for a, e in zip(actual, exact)]
    return -math.log10(max(1e-17, (dot(errors, errors) / dot(exact, exact)).sqrt()))


def test_the_measures_of_error():
    assert ulps(1 + 2**-51, D(1)) == 2
    assert ulps(0.0, D("1e-323")) == pytest.approx(2, abs=0.1)
    assert (ulps(INF, D("1e400")), ulps(1e308, D("1e400"))) == (0, INF)
    assert digits([3.0, 4.005], [D(3), D(4)]) == pytest.approx(3)


def test_the_proofs_that_there_is_no_optimum():
    assert is_collinear([[1, 3], [2, 5], [4, 9]])
    assert not is_collinear([[1, 3], [2, 5], [4, 9 + 1e-14]])
    assert is_separable([[0], [1], [1], [2]], [0, 0, 1, 1])
    assert not is_separable([[0], [1 + 1e-15], [1], [2]], [0, 0, 1, 1])


# === Accuracy, over the whole range of doubles ===

doubles = st.floats(allow_nan=False, allow_infinity=False)
any_logit = doubles | st.floats(-760, 760) | st.floats(-40, 40)
labels = st.integers(0, 1)
modest = st.floats(-4, 4)


@st.composite
def problems(draw, wild=True):
    """θ, X, y and λ. If wild, each column has any scale, and its weight the opposite one."""
    n, m = draw(st.integers(1, 4)), draw(st.integers(1, 6))
    scales = [10.0 ** draw(st.integers(-300, 300) | st.just(0)) if wild else 1 for _ in range(n)]
    size = draw(st.sampled_from([1, 1, 10, 100, 1e5])) if wild else 1
    theta = [draw(modest) * size / scale for scale in [1, *scales]]
    X = [[draw(modest) * scale for scale in scales] for _ in range(m)]
    lam = draw(st.just(0.0) | st.floats(0, 10) | (st.floats(0, 1e308) if wild else st.nothing()))
    return theta, X, [draw(labels) for _ in X], lam


@both_builds
@seeded
@given(any_logit, labels)
@example(709.782712893384, 0)
@example(math.nextafter(709.782712893384, INF), 0)
@example(-745.0, 0)
def test_one_logit_is_within_3_ulp(lr, z, y):
    assert ulps(lr.sigmoid(z), Exact.sigmoid(z)) <= 3
    assert ulps(lr.log_loss(z, y), Exact.log_loss(z, y)) <= 3
    actual, exact = flat(lr.backprop([1], 0, [z], y)), Exact.backprop([1], 0, [z], y)
    assert max(map(ulps, actual[:5], exact)) <= 3  # z, a, loss, da and dz.


def assert_within_bounds(lr, theta, X, y, lam):
    m, z, S = len(X), Exact.logits(theta, X), [magnitude(theta, row) for row in X]
    for actual, exact, size in zip(lr.logits(theta, X), z, S):
        assert abs(D(actual) - exact) <= 3 * U * size + UNDERFLOW
    r, J = [abs(Exact.error(*pair)) for pair in zip(z, y)], Exact.cost(theta, X, y, lam)
    assert abs(D(lr.cost(theta, X, y, lam)) - J) <= 6 * U * (J + dot(r, S) / m) + UNDERFLOW
    spread = [e + Exact.sigmoid(v) * Exact.sigmoid(-v) * s for e, v, s in zip(r, z, S)]
    pairs = zip(lr.gradient(theta, X, y, lam), Exact.gradient(theta, X, y, lam))
    for j, (actual, exact) in enumerate(pairs):
        x = [abs(row[j - 1]) if j else 1 for row in X]
        bound = 6 * U * (dot(x, spread) + D(lam) * abs(D(theta[j])) * bool(j)) / m
        assert abs(D(actual) - exact) <= bound + UNDERFLOW + D(max(x)) * D("5e-324")


@both_builds
@seeded
@given(problems())
@example(([800.0, 1e-170], [[1.0]], [1], 1e300))  # θ² underflows, but λθ² does not.
def test_logits_cost_and_gradient_meet_their_bounds(lr, problem):
    theta, X, y, lam = problem
    assume(D(lam) * dot(theta[1:], theta[1:]) < 1e307)
    assume(lam * max(map(abs, theta[1:])) < 1e307)
    assert_within_bounds(lr, *problem)


@both_builds
@pytest.mark.parametrize("m, n", [(3000 if IN_CI else 500, 1), (2, 3000 if IN_CI else 500)])
def test_long_sums_keep_their_accuracy(lr, m, n):
    assert_within_bounds(lr, [0.1 / n] * (n + 1), [[0.7] * n] * m, [0] * m, 0.3)


@both_builds
def test_a_small_term_survives_cancellation(lr):
    assert lr.logits([0, 1, 1, 1], [[1, 1e100, -1e100], [1e100, 1, -1e100]]) == [1.0, 1.0]


@both_builds
@seeded
@given(st.lists(doubles, min_size=8, max_size=8), labels)
def test_any_doubles_give_a_finite_result_or_a_value_error(lr, v, y):
    theta, X, lam, alpha = v[:3], [v[3:5], v[5:7]], abs(v[7]), abs(v[0]) or 1
    for function, *args in [
        (lr.hypothesis, theta, X),
        (lr.cost, theta, X, [y, 1], lam),
        (lr.gradient, theta, X, [y, 1], lam),
        (lr.gradient_descent, theta, X, [y, 1], alpha, 3, lam),
        (lr.squared_error_cost, theta, X, v[:2], lam),
        (lr.squared_error_gradient, theta, X, v[:2], lam),
        (lr.fit, [[x] for x in v[:4]], [y, 1, 0, 1], lam),
    ]:
        try:
            result = function(*args)
        except ValueError as error:
            assert any(word in str(error) for word in ("rescale", "lam=1.0"))
        else:
            assert all(map(math.isfinite, flat(result)))


# === Facts about the maths ===


@seeded
@given(any_logit, any_logit)
def test_sigmoid_rises_and_is_symmetric(a, b):
    assert 0 <= ref.sigmoid(min(a, b)) <= ref.sigmoid(max(a, b)) * (1 + 1e-15)
    assert ref.sigmoid(-a) == pytest.approx(1 - ref.sigmoid(a), abs=3e-16)
    assert ref.log_loss(a, 1) == ref.log_loss(-a, 0) >= 0


@pytest.mark.parametrize("prefix", ["", "squared_error_"])
@seeded
@given(problems(wild=False))
def test_the_gradient_is_the_derivative_of_the_cost(prefix, problem):
    theta, *rest = problem
    cost, slopes = getattr(ref, prefix + "cost"), getattr(ref, prefix + "gradient")(*problem)
    for j, slope in enumerate(slopes):
        up, down = ([t + d * (k == j) for k, t in enumerate(theta)] for d in (1e-5, -1e-5))
        assert (cost(up, *rest) - cost(down, *rest)) / 2e-5 == pytest.approx(slope, abs=1e-6)


@seeded
@given(problems(wild=False))
def test_row_order_changes_nothing(problem):
    theta, X, y, lam = problem
    for function in (ref.cost, ref.gradient):
        assert function(theta, X[::-1], y[::-1], lam) == pytest.approx(function(*problem), 1e-15)


@seeded
@given(problems(wild=False), st.integers(0, 4))
def test_descent_is_repeated_updates_and_small_steps_go_downhill(problem, steps):
    start, X, y, lam = problem
    theta = start
    for _ in range(steps):
        old, theta = theta, ref.update(theta, X, y, 0.01, lam)
        assert theta == pytest.approx(list(map(float, Exact.update(old, X, y, 0.01, lam))), 1e-14)
        assert ref.cost(theta, X, y, lam) <= ref.cost(old, X, y, lam) * (1 + 1e-14)
    assert ref.gradient_descent(start, X, y, 0.01, steps, lam) == theta


@seeded
@given(problems())
def test_the_boundary_depends_on_theta_alone(problem):
    theta, X, _, _ = problem
    assert ref.predict(theta, X) == [ref.predict(theta, [row])[0] for row in X]
    for label, z, row in zip(ref.predict(theta, X), Exact.logits(theta, X), X):
        assert label == (z >= 0) or abs(z) <= 3 * U * magnitude(theta, row) + UNDERFLOW


@seeded
@given(problems(wild=False), st.floats(0.01, 10))
def test_flipping_labels_negates_the_optimum_and_more_lam_shrinks_it(problem, lam):
    X, y = [[round(v, 3) for v in row] for row in problem[1]], problem[2]
    assume(len(set(y)) == 2)
    theta = ref.fit(X, y, lam)
    assert ref.gradient(theta, X, y, lam) == pytest.approx([0] * len(theta), abs=1e-14)
    assert ref.fit(X, [1 - v for v in y], lam) == pytest.approx([-t for t in theta], abs=1e-13)
    assert math.hypot(*ref.fit(X, y, 2 * lam)[1:]) <= math.hypot(*theta[1:]) + 1e-14


# === Small inputs that break real implementations ===

THETA, DX, DY = [0.5, -1.5, 2], [[1, 2], [2, -1], [-1, 0.5], [3, 1]], [1, 0, 1, 1]
E, EY = [0, 0, 0, 1, 1, 1, 1], [0, 0, 1, 0, 1, 1, 1]
EX, E_FIT = [[x] for x in E], [-math.log(2), math.log(6)]
ROUNDED = [
    ("log_loss", (40, 1), 4.248354e-18),
    ("log_loss", (40, 0), 40),
    ("backprop", ([1], 0, [40], 1), [40, 1, 4.248354e-18, -1, -4.248354e-18, -1.699342e-16]),
    ("sigmoid", (710,), 1),
    ("sigmoid", (-710,), 4.476286e-309),
    ("cost", (THETA, DX, DY, 3), 2.902538),
    ("gradient", (THETA, DX, DY, 3), [-0.241165, -1.780104, 1.247413]),
    ("update", (THETA, DX, DY, 0.5, 3), [0.620583, -0.609948, 1.376294]),
    ("fit", (EX, EY, 1), [0.004246, 0.503184]),
    ("fit", ([[x + 10000] for x in E], EY), [-17918.288, 1.791759]),
    ("fit", ([[x, 5] for x in E], EY, 1), [0.004246, 0.503184, 0]),
    ("fit", ([[x, x] for x in E], EY, 1), [-0.147843, 0.389320, 0.389320]),
    ("fit", ([[-1], [1]], [0, 1], 1), [0, 0.674832]),
]
WIDE = [0, 4.795575330898419e-8, -2.3977876654492096e-8, -1.198893832724605e-7]
NEAR = [-29.017226580424776, 29.017226580410266]
EXACT = [
    ("fit", (EX, EY), E_FIT),
    ("fit", (EX + [[1e9]], EY + [1]), E_FIT),
    ("fit", ([[0]] * 4, [1, 1, 1, 0], 1), [math.log(3), 0]),
    ("fit", ([[]] * 4, [1, 1, 1, 0]), [math.log(3)]),
    ("fit", ([[0], [1], [1 + 1e-12], [2], [3]], [0, 1, 0, 1, 1]), NEAR),
    ("fit", ([[-1], [1]], [0, 1], 1e-100), [0, 225.53318915157865]),
    ("fit", ([[1e8, 2e8, 3e8], [3e8, 1e8, -2e8]], [0, 1], 1), WIDE),
    ("fit", ([[x * 1e150] for x in E], EY), [E_FIT[0], E_FIT[1] * 1e-150]),
    ("fit", ([[x * -1e-150] for x in E], EY), [E_FIT[0], E_FIT[1] * -1e150]),
    ("fit", ([[-1], [-1], [1], [1]], [0, 1, 0, 1]), [0, 0]),
    ("cost", ([0, 1e200], [[1e-200]], [1]), 0.31326168751822285),
    ("logits", ([0, 1], [[1e308], [1e308]]), [1e308, 1e308]),
    ("sigmoid", (INF,), 1),
    ("sigmoid", (-INF,), 0),
    ("log_loss", (INF, 1), 0),
    ("log_loss", (-INF, 1), INF),
    ("predict", ([0, 1], [[0], [-0.0], [-1e-300]]), [1, 1, 0]),
    ("predict_one_vs_all", ([3, 7], [[40, 0], [50, 0]], [[1]]), [7]),
    ("predict_one_vs_all", ([3, 7, 9], [[-900, 0], [-800, 0], [-1000, 0]], [[1]]), [7]),
    ("predict_one_vs_all", ([7, 3, 9], [[1, 0], [1, 0], [0, 0]], [[1]]), [7]),
]


@pytest.mark.parametrize("name, args, expected", ROUNDED)
def test_known_rounded_values(name, args, expected):
    for actual, value in zip(flat(getattr(ref, name)(*args)), flat(expected)):
        assert actual == pytest.approx(value, rel=5e-7, abs=5e-7 if abs(value) > 1e-3 else 0)


@both_builds
@pytest.mark.parametrize("name, args, expected", EXACT)
def test_known_exact_values(lr, name, args, expected):
    assert flat(getattr(lr, name)(*args)) == pytest.approx(flat(expected), rel=2e-15, abs=1e-200)


def test_da_is_finite_for_as_long_as_its_true_value():
    assert ulps(ref.backprop([1], 0, [709.781], 0)["da"], D(1.7946165138991433e308)) <= 1
    assert ref.backprop([1], 0, [-710], 1)["da"] == -INF


@pytest.mark.parametrize("y", [[0, 0, 7, 7], [7, 7, -1.5, -1.5], ["b", "b", "a", "a"]])
def test_one_vs_all_speaks_in_labels(y):
    X = [[-2], [-1], [1], [2]]
    classes, thetas = ref.one_vs_all(X, y, 1)
    assert classes == sorted(set(y))
    assert ref.predict_one_vs_all(classes, thetas, X) == y


# === fit, on real and on hard data ===


def dataset(name, positive, n=None):
    _, *rows = csv.reader((FIXTURES / "data" / f"{name}.csv").read_text().splitlines())
    return [list(map(float, row[:-1][:n])) for row in rows], [int(r[-1] == positive) for r in rows]


def test_the_published_fits():
    virginica = [-42.638, -2.465, -6.681, 9.429, 18.286]
    assert ref.fit(*dataset("iris", "virginica")) == pytest.approx(virginica, abs=5e-4)
    malignant = [-7.35952, -2.04930, 0.38473, -0.07151, 0.03980, 76.43227]
    malignant += [-1.46242, 8.46870, 66.82176, 16.27824, -68.33703]
    assert ref.fit(*dataset("cancer", "1", 10)) == pytest.approx(malignant, abs=5e-6)


def test_fit_has_its_digits_on_raw_real_data():
    X, y = dataset("iris", "versicolor")
    stamped = [[1.7e9 + 977 * (i * 37 % 150), *row] for i, row in enumerate(X)]
    fits = [(X, y, 0), (stamped, y, 0), (*dataset("cancer", "1", 10), 0)]
    fits += [(*dataset("iris", "virginica"), lam) for lam in (0, 1)]
    fits += [(*dataset("wine", label), 1) for label in ("123" if IN_CI else "2")]
    if IN_CI:
        fits.append((*dataset("cancer", "1"), 1))
    reached = [digits(ref.fit(*args), Exact.fit(*args)) for args in fits]
    assert min(reached) >= 13.5
    assert statistics.median(reached) >= 15.5


def assert_optimal(lr, X, y, lam, within=1e-6):
    exact = Exact.fit(X, y, lam)
    errors = [D(a) - e for a, e in zip(lr.fit(X, y, lam), exact)]
    for row in X:
        assert magnitude(errors, row) <= D(within) * max(1, magnitude(exact, row))


@both_builds
def test_fit_solves_what_doubles_can_resolve(lr):
    cubic = [[t, t**2, t**3] for t in range(2000, 2012)]
    assert_optimal(lr, cubic, [0, 0, 1, 0, 1, 0, 1, 1, 0, 1, 1, 1], 0, 1e-9)
    assert_optimal(lr, cubic, [0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 0], 0, 1e-9)
    assert_optimal(lr, [[x * 1e6] * 2 for x in E], EY, 1, 1e-12)
    assert_optimal(lr, [[x, 1.7e12] for x in E], EY, 1e-6)
    twins = [[math.sin(i), math.sin(i) + 1e-6 * math.cos(i * i)] for i in range(40)]
    assert_optimal(lr, twins, [i % 3 % 2 for i in range(40)], 0, 1e-9)


def assert_right_or_refused(X, y, lam):
    """Whether it was solved. A refusal that advises only a penalty must hold good."""
    try:
        ref.fit(X, y, lam)
    except ValueError as error:
        if "lam=1.0" in str(error) and "rescale" not in str(error):
            assert_optimal(ref, X, y, 1.0)
        return False
    assert_optimal(ref, X, y, lam)
    return True


FREAKS = [
    ([[-1, 0], [1, 0]] * 400 + [[-11, 1], [10.5, 1]], [0, 1] * 380 + [1, 0] * 21, 0),
    ([[x + 1e15] for x in E], EY, 0),
    ([[1e13 + x] for x in range(7)], [0, 1, 0, 0, 0, 1, 0], 0),
    ([[t, t * t] for t in range(5721040, 5721047)], [0, 1, 0, 0, 0, 1, 0], 0),
    ([[0, 0]] * 5 + [[1, 1]] * 3 + [[1e35, 0]], [1, 0, 0, 0, 1, 0, 1, 0, 1], 1e-100),
    ([[0, 0]] * 5 + [[1, 1]] * 3 + [[1e39, 0]], [0, 0, 1, 0, 1, 0, 1, 0, 1], 1e-30),
    ([[0, 0]] * 5 + [[1, 1]] * 3 + [[1e43, 0]], [1, 0, 1, 0, 0, 0, 0, 1, 0], 1e-100),
    (
        [[0, 3, 3], [1, 0, -1.04], [0, 30, 0], [0, 1, 30], [-1, 1, 0.08], [0, 2, 3]],
        [1, 1, 0, 0, 0, 0],
        1e-100,
    ),
    ([[1.3e25], [3e12], [3e12], [3e12]], [0, 1, 0, 0], 0),
]


@pytest.fixture
def three_hundred_digits():
    """The oracle squares each feature, and must still see λ beside it."""
    with decimal.localcontext() as context:
        context.prec = 300
        yield


@pytest.mark.usefixtures("three_hundred_digits")
@pytest.mark.parametrize("X, y, lam", FREAKS, ids=lambda v: str(v)[:12])
def test_fit_is_right_or_refuses_on_freak_inputs(X, y, lam):
    assert_right_or_refused(X, y, lam)


def redundant(seed):
    """Ordinary data with a column too many."""
    rng = random.Random(seed)
    size, X, y = 10 ** rng.randint(2, 9), [], []
    for _ in range(rng.choice([12, 60])):
        a, b, start = rng.gauss(0, 1), rng.gauss(0, 1), int(1.7e9 + rng.random() * size)
        parts, year = [round(size + v * size / 10, 2) for v in (a, b)], rng.randint(1990, 2020)
        X.append(
            [
                [start, start + int(3600 * abs(a)), int(3600 * abs(a))],
                [1000 * start, 1000 * start + int(1e6 * abs(a)), int(1e6 * abs(a))],
                [*parts, sum(parts)],
                [year, year**2, year**3, year**4, a],
                [a < -0.5, -0.5 <= a < 0.5, a >= 0.5, 1.7e12],
            ][seed % 5]
        )
        y.append(int(len(y) % 2 if len(y) < 2 else a + rng.gauss(0, 1) > 0))
    return X, y


@pytest.mark.parametrize("seed", range(15))
def test_fit_never_refuses_redundant_columns_under_a_penalty(seed):
    for lam in (1e-4, 1):
        assert_optimal(ref, *redundant(seed), lam)
    assert_right_or_refused(*redundant(seed), 0)


def test_fit_needs_no_penalty_for_the_powers_of_a_year():
    X = [[t, t**2, t**3, t**4] for t in range(1990, 2020)]
    assert_optimal(ref, X, [int(t * 7 % 5 < 2) for t in range(30)], 0)


@pytest.mark.parametrize(
    "X, y, lam",
    [
        ([[-1, -1], [3, -5], [-100, 30], [30, -2]], [1, 0, 1, 1], 0.01),  # A full step overshoots.
        ([[1, 0], [1, -100], [0, 0], [30, 0]], [1, 0, 0, 0], 1e-30),  # The cost cannot see a step.
        ([[1, 3], [-10, 3], [-30, 3], [30, 5]], [1, 0, 1, 1], 1e-30),  # Small steps go on and on.
        ([[30, 3, 30], [-30, 1, -10], [5, -1, -3], [-100, 10, 0]], [0, 0, 1, 1], 1e-6),  # Noisy.
    ],
)
def test_fit_takes_and_ends_its_steps_with_care(X, y, lam):
    assert_optimal(ref, X, y, lam, 1e-8)


def test_fit_is_right_or_refuses_on_cubics_in_the_year():
    X, solved = [[t, t**2, t**3] for t in range(2000, 2007)], 0
    for y in itertools.product([0, 1], repeat=7):
        with contextlib.suppress(ValueError):
            assert_optimal(ref, X, y, 0, 1e-7)
            solved += 1
    assert solved >= 30


def hard_problem(seed):
    rng = random.Random(seed)
    n, m = rng.randint(1, 3), rng.choice([4, 10, 30])
    X = [[rng.choice([rng.gauss(0, 1), rng.randint(0, 1)]) for _ in range(n)] for _ in range(m)]
    y = [int(sum(row) + rng.gauss(0, 1) > 0.5) for row in X]
    j, scale, shift = rng.randrange(n), 10 ** rng.uniform(-9, 9), 10 ** rng.uniform(0, 8)
    for row in X:
        near_twin = row[j - 1] + row[j] / shift
        row[j] = [row[j], (row[j] + shift) * scale, near_twin, row[j] ** 5][seed % 4]
    if seed % 5 == 0:
        X[0][j] *= shift**2
    return X, y, rng.choice([0, 0, 1e-9, 1])


def test_fit_solves_99_in_100_of_the_hard_problems_that_have_an_optimum():
    seeds, missed = range(300 if IN_CI else 40), 0
    for X, y, lam in map(hard_problem, seeds):
        has_none = len(set(y)) == 1 or (lam == 0 and (is_collinear(X) or is_separable(X, y)))
        is_solved = assert_right_or_refused(X, y, lam)
        assert not (is_solved and has_none)
        assert is_solved or has_none or lam < 1
        missed += not (is_solved or has_none)
    assert missed <= len(seeds) // 100


HOURS, PASSED = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]
FILL_VALUES = [1e9, 1e14, 1.7e18, 1e20, 9.96921e36]


@both_builds
@pytest.mark.parametrize("constant", [0, 0.1, *FILL_VALUES, -1e150])
@pytest.mark.parametrize("lam", [1e-30, 1e-8, 1])
def test_a_constant_column_gets_no_weight_and_changes_nothing(lr, constant, lam):
    *theta, weight = lr.fit([[*row, constant] for row in HOURS], PASSED, lam)
    assert weight == 0
    assert theta == pytest.approx(lr.fit(HOURS, PASSED, lam), rel=1e-14)


@both_builds
@pytest.mark.parametrize("far", [*FILL_VALUES, 1e150])
def test_a_far_row_on_its_own_side_changes_nothing(lr, far):
    assert lr.fit([*HOURS, [far]], [*PASSED, 1]) == pytest.approx([-4.249097, 1.214028], abs=5e-7)


@pytest.mark.parametrize("far", FILL_VALUES)
def test_a_row_that_is_all_fill_values_changes_nothing(far):
    X, y, _ = ordinary(random.Random(0), m=40, n=3)
    assert ref.fit([*X, [far] * 3], [*y, 1]) == pytest.approx(ref.fit(X, y), rel=1e-12)


def test_a_column_that_is_mostly_fill_values_is_still_fitted():
    theta = ref.fit(HOURS + [[1e20]] * 60, PASSED + [1] * 60)
    assert theta == pytest.approx([-4.249097, 1.214028], abs=5e-7)


@pytest.mark.parametrize("seed", range(30 if IN_CI else 5))
def test_a_rounded_total_is_collinear_however_sparse_and_skewed_its_parts(seed):
    rng = random.Random(seed)
    X, y, _ = ordinary(rng, m=100, n=2)
    for row in X:
        parts = [rng.randrange(2) * size * rng.expovariate(1) ** 4 for size in (1, 1000)]
        row += [*parts, sum(parts)]
    with pytest.raises(ValueError, match="column 4 .*collinear"):
        ref.fit(X, y)


def ordinary(rng, m, n):
    """Small whole numbers, which make ties, in some columns and measurements in the others."""
    draws = [lambda: rng.randint(-2, 2), lambda: rng.gauss(0, 1)]
    columns = [rng.choice(draws) for _ in range(n)]
    X = [[draw() for draw in columns] for _ in range(m)]
    y = [0, 1] + [int(sum(row) + rng.gauss(0, 1.5) > 0) for row in X[2:]]
    return X, y, rng.choice([0, 0, 1e-8, 1])


def with_a_constant(rng, X, y):
    constant = rng.choice(FILL_VALUES)
    return [[*row, constant] for row in X], y


def with_an_outlier(rng, X, y):
    far = rng.choice(FILL_VALUES[:-1]) * rng.choice([-1, 1])
    return [*X, [far, *X[0][1:]]], [*y, rng.randrange(2)]


def with_a_flag_in_one_class(rng, X, y):
    return [[*row, int(i == 1)] for i, row in enumerate(X)], y


def with_a_copy(rng, X, y):
    return [[*row, -2 * row[0]] for row in X], y


TWISTS = [with_a_constant, with_an_outlier, with_a_flag_in_one_class, with_a_copy]


@pytest.mark.usefixtures("three_hundred_digits")
@pytest.mark.parametrize("seed", range(100 if IN_CI else 2))
def test_fit_finds_the_optimum_or_names_a_true_cause(seed):
    rng = random.Random(seed)
    for twists in [*itertools.combinations(TWISTS, 1), *itertools.combinations(TWISTS, 2)]:
        X, y, lam = ordinary(rng, m=rng.choice([12, 24]), n=rng.randint(1, 2))
        for twist in twists:
            X, y = twist(rng, X, y)
        if lam == 0 and is_collinear(X):
            with pytest.raises(ValueError, match="collinear"):
                ref.fit(X, y)
        elif lam == 0 and is_separable(X, y):
            with pytest.raises(ValueError, match="separable"):
                ref.fit(X, y)
        else:
            assert_optimal(ref, X, y, lam)


@seeded
@given(st.lists(st.tuples(st.integers(-3, 3), labels), min_size=2, max_size=9))
def test_one_feature_has_an_optimum_exactly_when_the_classes_overlap(points):
    zeros, ones = ([x for x, label in points if label == side] for side in (0, 1))
    assume(zeros and ones and len(set(zeros + ones)) > 1)
    X, y = [[x] for x, _ in points], [label for _, label in points]
    if max(zeros) > min(ones) and max(ones) > min(zeros):
        assert_optimal(ref, X, y, 0, 1e-14)
    else:
        with pytest.raises(ValueError, match="separable"):
            ref.fit(X, y)


CAUSES = ["one class", "separable", "collinear", "still moving", "unsettled", "1e150"]
IRIS, VERSICOLOR = dataset("iris", "versicolor")
RARE_FLAG = [[*row, 1e9 * (i in (60, 70))] for i, row in enumerate(IRIS)]  # In one class only.
NO_OPTIMUM = [
    (EX, [1] * 7, 1, "only one class, 1"),
    ([[-1], [1]], [0, 1], 0, "separable.*lam=1.0"),
    ([[0], [0], [1]], [0, 1, 1], 0, "separable"),
    (*dataset("iris", "setosa"), 0, "separable"),
    (*dataset("wine", "2"), 0, "separable"),
    (*dataset("cancer", "1"), 0, "separable"),
    (RARE_FLAG, VERSICOLOR, 0, "separable.* column 4 of"),
    ([[t, t**2, t**3] for t in range(2000, 2012)], [0] * 6 + [1] * 6, 0, "separable"),
    ([[x, x] for x in E], EY, 0, "column 1 .*collinear.*lam=1.0"),
    ([[0.1, x] for x in E], EY, 0, "column 0 .*collinear"),
    ([[a, b, a + b, c] for a, b, c, _ in IRIS], VERSICOLOR, 0, "column 2 .*collinear"),
    ([[a, a + b / 1e4, b] for a, b, _, _ in IRIS], VERSICOLOR, 0, "column 2 .*collinear"),
    (
        [[1, 0], [2, 0], [3, 0], [4, 0], [2, 1], [3, 1]],
        [0, 1, 0, 1, 1, 1],
        0,
        "separable.*column 1 of",
    ),
    ([[1, 5], [2, 5], [3, 5]], [0, 1, 1], 0, "column 1 .*collinear"),  # It is separable as well.
    ([[-1], [1]], [0, 1], 1e-300, "still moving"),
    ([[x * 1e15, x * 2.54e15] for x in E], EY, 1e-8, "unsettled"),
    ([[x * -1e151] for x in E], EY, 0, "column 0 .*1e150: rescale"),
    ([[x, x * 1e-151] for x in E], EY, 1, "column 1 .*1e150: rescale"),
]


@pytest.mark.parametrize("X, y, lam, message", NO_OPTIMUM, ids=lambda v: str(v)[:12])
def test_fit_names_one_cause(X, y, lam, message):
    with pytest.raises(ValueError, match=message) as caught:
        ref.fit(X, y, lam)
    assert sum(cause in str(caught.value) for cause in CAUSES) == 1


# === Input ===

GOOD = dict(z=2, theta=THETA, X=DX, y=DY, lam=3, alpha=0.5, steps=2, w=[1, 2], b=1, x=[3, 0.5])
GOOD.update(classes=[3, 7], thetas=[THETA, [1, 0, 1]])


def arguments(name, **changes):
    values = {**GOOD, **({"y": 1} if name in ("log_loss", "backprop") else {}), **changes}
    return {p: copy.deepcopy(values[p]) for p in inspect.signature(getattr(ref, name)).parameters}


class ArrayLike:
    """All that the module assumes of NumPy's arrays and scalars."""

    def __init__(self, value):
        self.tolist = lambda: copy.deepcopy(value)


def convert(value, container, number):
    if isinstance(value, list):
        return container([convert(v, container, number) for v in value])
    return number(value)


@pytest.mark.parametrize("name", ref.__all__)
def test_every_form_of_the_same_numbers_gives_the_same_result(name):
    function, args = getattr(ref, name), arguments(name)
    expected = function(*[convert(v, list, float) for v in args.values()])
    for form in (
        lambda v: v,
        lambda v: convert(v, tuple, lambda x: bool(x) if x in (0, 1) else x),
        lambda v: convert(v, list, ArrayLike),
        lambda v: [array.array("f", row) for row in v] if v == DX else v,
        ArrayLike,
    ):
        result = function(*map(form, args.values()))
        assert result == expected
        assert {type(v) for v in flat(result)} <= {int, float, bool if "one_vs" in name else int}
    assert args == arguments(name)


@pytest.mark.parametrize("name", [n for n in ref.__all__ if "lam" in arguments(n)])
def test_lam_is_0_by_default_except_in_one_vs_all(name):
    default = inspect.signature(getattr(ref, name)).parameters["lam"].default
    assert default == (inspect.Parameter.empty if name == "one_vs_all" else 0)


class Frame:
    """All that the module assumes of a DataFrame."""

    def __init__(self, rows):
        self.to_numpy = lambda: ArrayLike(rows)


def test_the_containers_that_people_hold():
    expected = ref.fit([[0, 1], [1, 2], [2, 3], [1, 2]], [0, 1, 1, 0], 1)
    rows = [range(2), range(1, 3), array.array("i", [2, 3]), (1, 2)]
    for y in ([[0], [1], [1], [0]], Frame([[0], [1], [1], [0]]), array.array("b", [0, 1, 1, 0])):
        assert ref.fit(rows, y, 1) == ref.fit(Frame([list(r) for r in rows]), y, 1) == expected
    assert ref.one_vs_all([[0], [1]], range(2), 1) == ref.one_vs_all([[0], [1]], [[0], [1]], 1)


def test_no_steps_gives_a_new_list_and_still_checks_the_data():
    theta = [0.5, 1.5]
    assert ref.gradient_descent(theta, EX, EY, 1, 0) is not theta
    with pytest.raises(ValueError, match=r"X\[0\]\[0\] is nan"):
        ref.gradient_descent(theta, [[NAN]], [1], 1, 0)


@pytest.mark.parametrize("name", ref.__all__)
@pytest.mark.parametrize("bad", [NAN, -INF, 10**400, None, "1", 1j, Fraction(1), D(1)], ids=type)
def test_a_bad_value_is_named_with_its_position(name, bad):
    for parameter in arguments(name):
        args, position = arguments(name), parameter
        holder, key = args, parameter
        while isinstance(holder[key], list):
            holder, key = holder[key], len(holder[key]) - 1
            position += f"[{key}]"
        holder[key] = bad
        if parameter == "z" and bad == -INF:
            continue
        with pytest.raises(ValueError if type(bad) in (int, float) else TypeError) as caught:
            getattr(ref, name)(**args)
        assert str(caught.value).startswith(position + " ")


REFUSALS = [
    ("cost", dict(X=[]), ValueError, "X is empty"),
    ("cost", dict(X=[[1, 2], [3, 4], [5], [6, 7]]), ValueError, r"X\[2\] has length 1 .* 2"),
    ("cost", dict(X=[[1, 2], [3], [5, 6], [6, 7]]), ValueError, r"X\[1\] has length 1 .* 2"),
    ("cost", dict(y=[0, 0, 2, 0]), ValueError, r"y\[2\] is 2"),
    ("fit", dict(X=[[1, 2]], y=[1]), ValueError, "one class"),
    ("cost", dict(X=[1, 2, 3, 4]), TypeError, r"X\[0\] must be a list.*one feature"),
    ("cost", dict(X=[b"ab"] * 4), TypeError, r"X\[0\] must be a list"),
    ("cost", dict(X=[{1, 2}] * 4), TypeError, r"X\[0\] must be a list"),
    ("cost", dict(X="text"), TypeError, "X must be a list"),
    ("cost", dict(theta=None), TypeError, "theta must be a list"),
    ("cost", dict(theta=[0.5, NAN, 1.5]), ValueError, r"theta\[1\] is nan"),
    ("cost", dict(theta=[1, 2]), ValueError, "length 2 but needs 3.*intercept first.*of ones"),
    ("cost", dict(theta=[1, 2, 3, 4]), ValueError, "length 4 but needs 3.*of X$"),
    ("cost", dict(y=[1, 0]), ValueError, "y has length 2 but X has length 4"),
    ("cost", dict(y=[1, -1, 1, 1]), ValueError, r"y\[1\] is -1.*-1 and \+1"),
    ("cost", dict(y=[1, 0, 2, 1]), ValueError, r"y\[2\] is 2.*one_vs_all"),
    ("cost", dict(y=[[1, 0], [0], [1], [1]]), TypeError, r"y\[0\] must be a number"),
    ("cost", dict(lam=-1e-9), ValueError, "lam is -1e-09"),
    ("cost", dict(theta=[0, 1e200, 0], lam=1), ValueError, "cost overflows"),
    ("cost", dict(theta=[1e308, 0, 0], y=[0] * 4), ValueError, "cost overflows"),
    ("log_loss", dict(y=0.5), ValueError, "y is 0.5"),
    (
        "logits",
        dict(theta=[0, 1e200, 1e200], X=[[1, 1], [1e200, -1e200]]),
        ValueError,
        r"X\[1\] ov",
    ),
    ("logits", dict(theta=[1e308, 1, 0], X=[[1e308, 0]]), ValueError, r"X\[0\] overflows"),
    ("logits", dict(theta=[0, 0, 0], X=[[1, INF]]), ValueError, r"X\[0\]\[1\] is inf"),
    ("gradient", dict(theta=[9, 0, 0], X=[[1e308, 0]] * 4, y=[0] * 4), ValueError, "overflows"),
    ("update", dict(alpha=0), ValueError, "alpha is 0"),
    ("update", dict(alpha=1.7e308), ValueError, "step 1 overflows.*alpha"),
    ("gradient_descent", dict(steps=-1), ValueError, "steps is -1"),
    ("gradient_descent", dict(steps=2.5), ValueError, "steps is 2.5"),
    ("gradient_descent", dict(alpha=100, steps=999), ValueError, "overflows.*alpha"),
    ("backprop", dict(x=[1]), ValueError, "w has length 2 but x has length 1"),
    ("backprop", dict(w=[1e308, 1]), ValueError, "z overflows"),
    ("one_vs_all", dict(y=[7] * 4), ValueError, "only one class, 7"),
    ("one_vs_all", dict(y=[7]), ValueError, "y has length 1"),
    ("one_vs_all", dict(y=["a", "b", 1, "a"]), TypeError, r"y\[2\] must be text"),
    ("one_vs_all", dict(y=["a", "b", "a", "a"], lam=0), ValueError, "class 'a'.*separable"),
    ("predict_one_vs_all", dict(classes=[]), ValueError, "classes is empty"),
    ("predict_one_vs_all", dict(classes=[1, 2, 3]), ValueError, "thetas has length 2"),
    ("predict_one_vs_all", dict(thetas=[THETA, [1]]), ValueError, r"thetas\[1\] has length 1"),
    ("squared_error_cost", dict(y=[1e200] * 4), ValueError, "cost overflows"),
    ("squared_error_gradient", dict(y=[1e308] * 4), ValueError, "gradient overflows"),
]


@both_builds
@pytest.mark.parametrize("name, changes, kind, message", REFUSALS)
def test_refusals(lr, name, changes, kind, message):
    with pytest.raises(kind, match=message):
        getattr(lr, name)(**arguments(name, **changes))


# === Single precision, as on ESP32 and RP2 boards ===


def single(value):
    return array.array("f", [value])[0] if type(value) is float else value


class RoundEverything(ast.NodeTransformer):
    def visit(self, node):
        if isinstance(node, ast.AugAssign):
            self.generic_visit(node)
            return [node, ast.parse("{0} = single({0})".format(ast.unparse(node.target))).body[0]]
        node = self.generic_visit(node)
        is_float = isinstance(node, ast.Constant) and type(node.value) is float
        if is_float or isinstance(node, (ast.BinOp, ast.Call)):
            return ast.Call(ast.Name("single", ast.Load()), [node], [])
        return node


@functools.cache
def board():
    """The module with every operation rounded to float32, and the `math` of a small build."""

    def exp(z):
        if single(math.exp(min(z, 100))) == INF:
            raise ValueError("math domain error")  # As MicroPython does.
        return math.exp(z)

    def add(values):
        return functools.reduce(lambda total, value: single(total + value), values, 0)

    tree = ast.parse(Path(ref.__file__).read_text(encoding="utf-8").replace("\nimport math", ""))
    small = {name: getattr(math, name) for name in ("log", "sqrt", "isfinite", "isinf")}
    space = dict(math=types.SimpleNamespace(exp=exp, **small), single=single, sum=add)
    exec(compile(ast.fix_missing_locations(RoundEverything().visit(tree)), "board", "exec"), space)
    return types.SimpleNamespace(**space)


@pytest.mark.parametrize("name", ref.__all__)
def test_a_board_passes_the_float32_tolerances(name):
    cases = [case for case in golden_cases(name) if "float32" in case["tolerance"]]
    if name == "one_vs_all":  # It only repeats `fit`, which has its own large cases.
        cases = [case for case in cases if not case["id"].endswith(("long", "wide"))]
    assert cases
    for case in cases:
        args = [convert(value, list, single) for value in case["args"].values()]
        actual = flat(getattr(board(), name)(*args))
        assert len(actual) == len(case["expected"]) and actual == list(map(single, actual))
        for got, right, room in zip(actual, case["expected"], case["tolerance"]["float32"]):
            assert abs(got - right) <= room, case["id"]


def test_a_board_fits_raw_data_and_names_the_true_cause():
    stamped = [[*row, single(1.7e9)] for row in HOURS]
    assert board().fit(stamped, PASSED, 1.0) == pytest.approx([-2.68469, 0.767054, 0], abs=1e-5)
    far = board().fit([*HOURS, [1e9]], [*PASSED, 1])
    assert far == pytest.approx([-4.249097, 1.214028], abs=1e-5)
    fits = [(*dataset("iris", "virginica"), 0), (*dataset("wine", "2"), 1)]
    for X, y, lam in fits if IN_CI else fits[:1]:
        X = convert(X, list, single)
        assert digits(board().fit(X, y, lam), Exact.fit(X, y, lam)) > 4.5
    for X, y, lam, message in NO_OPTIMUM[:4] + [([[x, x] for x in E], EY, 0, "collinear")]:
        with pytest.raises(ValueError, match=message):
            board().fit(convert(X, list, single), y, lam)
    assert board().backprop([1], 0, [100], 0)["da"] == INF


# === The file itself, and the golden files made from it ===


def recipe(X, y, lam):
    """Newton's method as `fit`'s docstring tells a porter to write it."""
    rows, theta = [[1, *row] for row in X], [0.0] * (len(X[0]) + 1)
    while True:
        w = [h * (1 - h) / len(X) for h in ref.hypothesis(theta, X)]
        system = []
        for j, slope in enumerate(ref.gradient(theta, X, y, lam)):
            H = [sum(c * x[j] * x[k] for c, x in zip(w, rows)) for k in range(len(theta))]
            H[j] += lam / len(X) if j else 0
            system.append([*H, slope])
        for j in range(len(theta)):
            pivot = system[j]
            system = [row if row is pivot else eliminated(row, pivot, j) for row in system]
        step, J = [row[-1] / row[j] for j, row in enumerate(system)], ref.cost(theta, X, y, lam)
        while ref.cost([t - s for t, s in zip(theta, step)], X, y, lam) > J:
            step = [s / 2 for s in step]
        theta = [t - s for t, s in zip(theta, step)]
        if max(map(abs, ref.logits(step, X))) <= 1e-8:
            return theta


def test_the_recipe_in_fits_docstring_passes_the_formula_tier():
    cases = [case for case in golden_cases("fit") if case["tier"] == "formula"]
    assert cases
    for case in cases:
        triples = zip(recipe(**case["args"]), case["expected"], case["tolerance"]["float64"])
        assert all(abs(got - right) <= room for got, right, room in triples), case["id"]


def test_the_doctests():
    failed, attempted = doctest.testmod(ref)
    assert failed == 0 < attempted
    assert all(">>>" in getattr(ref, name).__doc__ for name in ref.__all__)


def test_the_module_imports_only_math_and_lists_its_public_functions():
    tree = ast.parse(Path(ref.__file__).read_text(encoding="utf-8"))
    nodes = ast.walk(tree)
    imports = [ast.unparse(n) for n in nodes if isinstance(n, (ast.Import, ast.ImportFrom))]
    assert imports == ["import math"]
    names = [n.name for n in tree.body if isinstance(n, ast.FunctionDef)]
    assert [name for name in names if name[0] != "_"] == ref.__all__


@pytest.mark.parametrize("name", ref.__all__)
def test_every_golden_case_is_certified(name):
    cases = golden_cases(name)
    assert cases
    for case in cases:
        exact = flat(getattr(Exact, name)(**case["args"]))
        actual = flat(getattr(ref, name)(**case["args"]))
        assert len(exact) == len(actual) == len(case["expected"])
        for truth, *values, room in zip(
            exact, actual, case["expected"], case["tolerance"]["float64"]
        ):
            assert all(abs(D(v) - D(truth)) <= D(room) / 4 for v in values), case["id"]
