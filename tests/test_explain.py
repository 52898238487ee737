"""The working is read as a student with a calculator reads it: from the page alone."""

import ast
import random
import re
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from reference import Reference, close, mp, t_reach, t_tail
from test_reports import compiles

import pylinreg as plr

NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
OPERATIONS = {
    ast.Add: mp.fadd,
    ast.Sub: mp.fsub,
    ast.Mult: mp.fmul,
    ast.Div: mp.fdiv,
    ast.Pow: mp.power,
}


def calculator(keys):
    keys = re.sub(rf"√({NUMBER})", r"√(\1)", keys)
    text = keys.replace("×", "*").replace("²", "**2").replace("√", "sqrt")

    def value(node):
        if isinstance(node, ast.BinOp):
            return OPERATIONS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.UnaryOp):
            return -value(node.operand)
        if isinstance(node, ast.Call):
            return getattr(mp, node.func.id)(value(node.args[0]))
        return mp.mpf(ast.get_source_segment(text, node))

    return value(ast.parse(text, mode="eval").body)


def follows(value, shown):
    """Whether a value gives the digits shown, but for 1 in the last."""
    unit = mp.mpf(10) ** Decimal(shown).as_tuple().exponent
    return abs(value - mp.mpf(shown)) <= unit * (1 + 1e-9)


class Page:
    """The lines and tables of a working. Each line is checked as it is read."""

    def __init__(self, result):
        root = ElementTree.fromstring(plr.explain(result).summary("html"))
        self.text = "\n".join(e.text for e in root.iter() if e.text)
        self.tables, self.results, self.checked = [], {}, 0
        for table in root.iter("table"):
            rows = [[cell.text or "" for cell in row] for row in table]
            self.tables.append({head: cells for head, *cells in zip(*rows)})
        for line in self.text.splitlines():
            *parts, last = line.split(" = ")
            if parts and (result := re.match(rf"({NUMBER})($|,)", last)):
                self.results.setdefault(parts[0], []).append(result[1])
                if re.fullmatch(r"([-+×/²√().\d ]|ln|e[-+]\d)+", parts[-1]):
                    assert follows(calculator(parts[-1]), result[1]), line
                    self.checked += 1

    def number(self, name):
        return mp.mpf(self.results[name][0])

    def column(self, head, k=0):
        return [table[head] for table in self.tables if head in table][k]

    def numbers(self, head, k=0):
        return [mp.mpf(cell) for cell in self.column(head, k)]

    def has(self, name, *values):
        assert len(self.results[name]) == len(values), name
        for shown, value in zip(self.results[name], values):
            assert follows(value, shown), (name, shown, value)
            close(float(shown), value, 1e-3, 1e-9)

    def has_column(self, head, values, k=0):
        values = list(values)
        assert len(values) == len(self.column(head, k))
        assert all(map(follows, values, self.column(head, k))), head


def sample(seed, p):
    """Synthetic rows as they come in class, and as they come from instruments."""
    draw = random.Random(seed)
    places = draw.choice([0, 1, 2, 17])
    offset, unit = draw.choice([0, 0, 2000, 1.7e9]), draw.choice([1, 1, 1e-7, 1e8])
    X = [
        [round(draw.uniform(-5, 20), places) + offset * (j == 0) for j in range(p)]
        for _ in range(draw.randint(p + 3, 12))
    ]
    X = [[round(value, places) for value in row] for row in X]
    return X, [unit * round(draw.gauss(row[-1], 4), places) for row in X]


def check_inference(page, ref, chosen):
    errors = [ref.errors()[j] for j in chosen]
    w, reach = [ref.b[j] for j in chosen], t_reach(0.95, ref.df)
    page.has("SSE", ref.sse)
    page.has("SST", ref.tss)
    page.has("R²", 1 - ref.sse / ref.tss)
    page.has("sigma", mp.sqrt(ref.variance))
    page.has("SE", *errors)
    page.has("t", *(b / e for b, e in zip(w, errors)))
    page.has("p", *(t_tail(b / e, ref.df) for b, e in zip(w, errors)))
    page.has("95% low", *(b - reach * e for b, e in zip(w, errors)))
    page.has("95% high", *(b + reach * e for b, e in zip(w, errors)))


@pytest.mark.parametrize("seed", range(25))
def test_a_line(seed):
    X, values = sample(seed, 1)
    page, ref = Page(plr.ols(X, values)), Reference(X, values)
    assert page.checked == 16
    u, v, a, b = page.numbers("x"), page.numbers("y"), *map(page.number, "ab")
    page.has_column("x - x̄", (each - page.number("x̄") for each in u))
    page.has_column("y - ȳ", (each - page.number("ȳ") for each in v))
    page.has_column("ŷ", (a + b * each for each in u))
    page.has_column("e", (each - f for each, f in zip(v, page.numbers("ŷ"))))
    page.has("a", ref.b[0])
    page.has("b", ref.b[1])
    page.has("r", mp.sign(b) * mp.sqrt(1 - ref.sse / ref.tss))
    check_inference(page, ref, [1])


@pytest.mark.parametrize("seed", range(20))
def test_several_predictors_with_or_without_weights_and_an_intercept(seed):
    X, values = sample(seed, 2 + seed % 3)
    weights = [1 + i % 3 / 2 for i in range(len(X))] if seed % 2 else None
    options = {"weights": weights, "intercept": seed % 5 > 0}
    page, ref = Page(plr.ols(X, values, **options)), Reference(X, values, **options)
    data, sums, *stages, _, _ = page.tables
    heads, p = [head for head in data if head[0] == "x"], ref.p
    k = [mp.mpf(w) for w in data.get("weight", [1] * ref.n)]
    rows = [[] for _ in heads]
    for head, target in zip([*heads, "y"], list(sums)[1:]):
        for i, other in enumerate(heads):
            products = zip(k, map(mp.mpf, data[head]), map(mp.mpf, data[other]))
            assert follows(mp.fsum(map(mp.fprod, products)), sums[target][i])
            rows[i].append(mp.mpf(sums[target][i]))
    rows = [mp.matrix(row + [i == j for j in range(p)]) for i, row in enumerate(rows)]
    assert len(stages) == p
    for j, stage in enumerate(stages):
        shown = [row[1:] for row in zip(*stage.values())]
        new = [mp.matrix(list(map(mp.mpf, row))) for row in shown]
        for i, row in enumerate(rows):
            redone = row / row[j] if i == j else row - row[j] * new[j]
            assert all(map(follows, redone, shown[i]))
        rows = new
    close(page.numbers("w"), ref.b, 1e-5)
    check_inference(page, ref, range(p))


def test_long_and_wide_data_are_abridged_and_say_so():
    X, values, _ = plr.datasets.linear(3000, coefficients=range(9))
    fit = plr.ols(X, values)
    page = Page(fit)
    assert "5 of 3,000 rows" in page.text and "of 9 columns" in page.text
    assert len(str(plr.explain(fit)).splitlines()) < 170
    close(map(float, page.results["SE"]), fit.standard_errors[:5], 1e-5)
    streamed = Page(plr.Fit.from_moments(plr.Moments.of(x, y)))
    assert "kept only sums" in streamed.text
    check_inference(streamed, Reference(x, y), [1])


@pytest.mark.parametrize("method", ["closed", "ascent"])
@pytest.mark.parametrize("weights", [None, [1, 1, 1, 4, 4]])
def test_a_likelihood_fit(method, weights):
    ref = Reference(x, y, weights)
    page = Page(plr.maximum_likelihood(x, y, method=method, weights=weights))
    sigma = mp.sqrt(ref.sse / 5)
    height = mp.fsum(
        mp.log(mp.npdf(e, 0, sigma / w**0.5)) for e, w in zip(ref.e, ref.w)
    )
    page.has("σ", sigma)
    page.has("sigma", mp.sqrt(ref.sse / 3))
    page.has("ℓ", height)
    heights = page.numbers("ℓ")
    assert len(heights) > 4 and heights == sorted(heights)
    close(heights[-1], height, 1e-5)


def test_known_and_varying_sigma():
    Page(plr.maximum_likelihood(x, y, sigma=2)).has("z", mp.sqrt(10) / 2)
    group = [0, 0, 1, 1]
    page = Page(plr.maximum_likelihood(group, [4, 6, 10, 30], scale=group))
    assert "cannot be worked by hand" in page.text
    close(page.numbers("g"), [0, mp.log(10)], 1e-5, 1e-9)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rate": 0.02, "standardize": False},
        {"rate": 0.1, "start": [1, -2, 0.5], "momentum": 0.5},
        {"rate": 0.1, "intercept": False},
        {"loss": plr.absolute_loss, "gradient": "loops"},
        {"loss": plr.huber(2), "rate": plr.decaying(0.2, half_life=1)},
    ],
)
@pytest.mark.parametrize("size", [1, 3, 7])
def test_the_first_steps_of_a_descent_are_the_ones_that_it_took(size, options):
    X = [(1, 2.5), (2, 1), (3, 4), (4, 2), (6, 3.5), (7, 7), (8, 1)]
    path = plr.minibatch_descent(
        X, [2, 4, 5, 4, 7, 11, 9], size, epochs=5, tolerance=0, record="step", **options
    )
    page = Page(path)
    assert page.checked >= 12
    assert ("Standardising" in page.text) == options.get("standardize", True)
    letter = "b" if options.get("standardize", True) else "w"
    first = int(not options.get("intercept", True))
    for j, want in enumerate(path.history[3], first):
        close(float(page.results[f"{letter}{j}"][-1]), want, 1e-4, 1e-9)


def test_a_descent_by_hand_and_one_that_diverges():
    options = {"rate": 0.1, "epochs": 1, "shuffle": False, "standardize": False}
    page = Page(plr.stochastic_descent([1, 2], [3, 5], **options))
    page.has("w0", 0, mp.mpf("0.3"), mp.mpf("0.71"))
    page.has("w1", 0, mp.mpf("0.3"), mp.mpf("1.12"))
    with pytest.raises(plr.DivergenceError) as caught:
        plr.batch_descent([-1, 1], [1, 5], rate=3, standardize=False)
    Page(caught.value).has("w1", 0, 6, -6, 18)
    long = plr.batch_descent(*plr.datasets.linear(500, range(9))[:2])
    assert "5 of 500 rows" in Page(long).text and "of 9 columns" in Page(long).text


@pytest.mark.parametrize(
    ("fit", "words"),
    [
        (plr.ols(x, y).robust(), "errors are HC3, which cannot be worked"),
        (plr.ols(x, y).clustered([1, 1, 2, 2, 3]), "cannot be worked"),
        (plr.ols(x, [0.1 * v for v in x]), "Perfect fit"),
        (plr.ols(x, [0.1] * 5), "y is constant"),
        (plr.ols([1, 2], [3, 5]), "as many coefficients as rows"),
    ],
)
def test_it_stops_where_the_working_would_not_be_the_fits(fit, words):
    page = Page(fit)
    assert words in page.text and "SE" not in page.results and "b" in page.results


@pytest.mark.parametrize(
    "result",
    [
        plr.ridge(x, y, 1),
        plr.random_search(x, y, epochs=3),
        plr.batch_descent(x, y, epochs=1, gradient=lambda X, y, w: [1, 1]),
        [1.4, 1],
    ],
)
def test_what_it_cannot_explain_is_refused(result):
    with pytest.raises(plr.InputError, match="no working to show"):
        plr.explain(result)


def test_the_slope_in_the_datas_own_words():
    table = {"age": x, "cost": [-v for v in y], "g": [*"aabbb"]}
    for right, words in [
        ("age", "Where age is 1 higher, cost is on average 1 lower"),
        ("g", "Where g is b rather than a, cost is on average 2.333 lower"),
    ]:
        assert words in Page(plr.lm(f"cost ~ {right}", table)).text


def test_every_style_keeps_names_as_text_and_the_latex_compiles(tmp_path):
    name = r"<b>R&D_{%}\ σ≥"
    results = [
        plr.ols({name: x}, y),
        plr.maximum_likelihood({name: x, "z": [1, 0, 0, 1, 1]}, y, weights=x),
        plr.stochastic_descent({name: x}, y, momentum=0.5, epochs=1),
    ]
    for result in results:
        working = plr.explain(result)
        assert name in Page(result).text and "<b>" not in working.summary("markdown")
        assert max(map(len, str(working).splitlines())) <= 82
    compiles("\n\n".join(plr.explain(r).summary("latex") for r in results), tmp_path)
