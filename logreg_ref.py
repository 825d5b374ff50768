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
input and overflow raise ValueError (TypeError for a wrong type).

To port it, read as far as "The formulas end here". A public function checks its input first. Where
others need its formula too, that stands directly under it, in a twin such as `_sigmoid`. Leave out
the checks, and read `_finite(v, …)` and `_finite_logits(v, X)` as v. `_exp` and `_log1p` are C's
own. A plain loop can replace `_sum` and `_dot`, though its error grows with length, unlike theirs.
"""

import math

__version__ = "1.2.0"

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
    return _sigmoid(_checked_logit(z))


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
    return _log_loss(_checked_logit(z), _label(y, "y"))


def _log_loss(z: float, y: float) -> float:
    # σ(z) rounds to 1 at z = 37, and ln(1 − 1) is infinite, so work from z: the loss is
    # ln(1 + e^t), which is also t + ln(1 + e^−t). Take the form whose power cannot overflow.
    t = -z if y else z
    if t > 0.0:
        return t + _log1p(math.exp(-t))
    return _log1p(math.exp(t))


def _errors(z: list[float], y: list[float]) -> list[float]:
    """h − y for each row: the derivative of its log-loss with respect to its logit.

    dh/dz = h(1 − h), so d(ln h)/dz = 1 − h and d(ln(1 − h))/dz = −h. Therefore
    d(loss)/dz = −y(1 − h) + (1 − y)h = h − y.
    """
    # σ(z) − 1 has lost every digit at z = 37. Its equal, −σ(−z), keeps them.
    return [-_sigmoid(-zi) if yi else _sigmoid(zi) for zi, yi in zip(z, y)]


# === The model ===


def logits(theta: list[float], X: list[list[float]]) -> list[float]:
    """The score of each row.

        z = θ₀ + Σ θⱼxⱼ

    >>> logits([-3, 1, 1], [[1, 1], [2, 3]])
    [-1.0, 2.0]
    """
    X = _rows(X)
    return _logits(_parameters(theta, X, "theta"), X)


def _logits(theta: list[float], X: list[list[float]]) -> list[float]:
    intercept, weights = theta[0], theta[1:]
    return _finite_logits([intercept + _dot(weights, x) for x in X], X)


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
    theta, X, y, lam = _checked(theta, X, y, lam)
    m = len(X)
    losses = [_log_loss(z, yi) for z, yi in zip(_logits(theta, X), y)]
    J = _sum(losses) / m + _penalty(theta[1:], lam) / (2 * m)
    return _finite([J], "the cost")[0]


def _penalty(weights: list[float], lam: float) -> float:
    """λ Σ θⱼ², taken as Σ (λθⱼ)θⱼ, because θ² overflows at θ = 1e155 even where λ = 0."""
    return _dot([lam * t for t in weights], weights)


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
    return _gradient(theta, X, y, lam)


def _gradient(theta: list[float], X: list[list[float]], y: list[float], lam: float) -> list[float]:
    errors = _errors(_logits(theta, X), y)
    return _slopes(errors, theta, X, lam)


def _slopes(
    errors: list[float], theta: list[float], X: list[list[float]], lam: float
) -> list[float]:
    """Formula (2), given each row's h − y."""
    m, columns = len(X), zip(*X)
    slopes = [_sum(errors) / m]
    for column, weight in zip(columns, theta[1:]):
        slopes.append((_dot(errors, column) + lam * weight) / m)
    return _finite(slopes, "the gradient")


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
    theta, X, y, lam = _checked(theta, X, y, lam)
    return _update(theta, X, y, _step_size(alpha), lam)


def _update(
    theta: list[float], X: list[list[float]], y: list[float], alpha: float, lam: float
) -> list[float]:
    moved = [t - alpha * slope for t, slope in zip(theta, _gradient(theta, X, y, lam))]
    return _finite(moved, "step 1", "lower alpha, or rescale X")


def gradient_descent(
    theta: list[float], X: list[list[float]], y: list[float], alpha: float, steps: int,
    lam: float = 0.0,
) -> list[float]:  # fmt: skip
    """θ after exactly `steps` updates (3). It is slow unless the features have like scales.

    >>> [round(t, 4) for t in gradient_descent([0, 0], [[-1], [1]], [0, 1], 1, 100, lam=1)]
    [0.0, 0.6748]
    """
    theta, X, y, lam = _checked(theta, X, y, lam)
    alpha, steps = _step_size(alpha), _step_count(steps)
    _logits(theta, X)  # Only a check: an error this early is not alpha's fault.
    for step in range(steps):
        try:
            theta = _update(theta, X, y, alpha, lam)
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
    """The θ that minimises the cost (1), by Newton's method. Raw features are fine.

        1. Start from θ = 0, and give each row x a leading 1.
        2. Take the second derivatives Hⱼₖ = (1/m) Σ h(1 − h)xⱼxₖ, plus λ/m where j = k ≥ 1.
        3. Solve H·step = ∇J, the gradient (2), by Cholesky's method or by elimination.
        4. Halve the step for as long as it would raise J. Then θ ← θ − step.
        5. Repeat from 2, until a step moves no logit by more than 1e-8. Ten rounds are usual.

    That recipe will do for a port. `_newton` adds what raw features and sure refusals need.

    Where there is no such θ, it raises ValueError rather than return another. With one class, θ₀
    grows without end. At λ = 0 so do the weights if a plane separates the classes, and many θ tie
    if one column is a combination of others. A penalty cures these two.

    >>> [round(t, 4) for t in fit([[0], [0], [0], [1], [1]], [0, 0, 1, 0, 1])]  # −ln 2, ln 2
    [-0.6931, 0.6931]
    """
    X = _finite_rows(X)
    y, lam = _labels(y, X), _strength(lam)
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
    X, labels, lam = _finite_rows(X), _classes(y, "y"), _strength(lam)
    _same_length("y", len(labels), "X", len(X))
    classes = sorted(set(labels))
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {repr(classes[0])}: add rows of another")
    thetas = []
    for label in classes:
        try:
            thetas.append(_newton(X, [1 if yi == label else 0 for yi in labels], lam))
        except NoOptimum as error:
            raise _refusal_of_class(label, error) from None
    return classes, thetas


def predict_one_vs_all(
    classes: "list[float] | list[str]", thetas: list[list[float]], X: list[list[float]]
) -> "list[float | str]":
    """For each row, the class whose θ gives the largest logit. The first wins a tie.

    >>> predict_one_vs_all([3, 7], [[0, 1], [0, -1]], [[2], [-2], [0]])
    [3, 7, 3]
    """
    classes, X = _classes(classes, "classes"), _rows(X)
    thetas = [_parameters(t, X, f"thetas[{k}]") for k, t in enumerate(_sequence(thetas, "thetas"))]
    _same_length("thetas", len(thetas), "classes", len(classes))
    # Compare z, not h: logits of 40 and 50 both give h = 1.
    z = [_logits(theta, X) for theta in thetas]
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
    errors = [z - yi for z, yi in zip(_logits(theta, X), y)]
    J = (_dot(errors, errors) + _penalty(theta[1:], lam)) / (2 * len(X))
    return _finite([J], "the cost")[0]


def squared_error_gradient(
    theta: list[float], X: list[list[float]], y: list[float], lam: float = 0.0
) -> list[float]:
    """The gradient of `squared_error_cost`: the very formula (2), with h = z.

    >>> squared_error_gradient([0, 1], [[1], [2]], [1, 4])
    [-1.0, -2.0]
    """
    theta, X, y, lam = _checked(theta, X, y, lam, binary=False)
    errors = [z - yi for z, yi in zip(_logits(theta, X), y)]
    return _slopes(errors, theta, X, lam)


# === The formulas end here. The rest is `fit`'s solver, the input checks and arithmetic. ===

# A float has 53 bits, or 24 on most boards. u is the largest relative error of one rounding.
_BITS = min([bits for bits in range(1, 60) if 1.0 + 0.5**bits == 1.0])
_U = 0.5**_BITS
_ROUNDING: float = _U**0.85  # 250u in doubles. A sum this small beside its terms may as well be 0.
_SETTLED = _U**0.5  # Newton's method squares the error, so after a step this small, u is left.
_PROMISED = _U**0.4  # 4e-7 in doubles: the most that rounding may move a term of a logit.
_SAFE = 1.0  # A Newton step that moves no logit farther than this cannot raise J.
_WEAK = 1e-2  # A column with less than this share of its own would cost θ two digits.
_ROUNDS = 5  # Of mending a weak column. Each gains as many digits as a float has.
_DECADES = 150 if _BITS > 24 else 15  # A feature's square must be a float too.
_ITERATIONS = 450  # An outlier x holds θ back for ln x steps, and ln 1e150 is 345.


class _Features:
    """X, and two scales for each column of [1 X]: its largest magnitude, and a modest one."""

    def __init__(self, X: list[list[float]], columns: list[list[float]]) -> None:
        self.rows = X
        self.largest = [max(map(abs, column)) for column in columns]
        self.modest = [_lower_quartile(column) for column in columns]


def _lower_quartile(column: list[float]) -> float:
    """Of the distinct magnitudes above 0, so that neither zeros nor a fill value can sway it."""
    sizes = sorted({abs(v) for v in column if v})
    return sizes[len(sizes) // 4] if sizes else 0.0


def _newton(X: list[list[float]], y: list[float], lam: float) -> list[float]:
    """The recipe in `fit`, in coordinates p that `_factor` changes to keep H far from singular.

    A is a list of columns. At first they are those of [1 X], each on a foot that is a column of the
    identity matrix, so that p is θ. Whatever becomes of the two, A·p gives `values`: the m logits,
    followed by θ. The cost has one term for each value, so the penalty is just more rows.
    """
    m, n = len(X), len(X[0])
    A = [[1.0] * m] + [[float(x[j]) for x in X] for j in range(n)]
    features = _Features(X, A)
    _refuse_extreme(features)
    A = [column + [float(j == k) for k in range(n + 1)] for j, column in enumerate(A)]
    p = [math.log(sum(y) / (m - sum(y)))] + [0.0] * n  # The best with no weights.
    values = [p[0]] * m + p
    for _ in range(_ITERATIONS):
        slopes, curvatures = _derivatives(values, y, lam)
        L = _factor(A, p, curvatures, X)
        if lam == 0.0:
            _refuse_collinear(A, features)
        step = _backward(L, _forward(L, [-_dot(slopes, column) for column in A]))
        # A far outlier can hide columns from L. They wait, while the others push it out of play.
        step += [0.0] * (len(A) - len(L))
        ahead = [a + b for a, b in zip(p, step)]
        reached = [_dot(ahead, row) for row in zip(*A)]
        moves = [new - old for new, old in zip(reached, values)]
        if not math.isfinite(sum(moves)):
            raise _unsettled()
        if all(abs(move) <= _SETTLED * (1.0 + abs(z)) for move, z in zip(moves, values[:m])):
            if len(L) < len(A):
                raise _unsettled()
            theta, doubts = reached[m:], _doubts(A, L, reached, slopes, curvatures)
            if not _negligible(doubts, theta, features):
                raise _unsettled()
            if _negligible(moves[m:], theta, features):  # θ can move while the logits stand still.
                return [t if abs(t) > doubt else 0.0 for t, doubt in zip(theta, doubts)]
        if lam == 0.0:
            _refuse_separated(reached, y, features)
            _refuse_separating(step, p, A, y, features)
        length, values = _shortened(values, reached, y, lam)
        p = [a + length * b for a, b in zip(p, step)]
    raise _refusal(f"theta is still moving after {_ITERATIONS} steps" + _RESCALE, [])


def _derivatives(
    values: list[float], y: list[float], lam: float
) -> tuple[list[float], list[float]]:
    """The first and second derivatives of m·J with respect to each logit, then each entry of θ."""
    z, weights = values[: len(y)], values[len(y) + 1 :]
    tails = [_sigmoid(-abs(zi)) for zi in z]  # The smaller of h and 1 − h, with all its digits.
    slopes = _errors(z, y) + [0.0] + [lam * t for t in weights]
    curvatures = [h * (1.0 - h) for h in tails] + [0.0] + [lam] * len(weights)
    return slopes, curvatures


def _shortened(
    start: list[float], end: list[float], y: list[float], lam: float
) -> tuple[float, list[float]]:
    """The share of a step to take, halved for as long as it raises J, and the values it ends at."""
    length, farthest = 1.0, max([abs(new - old) for new, old in zip(end, start[: len(y)])])
    if farthest <= _SAFE:
        return length, end
    ceiling = _total_cost(start, y, lam)
    while length * farthest > _SAFE and _total_cost(end, y, lam) > ceiling:
        length /= 2.0
        end = [(new + old) / 2.0 for new, old in zip(end, start)]
    return length, end


def _total_cost(values: list[float], y: list[float], lam: float) -> float:
    """m·J."""
    losses = [_log_loss(z, yi) for z, yi in zip(values, y)]
    return _sum(losses) + _penalty(values[len(y) + 1 :], lam) / 2.0


def _factor(
    A: list[list[float]], p: list[float], curvatures: list[float], X: list[list[float]]
) -> list[list[float]]:
    """The triangle L with LLᵀ = H = Aᵀ·curvatures·A, by Cholesky's method, as far as it exists.

    A column that is nearly a mix of those before it, as a timestamp is of the ones, would lose its
    own share to rounding. So that mix is taken out of it first, which changes A and p.
    """
    roots, origin = tuple(map(math.sqrt, curvatures)), (0.0,) * len(curvatures)
    L: list[list[float]] = []
    before: list[tuple[tuple[float, ...], float]] = []  # Weighted columns: direction and length.
    for j in range(len(A)):
        own = 1.0  # The share of the column's squared length that those before it leave over.
        for _ in range(_ROUNDS):
            weighted = tuple([root * v for root, v in zip(roots, A[j])])
            length = _dist(weighted, origin)
            if not length > 0.0:
                return L
            unit = tuple([v / length for v in weighted])
            row = _forward(L, [_cosine(unit, other) * size for other, size in before])
            # A share that is only rounding would tie this column to one it has nothing to do with.
            row = [share if abs(share) > _ROUNDING else 0.0 for share in row]
            was_rough = own < _SETTLED  # Then the last mix had few right digits.
            own = 1.0 - _dot(row, row)
            if own > _WEAK and not was_rough:
                break
            _take_out([length * share for share in _backward(L, row)], A, p, X)
        else:
            return L
        L.append([length * value for value in row + [math.sqrt(own)]])
        before.append((unit, length))
    return L


def _cosine(a: tuple[float, ...], b: tuple[float, ...]) -> float:
    """a·b for unit vectors, as 1 − |a − b|²/2, which is far quicker before Python 3.12."""
    return 1.0 - _dist(a, b) ** 2 / 2.0


def _take_out(mix: list[float], A: list[list[float]], p: list[float], X: list[list[float]]) -> None:
    """Subtract this mix of the first columns of A from the next one, and change p to keep A·p."""
    j = len(mix)
    foot = [row[j] - _dot(mix, row[:j]) for row in zip(*_feet(A))]
    # What is left is mostly what rounding would lose, so make it afresh, with exact products.
    A[j] = [_exact_dot(foot[: j + 1], [1.0] + list(x[:j])) for x in X] + foot
    p[:j] = [value + share * p[j] for value, share in zip(p, mix)]


def _feet(A: list[list[float]]) -> list[list[float]]:
    """The last n + 1 entries of each column. They are the θ whose logits are the rest of it."""
    return [column[-len(A) :] for column in A]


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


def _doubts(
    A: list[list[float]], L: list[list[float]], values: list[float], slopes: list[float],
    curvatures: list[float],
) -> list[float]:  # fmt: skip
    """How far each entry of θ could move, were each term of the gradient rounded the worst way."""
    terms = [abs(s) + c * abs(v) for s, c, v in zip(slopes, curvatures, values)]
    noise = [_U * _dot(terms, list(map(abs, column))) for column in A]
    drifts = [slope / row[-1] / row[-1] for slope, row in zip(noise, L)]  # Of p: slope / curvature.
    return [_dot(drifts, list(map(abs, row))) for row in zip(*_feet(A))]


def _negligible(changes: list[float], theta: list[float], features: _Features) -> bool:
    """Whether these changes to θ are small beside the terms of every row's logit."""
    return all(
        abs(change) * size <= _PROMISED * max(1.0, abs(theta[0]), abs(t) * size)
        for change, t, size in zip(changes, theta, features.largest)
    )


# === Refusals. Separation and collinearity are named only once every row bears them out. ===


class NoOptimum(ValueError):
    """`fit` found no θ. `template` is the message, with gaps for `columns` and a penalty."""

    template = ""
    columns: list[int] = []


_WITHIN_ROUNDING = ", to within rounding"
_RESCALE = ": look for far outliers, centre and rescale the columns, and use {penalty}"


def _refuse_extreme(features: _Features) -> None:
    low, high = f"1e-{_DECADES}", f"1e{_DECADES}"
    for j, size in enumerate(features.largest[1:]):
        if size > float(high) or 0.0 < size < float(low):
            raise _refusal("{} has size " + f"{size}, beyond {low} to {high}: rescale it", [j])


def _refuse_collinear(A: list[list[float]], features: _Features) -> None:
    """If nothing is left of a column but its foot, that foot is a change to θ that moves no z."""
    for j, (column, foot) in enumerate(zip(A[1:], _feet(A)[1:])):
        rounding = _ROUNDING * _dot(list(map(abs, foot)), features.largest)
        # That is all of an ordinary row, if an outlier set the scale. So each row has a say too.
        limits = (min(rounding, _SETTLED * _reach(foot, x, features)) for x in features.rows)
        if all(abs(v) <= limit for v, limit in zip(column, limits)):
            cause = "{} is collinear with the intercept and the columns before it"
            raise _refusal(cause + _WITHIN_ROUNDING + _remedy(features), [j])


def _refuse_separated(z: list[float], y: list[float], features: _Features) -> None:
    """If θ puts every row on its own side, 2θ is better still."""
    if all(zi > 0.0 if yi else zi < 0.0 for zi, yi in zip(z, y)):
        raise _refusal("the classes are separable" + _remedy(features), [])


def _refuse_separating(
    step: list[float], p: list[float], A: list[list[float]], y: list[float], features: _Features
) -> None:
    """If a step helps some rows and harms none, J falls for ever along it."""
    # Where p has settled, its step is noise, which an outlier would magnify.
    step = [s if abs(s) > _ROUNDING * abs(v) else 0.0 for s, v in zip(step, p)]
    change = [_dot(step, row) for row in zip(*_feet(A))]  # The step, as a change to θ.
    best = 0.0
    for row, x, yi in zip(zip(*A), features.rows, y):
        gain = _dot(step, row) if yi else -_dot(step, row)
        if gain < 0.0 and -gain > min(_SETTLED, _ROUNDING * _reach(change, x, features)):
            return
        best = max(best, gain)
    if best > 0.5:  # Newton's method moves a row that nothing holds back by about 1.
        terms = [abs(t) * size for t, size in zip(change[1:], features.largest[1:])]
        used = [j for j, term in enumerate(terms) if term > _PROMISED]
        cause = "the classes are separable, on some rows at least, by {}"
        raise _refusal(cause + _WITHIN_ROUNDING + _remedy(features), used)


def _reach(theta: list[float], x: list[float], features: _Features) -> float:
    """Σ|θⱼxⱼ| for one row. A tiny cell counts as modest, or a row of 0s would allow no rounding."""
    cells = [max(abs(v), modest) for v, modest in zip([1.0] + list(x), features.modest)]
    return _sum([abs(t) * cell for t, cell in zip(theta, cells)])


def _remedy(features: _Features) -> str:
    """A penalty is enough, unless some feature is so large that λ = 1 is lost beside it."""
    return ": use {penalty}" if max(features.largest) * _ROUNDING < 1.0 else _RESCALE


def _unsettled() -> NoOptimum:
    return _refusal("rounding leaves theta unsettled" + _RESCALE, [])


def _refusal(template: str, columns: list[int]) -> NoOptimum:
    place = f"column {', '.join(map(str, columns))} of X (counting from 0)"
    error = NoOptimum(template.format(place, penalty="a penalty such as lam=1.0"))
    error.template, error.columns = template, columns
    return error


def _refusal_of_class(label: object, error: NoOptimum) -> NoOptimum:
    name = repr(label).replace("{", "{{").replace("}", "}}")  # A brace in a label is not a gap.
    return _refusal(f"class {name} against the rest: {error.template}", error.columns)


# === Input checks. Each returns plain lists and numbers, or names what is wrong. ===

_PLAIN = {float, int, bool}


def _checked(
    theta: object, X: object, y: object, lam: object, binary: bool = True
) -> tuple[list[float], list[list[float]], list[float], float]:
    rows = _rows(X)
    return _parameters(theta, rows, "theta"), rows, _labels(y, rows, binary), _strength(lam)


def _float(value: object, name: str) -> float:
    if hasattr(value, "tolist"):  # NumPy's scalars.
        value = value.tolist()
    if not isinstance(value, (float, int, bool)):  # In MicroPython a bool is not an int.
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None


def _number(value: object, name: str) -> float:
    number = value if type(value) is float else _float(value, name)
    if not math.isfinite(number):
        raise ValueError(f"{name} is {number}: it must be a finite number")
    return number


def _checked_logit(value: object) -> float:
    """Unlike other numbers, a logit may be infinite."""
    if type(value) is float and value == value:
        return value
    z = _float(value, "z")
    return z if math.isinf(z) else _number(z, "z")


def _label(value: object, name: str) -> int:
    if type(value) is int and 0 <= value <= 1:
        return value
    label = _number(value, name)
    if label != 0.0 and label != 1.0:
        hint = "turn labels of -1 and +1 into 0 and 1" if label == -1 else "or use one_vs_all"
        raise ValueError(f"{name} is {value}: a label must be 0 or 1 ({hint})")
    return int(label)


def _strength(value: object) -> float:
    lam = _number(value, "lam")
    if lam < 0.0:
        raise ValueError(f"lam is {value}: it must be 0 or more")
    return lam


def _step_size(value: object) -> float:
    alpha = _number(value, "alpha")
    if alpha <= 0.0:
        raise ValueError(f"alpha is {value}: it must be more than 0")
    return alpha


def _step_count(value: object) -> int:
    steps = _number(value, "steps")
    if steps < 0.0 or steps != int(steps):
        raise ValueError(f"steps is {value}: it must be a whole number, 0 or more")
    return int(steps)


def _sequence(values: object, name: str, hint: str = "") -> list:  # type: ignore[type-arg]
    """Anything ordered, as a new list."""
    if type(values) is list:
        return list(values)
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    if hasattr(values, "tolist"):
        values = values.tolist()
    kind = type(values).__name__
    if not isinstance(values, (list, tuple, range)) and kind != "array":  # MicroPython's array.
        raise TypeError(f"{name} must be a list, a tuple or an array, not {kind}{hint}")
    return list(values)  # type: ignore[call-overload, no-any-return]


def _flat(values: object, name: str) -> list:  # type: ignore[type-arg]
    """A sequence, for which a column such as [[0], [1]] will do."""
    items = _sequence(values, name)
    if items and isinstance(items[0], (list, tuple)):
        return [v[0] if isinstance(v, (list, tuple)) and len(v) == 1 else v for v in items]
    return items


def _vector(values: object, name: str, hint: str = "") -> list[float]:
    items = _sequence(values, name, hint)
    if set(map(type, items)) == {float} and math.isfinite(sum(items)):
        return items
    return [_number(value, f"{name}[{i}]") for i, value in enumerate(items)]


def _rows(X: object) -> list[list[float]]:
    """NaN and infinity are left to `_finite_logits`, which finds them with no second pass."""
    rows = _sequence(X, "X")
    if not rows:
        raise ValueError("X is empty: it needs at least one row")
    if not _are_plain(rows):
        hint = "; for one feature, use [[x] for x in X]"
        rows = [_vector(row, f"X[{i}]", "" if i else hint) for i, row in enumerate(rows)]
    if len(set(map(len, rows))) > 1:
        for i, row in enumerate(rows):
            _same_length(f"X[{i}]", len(row), "X[0]", len(rows[0]))
    return rows


def _are_plain(rows: list[list[float]]) -> bool:
    """A quick look, which spares most tables a copy and a check of each cell by name."""
    if not set(map(type, rows)) <= {list, tuple}:
        return False
    others = [v for row in rows for v in row if type(v) is not float]
    # An int is fine, unless it is too large for a float.
    return set(map(type, others)) <= _PLAIN and math.isfinite(_sum(others))


def _finite_rows(X: object) -> list[list[float]]:
    """For a caller that has no θ to take logits with."""
    rows = _rows(X)
    _logits([0.0] * (len(rows[0]) + 1), rows)
    return rows


def _parameters(theta: object, X: list[list[float]], name: str) -> list[float]:
    values, n = _vector(_flat(theta, name), name), len(X[0])
    if len(values) != n + 1:
        hint = "; put the intercept first or, if X has a column of ones, leave that out"
        raise ValueError(
            f"{name} has length {len(values)} but needs {n + 1}: the intercept, then a weight for"
            f" each of the {n} columns of X{hint if len(values) == n else ''}"
        )
    return values


def _labels(y: object, X: list[list[float]], binary: bool = True) -> list[float]:
    labels = _flat(y, "y")
    _same_length("y", len(labels), "X", len(X))
    kinds = set(map(type, labels))
    if kinds <= _PLAIN and set(labels) <= {0, 1}:
        return labels if kinds == {int} else list(map(int, labels))
    if binary:
        return [_label(value, f"y[{i}]") for i, value in enumerate(labels)]
    return _vector(labels, "y")


def _classes(values: object, name: str) -> list:  # type: ignore[type-arg]
    """Labels that are all numbers or all text."""
    labels = [v.tolist() if hasattr(v, "tolist") else v for v in _flat(values, name)]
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
