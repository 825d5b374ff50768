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

Conventions. Arguments may be lists, tuples or NumPy arrays, and are never changed. Results are new
lists and plain numbers. Nothing is random, clipped or padded with an epsilon. Bad input and
overflow raise ValueError (TypeError for a wrong type). A function `_f` that follows `f` is its
formula without the input checks, for loops to call.
"""

import math

__version__ = "1.0.0"

__all__ = [
    "sigmoid",
    "log_loss",
    "logits",
    "hypothesis",
    "predict",
    "cost",
    "gradient",
    "update",
    "gradient_descent",
    "backprop",
    "fit",
    "one_vs_all",
    "predict_one_vs_all",
    "squared_error_cost",
    "squared_error_gradient",
]


# === One logit ===


def sigmoid(z: float) -> float:
    """Turn a logit into the probability of label 1. That of label 0 is σ(−z).

        σ(z) = 1 / (1 + e^−z)

    >>> sigmoid(0), sigmoid(-1000)
    (0.5, 0.0)
    """
    return _sigmoid(_number(z, "z", finite=False))


def _sigmoid(z: float) -> float:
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
    return _log_loss(_number(z, "z", finite=False), _label(y, "y"))


def _log_loss(z: float, y: float) -> float:
    # σ(z) rounds to 1 at z = 37, and ln(1 − 1) is infinite, so work from z: the loss is
    # ln(1 + e^t), which is also t + ln(1 + e^−t). Take the form whose power cannot overflow.
    t = -z if y else z
    return t + _log1p(math.exp(-t)) if t > 0.0 else _log1p(math.exp(t))


def _errors(z: list[float], y: list[float]) -> list[float]:
    """h − y for each row: the derivative of its log-loss with respect to its logit."""
    # σ(z) − 1 has lost every digit at z = 37. Its equal, −σ(−z), keeps them.
    return [-_sigmoid(-zi) if yi else _sigmoid(zi) for zi, yi in zip(z, y)]


# === The model ===


def logits(theta: list[float], X: list[list[float]]) -> list[float]:
    """The score of each row.

        z = θ₀ + Σ θⱼxⱼ

    >>> logits([-3, 1, 1], [[1, 1], [2, 3]])
    [-1.0, 2.0]
    """
    X = _matrix(X)
    return _logits(_parameters(theta, X), X)


def _logits(theta: list[float], X: list[list[float]]) -> list[float]:
    intercept, weights = theta[0], theta[1:]
    try:
        z = [intercept + _dot(weights, row) for row in X]
    except OverflowError:  # An int too large for a float.
        z = [math.nan]
    return z if _all_finite(z) else _refuse_logits(theta, X)


def hypothesis(theta: list[float], X: list[list[float]]) -> list[float]:
    """The probability of label 1 for each row.

        h = σ(z)

    >>> hypothesis([-3, 1, 1], [[1, 2]])
    [0.5]
    """
    return [_sigmoid(z) for z in logits(theta, X)]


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
    theta, X, y, lam = _problem(theta, X, y, lam)
    return _finite([_total_cost(theta, _logits(theta, X), y, lam) / len(X)], "the cost")[0]


def _total_cost(theta: list[float], z: list[float], y: list[float], lam: float) -> float:
    return _sum([_log_loss(zi, yi) for zi, yi in zip(z, y)]) + _penalty(theta, lam)


def _penalty(theta: list[float], lam: float) -> float:
    # (λθ)θ rather than λ(θ²): θ² overflows at θ = 1e155, even where λ = 0.
    return _dot([lam * t for t in theta[1:]], theta[1:]) / 2.0


def gradient(
    theta: list[float], X: list[list[float]], y: list[float], lam: float = 0.0
) -> list[float]:
    """The derivative of the cost (1) with respect to each entry of θ.

        ∂J/∂θ₀ = (1/m) Σ (h − y)
        ∂J/∂θⱼ = (1/m) Σ (h − y)xⱼ + (λ/m)θⱼ                                             (2)

    >>> gradient([0, 0], [[1], [3]], [0, 1])
    [0.0, -0.5]
    """
    theta, X, y, lam = _problem(theta, X, y, lam)
    return _gradient(theta, _errors(_logits(theta, X), y), _transpose(X), lam)


def _gradient(
    theta: list[float], errors: list[float], columns: list[list[float]], lam: float
) -> list[float]:
    m = len(errors)
    slopes = [(_dot(errors, x) + lam * t) / m for t, x in zip(theta[1:], columns)]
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
    return gradient_descent(theta, X, y, alpha, 1, lam)


def gradient_descent(
    theta: list[float],
    X: list[list[float]],
    y: list[float],
    alpha: float,
    steps: int,
    lam: float = 0.0,
) -> list[float]:
    """θ after exactly `steps` updates (3). It is slow unless the features have like scales.

    >>> [round(t, 4) for t in gradient_descent([0, 0], [[-1], [1]], [0, 1], 1, 100, lam=1)]
    [0.0, 0.6748]
    """
    theta, X, y, lam = _problem(theta, X, y, lam)
    alpha, steps = _schedule(alpha, steps)
    z, columns = _logits(theta, X), _transpose(X)  # An error this early is not alpha's fault.
    for step in range(steps):
        try:
            z = _logits(theta, X) if step > 0 else z
            slopes = _gradient(theta, _errors(z, y), columns, lam)
            theta = _finite([t - alpha * slope for t, slope in zip(theta, slopes)], "theta")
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
    return dict(z=z, a=_sigmoid(z), loss=_log_loss(z, y), da=da, dz=dz, dw=dw, db=dz)


# === The optimum, and more than two classes ===


def fit(X: list[list[float]], y: list[float], lam: float = 0.0) -> list[float]:
    """The θ that minimises the cost (1), as accurately as doubles allow. Raw features are fine.

    Where there is no such θ, it raises ValueError rather than return another. With one class, θ₀
    grows without end. At λ = 0 so do the weights if a plane separates the classes, and many θ tie
    if one column is a combination of others. Any λ > 0 cures these two.

    >>> [round(t, 4) for t in fit([[0], [0], [0], [1], [1]], [0, 0, 1, 0, 1])]  # −ln 2, ln 2
    [-0.6931, 0.6931]
    """
    X = _finite_matrix(X)
    y, lam = _labels(y, X), _strength(lam)
    if min(y) == max(y):
        raise ValueError(f"y has only one class, {int(y[0])}: add rows of the other")
    return _newton(_transpose(X), y, lam)


def one_vs_all(
    X: list[list[float]], y: "list[float] | list[str]", lam: float
) -> "tuple[list[float] | list[str], list[list[float]]]":
    """The sorted distinct labels, and for each a `fit` of that class against all the rest.

    Labels are numbers or strings. `lam` has no default, since some class is usually separable.

    >>> classes, thetas = one_vs_all([[0], [5], [9]], ["low", "mid", "high"], lam=0.1)
    >>> classes, predict_one_vs_all(classes, thetas, [[-1], [10]])
    (['high', 'low', 'mid'], ['low', 'high'])
    """
    X, labels, lam = _finite_matrix(X), _classes(y, "y"), _strength(lam)
    _same_length("y", len(labels), "X", len(X))
    classes = sorted(set(labels))
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {repr(classes[0])}: add rows of another")
    thetas = []
    for label in classes:
        try:
            thetas.append(fit(X, [1 if yi == label else 0 for yi in labels], lam))
        except ValueError as error:
            raise ValueError(f"class {repr(label)} against the rest: {error}") from None
    return classes, thetas


def predict_one_vs_all(
    classes: "list[float] | list[str]", thetas: list[list[float]], X: list[list[float]]
) -> "list[float | str]":
    """For each row, the class whose θ gives the largest logit. The first wins a tie.

    >>> predict_one_vs_all([3, 7], [[0, 1], [0, -1]], [[2], [-2], [0]])
    [3, 7, 3]
    """
    classes, X = _classes(classes, "classes"), _matrix(X)
    rows = _sequence(thetas, "thetas")
    _same_length("thetas", len(rows), "classes", len(classes))
    # Compare z, not h: logits of 40 and 50 both give h = 1.
    z = [_logits(_parameters(theta, X, f"thetas[{k}]"), X) for k, theta in enumerate(rows)]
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
    theta, X, y, lam = _problem(theta, X, y, lam, binary=False)
    errors = [z - yi for z, yi in zip(_logits(theta, X), y)]
    return _finite([(_dot(errors, errors) / 2.0 + _penalty(theta, lam)) / len(X)], "the cost")[0]


def squared_error_gradient(
    theta: list[float], X: list[list[float]], y: list[float], lam: float = 0.0
) -> list[float]:
    """The gradient of `squared_error_cost`: the very formula (2), with h = z.

    >>> squared_error_gradient([0, 1], [[1], [2]], [1, 4])
    [-1.0, -2.0]
    """
    theta, X, y, lam = _problem(theta, X, y, lam, binary=False)
    errors = [z - yi for z, yi in zip(_logits(theta, X), y)]
    return _gradient(theta, errors, _transpose(X), lam)


# === How `fit` gets there. Any solver that reaches the same θ is as right. ===

_RESOLVED = 2e-15  # A pivot under this share of its terms is mostly rounding error.


def _newton(raw: list[list[float]], y: list[float], lam: float) -> list[float]:
    """Newton's method: repeat θ ← θ − H⁻¹∇J, where H holds the second derivatives of J."""
    sizes = [1.0] + [_column_size(x, j) for j, x in enumerate(raw)]
    # A column far from 0, such as a timestamp, all but repeats the intercept. Centring it changes
    # only θ₀. The median, unlike the mean, does not follow outliers.
    centres = [float(sorted(x)[len(x) // 2]) for x in raw]
    columns = [[v - c for v in x] for x, c in zip(raw, centres)]
    theta = [math.log(sum(y) / (len(y) - sum(y)))] + [0.0] * len(raw)  # The best with no weights.
    change = refinement = math.inf
    # Ten iterations or so will do, unless the classes are almost separable. Far past 300, the
    # tails that drive the steps would underflow, and that looks like convergence.
    for iteration in range(300):
        z, close = _column_logits(theta, columns, y), change < 1e-6
        if close:  # H has stopped changing, and rounding in ∇J now limits the answer.
            slopes = _exact_gradient(theta, z, y, raw, centres, lam)
        else:
            slopes = _gradient(theta, _errors(z, y), columns, lam)
            factor, shares = _cholesky(_hessian(z, columns, lam))
        if iteration == 0:  # Columns that are weak before the labels have had any say.
            suspects = [j for j, share in enumerate(shares[1:]) if share < 1e-12]
        step, blurred = _solve(factor, slopes)
        weak = min(shares) < _RESOLVED
        if (weak and lam == 0.0) or not sum([abs(s) * x for s, x in zip(blurred, sizes)]) < 1e290:
            break
        if lam == 0.0:  # Does θ separate the classes, or does the way in which it is still moving?
            onward = [-s if abs(s) * size > 1e-6 else 0.0 for s, size in zip(step, sizes)]
            if _separates(z, y) or _separates(_column_logits(onward, columns, y), y):
                raise ValueError(_why_no_optimum([], lam))
        dz = _column_logits(blurred, columns, y)
        change = max([abs(dzi) / (1.0 + abs(zi)) for dzi, zi in zip(dz, z)])
        length = _step_length(theta, step, z, dz, y, lam) if change > 1e-3 else 1.0
        theta = _moved(theta, step, length)
        answer = [theta[0] - _dot(theta[1:], centres)] + theta[1:]
        # The cost is flat long before θ has all its digits. So stop on the step: when it is
        # negligible, or when exact gradients no longer halve it.
        previous, refinement = refinement, math.inf
        if close and change < 1e-6:
            refinement = max(_relative(step, answer, sizes))
        if refinement < 1e-14 or previous / 2.0 < refinement < math.inf:
            drift = _solve(factor, _gradient(theta, _jogs(z), columns, 0.0))[0]
            doubts = _relative([abs(d) + abs(s) for d, s in zip(drift, step)], answer, sizes)
            if not weak and max(doubts) < 1e-7:
                return answer
            suspects = suspects or [doubts.index(max(doubts)) - 1]
            break
    raise ValueError(_why_no_optimum(suspects, lam))


def _jogs(z: list[float]) -> list[float]:
    """Changes in h − y of ten rounding errors or so. If they move θ, doubles cannot place it."""
    return [1e-15 * math.sin(i * i) * _sigmoid(-abs(zi)) for i, zi in enumerate(z)]


def _relative(step: list[float], theta: list[float], sizes: list[float]) -> list[float]:
    """Each entry's change to a logit, over the terms that it is added to."""
    floor = max(1.0, abs(theta[0]))
    return [abs(s) * size / max(floor, abs(t) * size) for s, t, size in zip(step, theta, sizes)]


def _column_logits(theta: list[float], columns: list[list[float]], y: list[float]) -> list[float]:
    # The rows are made one at a time, so that X is not held twice.
    return _logits(theta, zip(*columns)) if columns else theta * len(y)  # type: ignore[arg-type]


def _step_length(
    theta: list[float],
    step: list[float],
    z: list[float],
    dz: list[float],
    y: list[float],
    lam: float,
) -> float:
    """1, halved for as long as it overshoots; or 2 where that is better, as in the tails."""

    def along(length: float) -> float:
        return _total_cost(_moved(theta, step, length), _moved(z, dz, length), y, lam)

    length, reached, ceiling = 1.0, along(1.0), along(0.0) * (1.0 + 1e-8)  # Allow for rounding.
    if reached < 0.97 * ceiling and along(2.0) < reached:
        return 2.0
    while not reached <= ceiling:
        length /= 2.0
        reached = along(length)
    return length


def _why_no_optimum(suspects: list[int], lam: float) -> str:
    if lam > 0.0:
        return "lam is too small for these features: raise it, or rescale them"
    remedy = "use a penalty such as lam=1.0"
    if suspects:
        cause = "is collinear, or too nearly so, with the intercept and the columns before it"
        return f"column {suspects[0]} of X (counting from 0) {cause}: drop it, or {remedy}"
    return f"the classes are separable, or too nearly so for doubles: {remedy}"


def _separates(z: list[float], y: list[float]) -> bool:
    """Whether these logits favour some row's label and oppose none: proof of no optimum."""
    return any(z) and all(zi >= 0.0 if yi else zi <= 0.0 for zi, yi in zip(z, y))


def _hessian(z: list[float], columns: list[list[float]], lam: float) -> list[list[float]]:
    """The lower triangle of Hⱼₖ = (1/m) Σ h(1 − h)xⱼxₖ, plus λ/m where j = k ≥ 1."""
    m = len(z)
    curvatures = [h * (1.0 - h) / m for h in [_sigmoid(-abs(zi)) for zi in z]]
    H = [[_sum(curvatures)]]
    for j, x in enumerate(columns):
        weighted = [c * v for c, v in zip(curvatures, x)]
        H.append([_sum(weighted)] + [_dot(weighted, other) for other in columns[: j + 1]])
        H[-1][-1] += lam / m
    return H


def _exact_gradient(
    theta: list[float],
    z: list[float],
    y: list[float],
    raw: list[list[float]],
    centres: list[float],
    lam: float,
) -> list[float]:
    """The gradient (2) for the centred columns, with no rounding in its products."""
    # h − y = high + low, where `low` also keeps the tail that is lost when h − y rounds to ±1.
    high, sides = _top_bits(_errors(z, y)), [1.0 if zi > 0.0 else 0.0 for zi in z]
    low = [side - yi - e + tail for side, yi, e, tail in zip(sides, y, high, _errors(z, sides))]
    low = _top_bits(low)
    slopes = [_sum(high + low)]
    for t, x, c in zip(theta[1:], raw, centres):
        top = _top_bits(x)
        rest = [v - part for v, part in zip(x, top)]
        slopes.append(_dot((high + low) * 2, top * 2 + rest * 2) + lam * t - c * slopes[0])
    return [slope / len(z) for slope in slopes]


def _top_bits(values: list[float]) -> list[float]:
    """Round to 26 bits (Veltkamp's split). The product of two such numbers is exact."""
    return [v * 134217729.0 - (v * 134217729.0 - v) for v in values]


def _cholesky(H: list[list[float]]) -> tuple[list[list[float]], list[float]]:
    """The triangle L with LLᵀ = H, and the share of each pivot's terms that did not cancel."""
    L: list[list[float]] = []
    shares = []  # Near 0 where a column is almost a combination of those before it.
    for row in H:
        left = _forward(L, row)
        pivot = row[-1] - _dot(left, left)
        terms = row[-1] + _sum([a * H[k][k] * a for k, a in enumerate(_backward(L, left))])
        shares.append(pivot / terms if pivot > 1e-320 else 0.0)
        L.append(left + [math.sqrt(max(pivot, _RESOLVED * terms, 1e-320))])
    return L, shares


def _solve(L: list[list[float]], b: list[float]) -> tuple[list[float], list[float]]:
    """The x with LLᵀx = b, and x plus what rounding may hide of it, as when a feature is 1e40."""
    half = _forward(L, b)
    x, noise = _backward(L, half), 1e-16 * max(map(abs, half))
    return x, [value + noise / row[-1] for value, row in zip(x, L)]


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


# === Input checks. A port can stop reading here. ===

_PLAIN = {float, int, bool}


def _plain(value: object) -> object:
    """NumPy's arrays and scalars as Python's lists and numbers; anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def _number(value: object, name: str, finite: bool = True) -> float:
    if type(value) is not float:
        value = _plain(value)
        if not isinstance(value, (float, int, bool)):
            raise TypeError(f"{name} must be a number, not {type(value).__name__}")
        try:
            value = float(value)
        except OverflowError:
            raise ValueError(f"{name} is too large for a float") from None
    if value != value or (finite and math.isinf(value)):
        raise ValueError(f"{name} is {value}: it must be a finite number")
    return value


def _label(value: object, name: str) -> float:
    label = _number(value, name)
    if label != 0.0 and label != 1.0:
        hint = "turn labels of -1 and +1 into 0 and 1" if label == -1 else "or use one_vs_all"
        raise ValueError(f"{name} is {value}: a label must be 0 or 1 ({hint})")
    return label


def _strength(value: object) -> float:
    lam = _number(value, "lam")
    if lam < 0.0:
        raise ValueError(f"lam is {lam}: it must be 0 or more")
    return lam


def _schedule(alpha: object, steps: object) -> tuple[float, int]:
    rate, count = _number(alpha, "alpha"), _number(steps, "steps")
    if rate <= 0.0:
        raise ValueError(f"alpha is {rate}: it must be more than 0")
    if count < 0.0 or count != int(count):
        raise ValueError(f"steps is {steps}: it must be a whole number, 0 or more")
    return rate, int(count)


def _sequence(values: object, name: str) -> list:  # type: ignore[type-arg]
    values = _plain(values)
    if not isinstance(values, (list, tuple)):
        raise TypeError(f"{name} must be a list, a tuple or an array, not {type(values).__name__}")
    return list(values)


def _vector(values: object, name: str) -> list[float]:
    items = _sequence(values, name)
    kinds = set(map(type, items))
    if kinds == {float} and _all_finite(items):
        return items
    if kinds == {int} and max(map(abs, items)) < 1e308:
        return list(map(float, items))
    return [_number(value, f"{name}[{i}]") for i, value in enumerate(items)]


def _matrix(X: object) -> list[list[float]]:
    """The rows of X. Plain ones are not copied, nor searched for NaN: `_logits` will meet it."""
    rows = _sequence(X, "X")
    if not rows:
        raise ValueError("X is empty: it needs at least one row")
    listed = set(map(type, rows)) <= {list, tuple}
    if not (listed and {type(v) for row in rows for v in row if type(v) is not float} <= _PLAIN):
        rows = [_vector(row, f"X[{i}]") for i, row in enumerate(rows)]
    if len(set(map(len, rows))) > 1:
        for i, row in enumerate(rows):
            _same_length(f"X[{i}]", len(row), "X[0]", len(rows[0]))
    return rows


def _finite_matrix(X: object) -> list[list[float]]:
    rows = _matrix(X)
    _logits([0.0] * (len(rows[0]) + 1), rows)
    return rows


def _parameters(theta: object, X: list[list[float]], name: str = "theta") -> list[float]:
    values, n = _vector(theta, name), len(X[0])
    if len(values) != n + 1:
        hint = "; if X has a column of ones, leave it out" if len(values) == n else ""
        raise ValueError(
            f"{name} has length {len(values)} but needs {n + 1}:"
            f" the intercept, then a weight for each of the {n} columns of X{hint}"
        )
    return values


def _labels(y: object, X: list[list[float]], binary: bool = True) -> list[float]:
    labels = _sequence(y, "y")
    _same_length("y", len(labels), "X", len(X))
    if not binary:
        return _vector(labels, "y")
    if set(map(type, labels)) <= _PLAIN and set(labels) <= {0, 1}:
        return labels
    return [_label(value, f"y[{i}]") for i, value in enumerate(labels)]


def _problem(
    theta: object, X: object, y: object, lam: object, binary: bool = True
) -> tuple[list[float], list[list[float]], list[float], float]:
    rows = _matrix(X)
    return _parameters(theta, rows), rows, _labels(y, rows, binary), _strength(lam)


def _classes(values: object, name: str) -> list:  # type: ignore[type-arg]
    labels = [_plain(value) for value in _sequence(values, name)]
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


def _column_size(column: list[float], j: int) -> float:
    size = float(max(max(column), -min(column)))
    if size > 1e150 or 0.0 < size < 1e-150:  # H holds its square.
        raise ValueError(f"column {j} of X has size {size}, beyond 1e-150 to 1e150: rescale it")
    return size


def _all_finite(values: list[float]) -> bool:
    return math.isfinite(sum(values)) or all(map(math.isfinite, values))  # The first is quicker.


def _finite(values: list[float], name: str) -> list[float]:
    if not _all_finite(values):
        raise ValueError(f"{name} overflows: rescale the inputs")
    return values


def _refuse_logits(theta: list[float], X: list[list[float]]) -> list[float]:
    """Name the cell that is not finite or, failing that, the row that overflows."""
    rows = [_vector(row, f"X[{i}]") for i, row in enumerate(X)]
    i = [math.isfinite(theta[0] + _dot(theta[1:], row)) for row in rows].index(False)
    raise ValueError(f"the logit of X[{i}] overflows: rescale theta or X")


# === Arithmetic, and stand-ins for what some interpreters lack ===


def _moved(values: list[float], step: list[float], length: float) -> list[float]:
    return [value - length * s for value, s in zip(values, step)]


def _transpose(X: list[list[float]]) -> list[list[float]]:
    cells, n = [], len(X[0])
    for row in X:
        cells += row
    return [cells[j::n] for j in range(n)]


def _exp(z: float) -> float:
    return math.exp(z) if z <= 709.782712893384 else math.inf  # math.exp raises instead.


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


def _sum(values: list[float]) -> float:
    """A sum whose error does not grow with its length. Not finite if it overflows."""
    try:
        return _fsum(values)
    except (OverflowError, ValueError):
        return math.nan


def _sum_of_products(a: list[float], b: list[float]) -> float:
    return _sum([p * q for p, q in zip(a, b)])


_fsum = getattr(math, "fsum", _compensated_sum)  # MicroPython lacks fsum and log1p.
_log1p = getattr(math, "log1p", _corrected_log1p)
_dot = getattr(math, "sumprod", _sum_of_products)  # New in Python 3.12.
