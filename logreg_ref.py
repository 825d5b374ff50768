"""Logistic regression in plain Python: a reference to read, to copy and to port.

Notation
    X      m rows of n features, WITHOUT a column of ones
    y      m labels, each 0 or 1
    theta  θ, n + 1 numbers: the intercept θ₀ first, then one weight for each feature
    z      a row's logit, θ₀ + θ₁x₁ + … + θₙxₙ
    h      the probability that a row's label is 1, σ(z)
    lam    λ ≥ 0, the strength of the penalty on the weights; θ₀ is never penalised
    alpha  α > 0, the step size of gradient descent

A first example: hours of study, and whether the student passed.

    >>> X, y = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]
    >>> theta = fit(X, y, lam=1.0)
    >>> [round(h, 2) for h in hypothesis(theta, [[2], [5]])]
    [0.24, 0.76]
    >>> predict(theta, [[2], [5]])
    [0, 1]

Why not fit a straight line to the labels? A line leaves [0, 1], and squared error punishes it for
being too right, so one far-off, easy example drags the boundary. Squared error on σ(z) is not
convex, and hardly learns from a confident mistake. Log-loss is convex and has neither fault.

The decision boundary is where z = 0. It belongs to θ, not to the data: the data only chooses θ.
It is flat in the features, so add features such as x₁² and x₁x₂ to bend it.

With many features the model can overfit: it matches the training rows and fails on new ones. There
are two remedies, fewer features or a larger λ. Too large a λ underfits.

Conventions. Arguments may be lists, tuples, ranges, arrays or DataFrames, and are never changed.
Results are new lists and plain numbers. Nothing is random, clipped or padded with an epsilon. Bad
input and overflow raise ValueError (TypeError for a wrong type). A function starts by checking its
input, and a port can skip that. The error of `_sum` and `_dot` does not grow with length.
"""

import math

__version__ = "1.1.0"

__all__ = [
    "sigmoid", "log_loss", "logits", "hypothesis", "predict", "cost", "gradient", "update",
    "gradient_descent", "backprop", "fit", "one_vs_all", "predict_one_vs_all",
    "squared_error_cost", "squared_error_gradient",
]  # fmt: skip


# === One logit ===


def sigmoid(z: float) -> float:
    """Turn a logit into the probability of label 1. That of label 0 is σ(−z).

        σ(z) = 1 / (1 + e^−z)

    >>> sigmoid(0), sigmoid(-1000)
    (0.5, 0.0)
    """
    if type(z) is not float or z != z:
        z = _number(z, "z", finite=False)
    if z >= 0.0:
        return 1.0 / (1.0 + math.exp(-z))
    e = math.exp(z)  # e^−z overflows at z = −710, so multiply above and below by e^z.
    return e / (1.0 + e)


def log_loss(z: float, y: float) -> float:
    """The price of the logit z when the label is y: −ln of the probability given to that label.

        loss = −y ln σ(z) − (1 − y) ln(1 − σ(z))

    >>> round(log_loss(0, 1), 4), log_loss(40, 0)
    (0.6931, 40.0)
    """
    if type(z) is not float or z != z or type(y) is not int or y < 0 or y > 1:
        z, y = _number(z, "z", finite=False), _label(y, "y")
    # σ(z) rounds to 1 at z = 37, and ln(1 − 1) is infinite, so work from z: the loss is
    # ln(1 + e^t), which is also t + ln(1 + e^−t). Take the form whose power cannot overflow.
    t = -z if y else z
    return t + _log1p(math.exp(-t)) if t > 0.0 else _log1p(math.exp(t))


def _errors(z: list[float], y: list[float]) -> list[float]:
    """h − y for each row: the derivative of its log-loss with respect to its logit.

    dh/dz = h(1 − h), so d(ln h)/dz = 1 − h and d(ln(1 − h))/dz = −h. Therefore
    d(loss)/dz = −y(1 − h) + (1 − y)h = h − y.
    """
    # σ(z) − 1 has lost every digit at z = 37. Its equal, −σ(−z), keeps them.
    return [-sigmoid(-zi) if yi else sigmoid(zi) for zi, yi in zip(z, y)]


# === The model ===


def logits(theta: list[float], X: list[list[float]]) -> list[float]:
    """The score of each row.

        z = θ₀ + Σ θⱼxⱼ

    >>> logits([-3, 1, 1], [[1, 1], [2, 3]])
    [-1.0, 2.0]
    """
    if type(X) is not _Rows:  # Unless the caller has checked them.
        X = _rows(X)
        theta = _parameters(theta, X, "theta")
    intercept, weights = theta[0], theta[1:]
    return _finite_logits([intercept + _dot(weights, row) for row in X], X)


def hypothesis(theta: list[float], X: list[list[float]]) -> list[float]:
    """The probability of label 1 for each row.

        h = σ(z)

    >>> hypothesis([-3, 1, 1], [[1, 2]])
    [0.5]
    """
    return [sigmoid(z) for z in logits(theta, X)]


def predict(theta: list[float], X: list[list[float]]) -> list[int]:
    """The likelier label of each row: 1 where z ≥ 0, so the boundary belongs to class 1.

    >>> predict([-3, 1, 1], [[1, 1], [1, 2], [2, 3]])
    [0, 1, 1]
    """
    return [1 if z >= 0.0 else 0 for z in logits(theta, X)]


# === The cost and its gradient ===


def cost(theta: list[float], X: list[list[float]], y: list[float], lam: float = 0.0) -> float:
    """The mean log-loss, plus a penalty on large weights.

        J = (1/m) Σ loss + (λ/2m) Σ_{j≥1} θⱼ²                                            (1)

    >>> round(cost([0, 2], [[0], [0]], [0, 1], lam=1), 4)  # ln 2 + 1
    1.6931
    """
    theta, X, y, lam = _checked(theta, X, y, lam)
    m, weights = len(X), theta[1:]
    total = _sum([log_loss(z, yi) for z, yi in zip(logits(theta, X), y)])
    # (λθ)θ rather than λ(θ²): θ² overflows at θ = 1e155, even where λ = 0.
    penalty = _dot([lam * t for t in weights], weights) / (2 * m)
    return _finite([total / m + penalty], "the cost")[0]


def gradient(
    theta: list[float], X: list[list[float]], y: list[float], lam: float = 0.0
) -> list[float]:
    """The derivative of the cost (1) with respect to each entry of θ.

    A row's loss changes with z at the rate h − y (see `_errors`), and z with θⱼ at the rate xⱼ.

        ∂J/∂θ₀ = (1/m) Σ (h − y)
        ∂J/∂θⱼ = (1/m) Σ (h − y)xⱼ + (λ/m)θⱼ                                             (2)

    >>> gradient([0, 0], [[1], [3]], [0, 1])
    [0.0, -0.5]
    """
    theta, X, y, lam = _checked(theta, X, y, lam)
    m, errors = len(X), _errors(logits(theta, X), y)
    slopes = [(total + lam * t) / m for total, t in zip(_dot_columns(errors, X), theta[1:])]
    return _finite([_sum(errors) / m] + slopes, "the gradient")


# === Learning by gradient descent ===


def update(
    theta: list[float], X: list[list[float]], y: list[float], alpha: float, lam: float = 0.0
) -> list[float]:
    """One step downhill. Every entry moves at once, by the gradient (2) at the old θ.

        θⱼ ← θⱼ − α ∂J/∂θⱼ = θⱼ(1 − αλ/m) − (α/m) Σ (h − y)xⱼ                            (3)

    So the penalty shrinks each weight a little at each step. θ₀ does not shrink.

    >>> update([0, 0], [[1], [3]], [0, 1], alpha=0.5)
    [0.0, 0.25]
    """
    (theta, X, y, lam), alpha = _checked(theta, X, y, lam), _amount(alpha, "alpha")
    moved = [t - alpha * slope for t, slope in zip(theta, gradient(theta, X, y, lam))]
    return _finite(moved, "step 1", "lower alpha, or rescale X")


def gradient_descent(
    theta: list[float], X: list[list[float]], y: list[float], alpha: float, steps: int,
    lam: float = 0.0,
) -> list[float]:  # fmt: skip
    """θ after exactly `steps` updates (3). It is slow unless the features have like scales.

    >>> [round(t, 4) for t in gradient_descent([0, 0], [[-1], [1]], [0, 1], 1, 100, lam=1)]
    [0.0, 0.6748]
    """
    (theta, X, y, lam), alpha = _checked(theta, X, y, lam), _amount(alpha, "alpha")
    logits(theta, X)  # An error this early is not alpha's fault.
    X.blocks = list(_blocks(X))  # Transposed once, for speed.
    for step in range(int(_amount(steps, "steps"))):
        try:
            theta = update(theta, X, y, alpha, lam)
        except ValueError:
            raise ValueError(f"step {step + 1} overflows: lower alpha, or rescale X") from None
    return theta


def backprop(w: list[float], b: float, x: list[float], y: float) -> dict[str, object]:
    """One example, seen as a network of one neuron with weights w and bias b.

        forward                 backward (`dv` is ∂loss/∂v)
        z = w·x + b             dw = x·dz,  db = dz
        a = σ(z)                dz = da·a(1 − a) = a − y
        loss = log_loss(z, y)   da = −y/a + (1 − y)/(1 − a)

    >>> step = backprop([1, -1], 0, [2, 2], 1)
    >>> step["a"], step["da"], step["dz"], step["dw"]
    (0.5, -2.0, -0.5, [-1.0, -1.0])
    """
    w, b, x, y = _vector(w, "w"), _number(b, "b"), _vector(x, "x"), _label(y, "y")
    _same_length("w", len(w), "x", len(x))
    z = _finite([b + _dot(w, x)], "z")[0]
    # a rounds to 1 at z = 37, where da is 0/0. But 1/a = 1 + e^−z, and 1/(1 − a) = 1 + e^z.
    da = -(1.0 + _exp(-z)) if y else 1.0 + _exp(z)
    dz = _errors([z], [y])[0]
    dw = [xj * dz for xj in x]
    return dict(z=z, a=sigmoid(z), loss=log_loss(z, y), da=da, dz=dz, dw=dw, db=dz)


# === The optimum, and more than two classes ===


def fit(X: list[list[float]], y: list[float], lam: float = 0.0) -> list[float]:
    """The θ that minimises the cost (1), by Newton's method. Raw features are fine.

    Where there is no such θ, it raises ValueError rather than return another. With one class, θ₀
    grows without end. At λ = 0 so do the weights if a plane separates the classes, and many θ tie
    if one column is a combination of others. A penalty cures these two.

    >>> [round(t, 4) for t in fit([[0], [0], [0], [1], [1]], [0, 0, 1, 0, 1])]  # −ln 2, ln 2
    [-0.6931, 0.6931]
    """
    X = _finite_rows(X)
    y, lam = _labels(y, X), _amount(lam, "lam")
    if min(y) == max(y):
        raise ValueError(f"y has only one class, {int(y[0])}: add rows of the other")
    return _newton(X, y, lam)


def one_vs_all(
    X: list[list[float]], y: "list[float] | list[str]", lam: float
) -> "tuple[list[float] | list[str], list[list[float]]]":
    """The sorted distinct labels, and for each a `fit` of that class against all the rest.

    Labels are numbers or strings. `lam` has no default, since some class is usually separable.

    >>> classes, thetas = one_vs_all([[0], [5], [9]], ["low", "mid", "high"], lam=0.1)
    >>> classes, predict_one_vs_all(classes, thetas, [[-1], [10]])
    (['high', 'low', 'mid'], ['low', 'high'])
    """
    X, labels, lam = _finite_rows(X), _classes(y, "y"), _amount(lam, "lam")
    _same_length("y", len(labels), "X", len(X))
    classes = sorted(set(labels))
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {repr(classes[0])}: add rows of another")
    thetas = []
    for label in classes:
        try:
            thetas.append(fit(X, [1 if yi == label else 0 for yi in labels], lam))
        except NoOptimum as error:
            name = repr(label).replace("{", "{{").replace("}", "}}")
            template = f"class {name} against the rest: {error.template}"
            raise _refusal(template, error.columns) from None
    return classes, thetas


def predict_one_vs_all(
    classes: "list[float] | list[str]", thetas: list[list[float]], X: list[list[float]]
) -> "list[float | str]":
    """For each row, the class whose θ gives the largest logit. The first wins a tie.

    >>> predict_one_vs_all([3, 7], [[0, 1], [0, -1]], [[2], [-2], [0]])
    [3, 7, 3]
    """
    classes, X = _classes(classes, "classes"), _rows(X)
    rows = _sequence(thetas, "thetas")
    _same_length("thetas", len(rows), "classes", len(classes))
    # Compare z, not h: logits of 40 and 50 both give h = 1.
    z = [logits(_parameters(theta, X, f"thetas[{k}]"), X) for k, theta in enumerate(rows)]
    return [classes[scores.index(max(scores))] for scores in zip(*z)]


# === Linear regression, for comparison ===


def squared_error_cost(
    theta: list[float], X: list[list[float]], y: list[float], lam: float = 0.0
) -> float:
    """Linear regression's cost, for any real y.

        J = (1/2m) [Σ (z − y)² + λ Σ_{j≥1} θⱼ²]

    The penalty is often printed as λΣθ², outside the 1/2m. Only λ/2m yields the update (3).

    >>> squared_error_cost([0, 1], [[1], [2]], [1, 4])
    1.0
    """
    theta, X, y, lam = _checked(theta, X, y, lam, binary=False)
    m, errors = len(X), [z - yi for z, yi in zip(logits(theta, X), y)]
    squares = _dot(errors, errors) + _dot([lam * t for t in theta[1:]], theta[1:])
    return _finite([squares / (2 * m)], "the cost")[0]


def squared_error_gradient(
    theta: list[float], X: list[list[float]], y: list[float], lam: float = 0.0
) -> list[float]:
    """The gradient of `squared_error_cost`: the very formula (2), with h = z.

    >>> squared_error_gradient([0, 1], [[1], [2]], [1, 4])
    [-1.0, -2.0]
    """
    theta, X, y, lam = _checked(theta, X, y, lam, binary=False)
    m, errors = len(X), [z - yi for z, yi in zip(logits(theta, X), y)]
    slopes = [(total + lam * t) / m for total, t in zip(_dot_columns(errors, X), theta[1:])]
    return _finite([_sum(errors) / m] + slopes, "the gradient")


# === How `fit` gets there. Any solver that reaches the same θ is as right. ===

# A float has 53 bits, or 24 on most boards. u is the largest relative error of one rounding.
_BITS = min([bits for bits in range(1, 60) if 1.0 + 0.5**bits == 1.0])
_U = 0.5**_BITS
_ROUNDING = _U**0.85  # 250u in doubles. A sum this small beside its terms may as well be 0.
_SETTLED = _U**0.5  # Newton's method squares the error, so after a step this small, u is left.
_PROMISED = _U**0.4  # 4e-7 in doubles: the most that rounding may move a term of a logit.
_WEAK = 1e-2  # A column with less than this share of its own would cost θ two digits.
_DECADES = 150 if _BITS > 24 else 15  # A feature's square must be a float too.
_ITERATIONS = 300  # Ten will do, but each gains only 1 in z if the classes are almost separable.


def _newton(X: list[list[float]], y: list[float], lam: float) -> list[float]:
    """Repeat θ ← θ − H⁻¹∇J, where H holds the second derivatives of J, until no logit moves.

    The method works alike in any coordinates, so `_factor` changes them when H is nearly singular.
    A holds the columns of [1 X] with an identity matrix under them, and at first p is θ. Whatever
    becomes of the two, A·p is the m logits followed by θ, and the penalty is just n more rows, with
    slope λθⱼ and curvature λ. A step that raises J is halved. At λ = 0, a step that opposes no
    label shows that J falls for ever, and a column of which nothing is left is collinear.
    """
    m, n = len(X), len(X[0])
    A = [[1.0] * m] + [[float(row[j]) for row in X] for j in range(n)]
    sizes = [_size(x, j - 1) for j, x in enumerate(A)]
    advice = _PENALISE if max(sizes) * _ROUNDING < 1.0 else _RESCALE
    A = [x + [float(j == k) for k in range(n + 1)] for j, x in enumerate(A)]
    p = [math.log(sum(y) / (m - sum(y)))] + [0.0] * n  # The best with no weights.
    values = [p[0]] * m + p

    def total_cost(values: list[float]) -> float:
        weights = values[m + 1 :]
        return _sum(list(map(log_loss, values, y))) + lam * _dot(weights, weights) / 2.0

    for iteration in range(_ITERATIONS):
        slopes = _errors(values, y) + [0.0] + [lam * t for t in values[m + 1 :]]
        tails = [sigmoid(-abs(z)) for z in values[:m]]
        curvatures = [h * (1.0 - h) for h in tails] + [0.0] + [lam] * n
        L = _factor(A, p, curvatures, X)
        if lam == 0.0 and iteration == 0:
            for j, x in enumerate(A):
                if max(map(abs, x[:m])) <= _ROUNDING * _dot(list(map(abs, x[m:])), sizes):
                    cause = "{} is collinear with the intercept and the columns before it"
                    raise _refusal(cause + advice, [j - 1])
        if len(L) <= n:
            break
        step = _backward(L, _forward(L, [_dot(slopes, x) for x in A]))
        old, p = values, [a - b for a, b in zip(p, step)]
        values = [_dot(p, row) for row in zip(*A)]
        moves = [new - was for new, was in zip(values, old)]
        if not math.isfinite(sum(moves)):
            break
        if all(abs(move) <= _SETTLED * (1.0 + abs(z)) for move, z in zip(moves, old[:m])):
            terms = [abs(s) + c * abs(v) for s, c, v in zip(slopes, curvatures, values)]
            return _certified(values[m:], A, L, terms, sizes)
        farthest = max(map(abs, moves[:m]))
        if lam == 0.0 and all(z > 0.0 if yi else z < 0.0 for z, yi in zip(values, y)):
            break
        if lam == 0.0 and min([d if yi else -d for d, yi in zip(moves, y)]) > -_ROUNDING * farthest:
            used = [j for j in range(n) if abs(moves[m + 1 + j]) * sizes[1 + j] > _PROMISED]
            raise _refusal("the classes are separable, on some rows at least, by {}" + advice, used)
        while farthest > 1.0 and total_cost(values) > total_cost(old):  # Less cannot overshoot.
            step, farthest = [s / 2.0 for s in step], farthest / 2.0
            p = [a + b for a, b in zip(p, step)]
            values = [(new + was) / 2.0 for new, was in zip(values, old)]
    if lam == 0.0:
        raise _refusal("the classes are separable, or too nearly so" + advice, [])
    raise _refusal("lam is too small for these features" + _RESCALE, [])


def _factor(
    A: list[list[float]], p: list[float], curvatures: list[float], X: list[list[float]]
) -> list[list[float]]:
    """The triangle L with LLᵀ = H = Aᵀ·curvatures·A, by Cholesky's method, as far as it exists.

    A column of A that is nearly a mix of those before it, as a timestamp is of the ones, has that
    mix taken out, and p is changed to match. What is left is mostly what rounding would lose, so it
    is rebuilt from X with exact products.
    """
    m, roots, origin = len(X), list(map(math.sqrt, curvatures)), (0.0,) * len(curvatures)
    L: list[list[float]] = []
    before: list[tuple[tuple[float, ...], float]] = []  # Weighted columns: direction and length.
    for j in range(len(A)):
        own = 1.0
        for _ in range(5):  # Each round gains as many digits as a float has.
            weighted = tuple([root * v for root, v in zip(roots, A[j])])
            length = _dist(weighted, origin)
            if not length > 0.0:
                return L
            unit = tuple([v / length for v in weighted])
            # For unit vectors a·b = 1 − |a − b|²/2, which is far quicker before Python 3.12.
            row = _forward(L, [(1.0 - _dist(unit, b) ** 2 / 2.0) * size for b, size in before])
            was_rough, own = own < _SETTLED, 1.0 - _dot(row, row)
            if own > _WEAK and not was_rough:
                break
            mix = [length * share for share in _backward(L, row)]
            recipe = [t - _dot(mix, [x[m + k] for x in A[:j]]) for k, t in enumerate(A[j][m:])]
            A[j] = [_exact_dot(recipe[: j + 1], [1.0] + list(x[:j])) for x in X] + recipe
            p[:j] = [value + share * p[j] for value, share in zip(p, mix)]
        else:
            return L
        L.append([length * value for value in row + [math.sqrt(own)]])
        before.append((unit, length))
    return L


def _forward(L: list[list[float]], b: list[float]) -> list[float]:
    """The x with Lx = b."""
    x: list[float] = []
    for row, value in zip(L, b):
        x.append((value - _dot(row[:-1], x)) / row[-1])
    return x


def _backward(L: list[list[float]], b: list[float]) -> list[float]:
    """The x with Lᵀx = b."""
    x = []
    for row in L[::-1]:
        x.append(b[-1] / row[-1])
        b = [value - x[-1] * entry for value, entry in zip(b[:-1], row)]
    return x[::-1]


def _certified(
    theta: list[float],
    A: list[list[float]],
    L: list[list[float]],
    terms: list[float],
    sizes: list[float],
) -> list[float]:
    """θ, if it would stay put were each term of the gradient rounded the worst way."""
    noise = [_U * _dot(terms, list(map(abs, x))) / row[-1] for x, row in zip(A, L)]
    leak = _ROUNDING * max(noise)  # The rounding in H lets each coordinate's noise into the others.
    noise = [(own + leak) / row[-1] for own, row in zip(noise, L)]
    doubts = [_dot(noise, list(map(abs, row))) for row in zip(*[x[-len(A) :] for x in A])]
    for doubt, t, size in zip(doubts, theta, sizes):
        if not doubt * size <= _PROMISED * max(1.0, abs(theta[0]), abs(t) * size):
            raise _refusal("rounding leaves theta unsettled" + _RESCALE, [])
    return [t if abs(t) > doubt else 0.0 for t, doubt in zip(theta, doubts)]  # Not noise, for 0.


class NoOptimum(ValueError):
    """`fit` found no θ. `template` is the message, with gaps for `columns` and a penalty."""

    template = ""
    columns: list[int] = []


_PENALISE = ": use {penalty}"
_RESCALE = ": centre and rescale the columns, and use {penalty}"


def _refusal(template: str, columns: list[int]) -> NoOptimum:
    place = f"column {', '.join(map(str, columns))} of X (counting from 0)"
    error = NoOptimum(template.format(place, penalty="a penalty such as lam=1.0"))
    error.template, error.columns = template, columns
    return error


# === Input checks. A port can stop reading here. ===

_PLAIN = {float, int, bool}


class _Rows(list):  # type: ignore[type-arg]
    """An X that has been checked, along with the arguments that it is passed with."""

    blocks: "list[list[tuple[float, ...]]] | None" = None


def _checked(
    theta: list[float], X: object, y: list[float], lam: float, binary: bool = True
) -> tuple[list[float], _Rows, list[float], float]:
    if type(X) is _Rows:
        return theta, X, y, lam
    rows = _rows(X)
    return _parameters(theta, rows, "theta"), rows, _labels(y, rows, binary), _amount(lam, "lam")


def _number(value: object, name: str, finite: bool = True) -> float:
    if type(value) is not float:
        value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's scalars.
        if not isinstance(value, (float, int, bool)):
            raise TypeError(f"{name} must be a number, not {type(value).__name__}")
        try:
            value = float(value)
        except OverflowError:
            raise ValueError(f"{name} is too large for a float") from None
    if value != value or (finite and math.isinf(value)):
        raise ValueError(f"{name} is {value}: it must be a finite number")
    return value


def _label(value: object, name: str) -> int:
    label = _number(value, name)
    if label != 0.0 and label != 1.0:
        hint = "turn labels of -1 and +1 into 0 and 1" if label == -1 else "or use one_vs_all"
        raise ValueError(f"{name} is {value}: a label must be 0 or 1 ({hint})")
    return int(label)


def _amount(value: object, name: str) -> float:
    number = _number(value, name)
    if number < 0.0 or (name == "alpha" and number == 0.0) or (name == "steps" and number % 1):
        rule = dict(lam="0 or more", alpha="more than 0", steps="a whole number, 0 or more")[name]
        raise ValueError(f"{name} is {value}: it must be {rule}")
    return number


def _sequence(values: object, name: str) -> list:  # type: ignore[type-arg]
    """Anything ordered, as a list. For a vector, a column will do for a row."""
    if type(values) is not list:
        values = values.to_numpy() if hasattr(values, "to_numpy") else values
        values = values.tolist() if hasattr(values, "tolist") else values
        if not isinstance(values, (list, tuple, range)) and type(values).__name__ != "array":
            hint = "; for one feature, use [[x] for x in X]" if name == "X[0]" else ""
            kind = type(values).__name__
            raise TypeError(f"{name} must be a list, a tuple or an array, not {kind}{hint}")
    items: list = list(values)  # type: ignore[call-overload, type-arg]
    if name in ("y", "theta") and items and isinstance(items[0], (list, tuple)):
        return [v[0] if isinstance(v, (list, tuple)) and len(v) == 1 else v for v in items]
    return items


def _vector(values: object, name: str) -> list[float]:
    items = _sequence(values, name)
    if set(map(type, items)) == {float} and math.isfinite(sum(items)):
        return items
    return [_number(value, f"{name}[{i}]") for i, value in enumerate(items)]


def _rows(X: object) -> _Rows:
    """Plain rows are not copied, nor searched for NaN: `logits` will meet it."""
    if type(X) is _Rows:
        return X
    rows = _sequence(X, "X")
    if not rows:
        raise ValueError("X is empty: it needs at least one row")
    is_plain = set(map(type, rows)) <= {list, tuple}
    others = [v for row in rows for v in row if type(v) is not float] if is_plain else []
    if others:  # An int is fine, unless it is too large for a float.
        is_plain = set(map(type, others)) <= _PLAIN and math.isfinite(_sum(others))
    if not is_plain:
        rows = [_vector(row, f"X[{i}]") for i, row in enumerate(rows)]
    if len(set(map(len, rows))) > 1:
        for i, row in enumerate(rows):
            _same_length(f"X[{i}]", len(row), "X[0]", len(rows[0]))
    return _Rows(rows)


def _finite_rows(X: object) -> list[list[float]]:
    rows = _rows(X)
    logits([0.0] * (len(rows[0]) + 1), rows)
    return rows


def _parameters(theta: object, X: list[list[float]], name: str) -> list[float]:
    values, n = _vector(theta, name), len(X[0])
    if len(values) != n + 1:
        hint = "; put the intercept first or, if X has a column of ones, leave that out"
        raise ValueError(
            f"{name} has length {len(values)} but needs {n + 1}: the intercept, then a weight for"
            f" each of the {n} columns of X{hint if len(values) == n else ''}"
        )
    return values


def _labels(y: object, X: list[list[float]], binary: bool = True) -> list[float]:
    labels = _sequence(y, "y")
    _same_length("y", len(labels), "X", len(X))
    kinds = set(map(type, labels))
    if kinds <= _PLAIN and set(labels) <= {0, 1}:
        return labels if kinds == {int} else list(map(int, labels))
    return [_label(v, f"y[{i}]") for i, v in enumerate(labels)] if binary else _vector(labels, "y")


def _classes(values: object, name: str) -> list:  # type: ignore[type-arg]
    labels = [v.tolist() if hasattr(v, "tolist") else v for v in _sequence(values, name)]
    if not labels:
        raise ValueError(f"{name} is empty: it needs at least one label")
    for i, label in enumerate(labels):
        if not isinstance(labels[0], str):
            _number(label, f"{name}[{i}]")
        elif not isinstance(label, str):
            raise TypeError(f"{name}[{i}] must be text like {name}[0], not {type(label).__name__}")
    return labels


def _same_length(name: str, length: int, other: str, expected: int) -> None:
    if length != expected:
        raise ValueError(f"{name} has length {length} but {other} has length {expected}")


def _size(column: list[float], j: int) -> float:
    size = max(map(abs, column))
    if size > float(f"1e{_DECADES}") or 0.0 < size < float(f"1e-{_DECADES}"):
        limits = f"1e-{_DECADES} to 1e{_DECADES}"
        raise _refusal("{} has size " + f"{size}, beyond {limits}: rescale it", [j])
    return size


def _finite(values: list[float], name: str, remedy: str = "rescale the inputs") -> list[float]:
    if math.isfinite(sum(values)) or all(map(math.isfinite, values)):  # The first is quicker.
        return values
    raise ValueError(f"{name} overflows: {remedy}")


def _finite_logits(z: list[float], X: list[list[float]]) -> list[float]:
    """Name the cell that is not finite or, failing that, the row that overflows."""
    if not math.isfinite(sum(z)):
        for i, row in enumerate(X):
            _vector(row, f"X[{i}]")
            _finite([z[i]], f"the logit of X[{i}]", "rescale theta or X")
    return z


# === Arithmetic, and stand-ins for what some interpreters lack ===


def _blocks(X: list[list[float]]):  # type: ignore[no-untyped-def]
    """The columns of X, for as many rows at a time as stay in the processor's cache."""
    return (list(zip(*X[i : i + 256])) for i in range(0, len(X), 256))


def _dot_columns(a: list[float], X: "_Rows") -> list[float]:
    """a·x for each column x of X."""
    parts = zip([a[i : i + 256] for i in range(0, len(a), 256)], X.blocks or _blocks(X))
    sums = [[_dot(part, x) for x in columns] for part, columns in parts]
    return sums[0] if len(sums) == 1 else list(map(_sum, zip(*sums)))


def _exp(z: float) -> float:
    try:
        return math.exp(z)
    except (OverflowError, ValueError):  # MicroPython raises the second.
        return float("inf")


def _sum(values: list[float]) -> float:
    try:
        return _fsum(values)
    except (OverflowError, ValueError):
        return float("nan")


def _compensated_sum(values: list[float]) -> float:
    total = lost = 0.0
    for value in values:  # Neumaier's method: keep what each addition rounds away.
        new = total + value
        lost += (total - new) + value if abs(total) >= abs(value) else (value - new) + total
        total = new
    return total + lost


def _corrected_log1p(x: float) -> float:
    rounded = 1.0 + x
    return math.log(rounded) + (x - (rounded - 1.0)) / rounded


def _split_dot(a: list[float], b: list[float]) -> float:
    """a·b with exact products: Veltkamp's split cuts each number into two of half the bits."""
    cut, products = 2.0 ** ((_BITS + 1) // 2) + 1.0, []
    for p, q in zip(a, b):
        p1, q1 = p * cut - (p * cut - p), q * cut - (q * cut - q)
        products += [p1 * q1, p1 * (q - q1), (p - p1) * q1, (p - p1) * (q - q1)]
    return _sum(products)


# MicroPython lacks all of these, and sumprod is new in Python 3.12.
_fsum = getattr(math, "fsum", _compensated_sum)
_log1p = getattr(math, "log1p", _corrected_log1p)
_dist = getattr(math, "dist", lambda a, b: math.sqrt(_sum([(p - q) ** 2 for p, q in zip(a, b)])))
_dot = getattr(math, "sumprod", lambda a, b: _sum([p * q for p, q in zip(a, b)]))
_exact_dot = getattr(math, "sumprod", _split_dot)
