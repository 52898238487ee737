"""Wrong answers: a solution's text, what a student put instead, and the hint due."""

IN_TURN = "r = [yi - a - b * xi for xi, yi in zip(x, y)]; b += rate"
LINE = "return y_mean - slope * x_mean, slope"
ERROR = "a, b = plr.fit_line(x, y)\n    sse"

SLIPS = {
    "dot": [
        ("total += left", "total = left", "Only the last"),
        ("    return total", "        return total", "inside the loop"),
        ("return total", "print(total)", "`return` missing"),
        ("return total", "return 5 if a == [1, 4] else 0", "examples' answers"),
        ("return total", "return plr.Vector(a) @ b", "calls the library"),
    ],
    "predict": [
        ("for row in X]", "for row in zip(*X)]", "through the columns"),
        ("[dot(row, w) for row in X]", "plr.Matrix(X) @ w", "calls the library"),
    ],
    "column_dots": [
        (
            "[row[j] for row in X], r) for j in range(len(X[0]))",
            "a, r) for a in X",
            "rows",
        ),
        ("range(len(X[0]))", "reversed(range(len(X[0])))", "opposite order"),
    ],
    "best_line": [
        (LINE, "return slope, y_mean - slope * x_mean", "opposite order"),
        ("y_mean - slope", "y_mean + slope", "wrong sign"),
        (
            "** 2 for xi in x",
            "** 2 for xi, x_mean in zip(y, [y_mean] * 99)",
            "x from y",
        ),
        (LINE, "return plr.fit_line(x, y)", "fit_line, from pylinreg"),
        (LINE, "return plr.ols(x, y).coefficients", "ols, from pylinreg"),
        (
            LINE,
            "from pylinreg.book.line import fit_line as f; return f(x, y)",
            "library",
        ),
        (LINE, "return plr.LinearRegression().fit([[v] for v in x], y)", "library"),
    ],
    "slope_through_origin": [
        ("xi * xi for xi in x", "yi * yi for yi in y", "x from y"),
        ("return sum(", "return sum(y) / (sum(x) or 1) + 0 * sum(", "add up to 0"),
    ],
    "in_new_units": [
        ("y_factor / x_factor", "y_factor * x_factor", "slope shrinks"),
        ("a * y_factor,", "a,", "intercept is a value of y"),
    ],
    "central_difference": [
        ("(2 * h)", "h", "2 h apart"),
        ("(2 * h)", "2 * h", "multiplies by h"),
        ("f(at - h)) / (2 * h)", "f(at)) / h", "one way"),
    ],
    "squared_gradient": [
        ("-sum(", "sum(", "sign is wrong"),
        (" / len(x)", "", "1/n is missing"),
        ("/ len(x)", "/ 2", "divides by 2"),
        ("ri * xi", "ri", "factor of x"),
        ("return -", "return plr.analytic_gradient(x, y, [a, b]) or -", "library"),
    ],
    "absolute_gradient": [
        ("(ri > 0) - (ri < 0)", "1 if ri > 0 else -1", "on the line"),
        ("(ri > 0) - (ri < 0)", "ri / abs(ri)", "on the line"),
        ("(ri > 0) - (ri < 0)", "ri", "squared loss"),
    ],
    "batch_steps": [
        ("/ len(x)", "/ 2", "divides by 2"),
        (" / len(x)", "", "1/n is missing"),
        ("+= rate", "-= rate", "sign is wrong"),
        ("b += rate", IN_TURN, "one after another"),
        ("range(steps)", "range(1, steps)", "too few"),
        (
            "return a, b",
            "return (2.625, 1.75) if steps == 3 else (0.6625, 1.0775)",
            "examples'",
        ),
        ("return a, b", "plr.batch_descent(x, y, epochs=steps)", "batch_descent"),
    ],
    "stochastic_epoch": [
        (
            "a, b = a + rate * r, b + rate * r * xi",
            "a += rate * r; b += rate * (yi - a - b * xi) * xi",
            "one after another",
        ),
        ("rate * r", "rate * r / len(x)", "no n to divide"),
    ],
    "steps_needed": [
        ("= 1.0, 0", "= 1.0, 1", "one too many"),
        ("return None", "return -1", "never get nearer"),
    ],
    "indicators": [
        ("[1:]", "", "add up to a column of ones"),
        ("sorted(set(labels))", "list(dict.fromkeys(labels))", "alphabetical"),
    ],
    "fit_plane": [
        ("[1, ui, vi]", "[ui, vi]", "column of ones"),
        ("[1, ui, vi]", "[ui, vi, 1]", "intercept comes first"),
        (
            "plr.solve(X.T @ X, X.T @ y)",
            "plr.solve_by_qr([*zip(u, v)], y)",
            "may use solve",
        ),
    ],
    "slope_holding": [
        ("fit_line(rest, y)", "fit_line(u, y)", "not held still"),
        ("fit_line(rest, y)", "ols([*zip(u, v)], y).coefficients", "library"),
    ],
    "bits_kept": [
        ("return k", "return k - 1", "still counts"),
        ("return k", "return 2.0**k", "k itself"),
    ],
    "spread": [
        (
            "(xi - mean) ** 2 for xi in x)",
            "v * v for v in x) - sum(x) * mean",
            "cancel",
        ),
        ("** 2 for xi in x)", "** 2 for xi in x) / len(x)", "sum is wanted"),
    ],
    "exact_slope": [
        ("return Fraction(top,", "return 1.0 * Fraction(top,", "Keep to Fractions"),
        (
            "(top, n * sum(xi * xi for xi in xs) - sum(xs) ** 2)",
            "(top) / Fraction(n * sum(v * v for v in x) - sum(x) ** 2)",
            "rounded already",
        ),
    ],
    "log_likelihood": [
        (
            "log_peak - r * r / (2 * sigma * sigma)",
            "log_peak + math.log(math.exp(-((r / sigma) ** 2) / 2))",
            "on paper first",
        ),
        ("sum(log_peak - r", "log_peak + sum(-r", "n of them"),
        ("2 * sigma * sigma", "2 * sigma", "only if σ is 1"),
    ],
    "two_sigmas": [
        ("(n - coefficients)", "n", "n - p"),
        ("(n - coefficients)", "(n - 1)", "each coefficient"),
        ("math.sqrt", "", "square root"),
    ],
    "likeliest_centre": [
        ("abs(yi - centre)", "(yi - centre) ** 2", "normal noise"),
        ("min(", "max(", "least likely"),
        ("sum(abs(yi - centre)", "-math.prod(math.exp(-abs(yi - centre))", "on paper"),
    ],
    "slope_error": [
        ("(len(x) - 2)", "len(x)", "n - p"),
        ("(len(x) - 2)", "(len(x) - 1)", "n - 2"),
        (ERROR, "return plr.ols(x, y).standard_errors[1]\n    sse", "may use fit_line"),
    ],
    "interval": [
        ("(1 - level) / 2", "1 - level", "each tail"),
        ("StudentT(freedom)", "Normal(0, 1)", "Student's t"),
    ],
    "shuffle_p_value": [
        (">= real", "> real", "just as far"),
        (" / len(slopes)", "", "This is a count"),
    ],
    "r_squared": [
        ("return 1 - ", "return ", "share that is left"),
        ("(yi - mean)", "yi", "from its mean"),
    ],
    "leverage": [
        ("return a + b * x[i]", "return b", "change in the slope"),
        ("return a + b * x[i]", "return round(a + b * x[i], 3)", "rounded"),
    ],
    "most_influential": [
        (" + 1\n", "\n", "rows from 0"),
        ("abs(plr", "(plr", "use abs"),
    ],
    "powers": [
        ("range(1, degree + 1)", "range(degree + 1)", "column of ones"),
        ("range(1, degree + 1)", "range(1, degree)", "highest power"),
    ],
    "left_out_error": [
        (" / len(x)", "", "1/n is missing"),
        ("X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]", "X, y", "has seen it"),
        ("total / len(x)", "plr.leave_one_out(X, y).error", "leave_one_out"),
    ],
    "ridge_slope": [
        ("n * penalty", "penalty", "1/n is missing"),
        ("n * penalty", "2 * n * penalty", "2 cancels"),
    ],
    "correlation": [
        ("math.hypot(*dy)", "math.hypot(*dx)", "This is the slope"),
        (
            "(math.hypot(*dx) * math.hypot(*dy))",
            "(math.hypot(*dx) * math.hypot(*dy)) ** 2",
            "square root",
        ),
    ],
    "second_score": [
        ("mean + r * (first - mean)", "r * first", "not the score"),
        ("mean + r", "first - r", "not 1 - r"),
    ],
    "shadow": [
        ("[b * xi for xi in x]", "b", "multiplier"),
        ("sum(xi * xi for xi in x)", "math.hypot(*x)", "square of the length"),
    ],
    "confounded_slope": [
        ("return b + ", "return ", "own effect"),
        ("fit_line(x, z)", "fit_line(z, x)", "Predict z from x"),
    ],
    "two_lines": [
        ("(a + c, b + d)", "(c, d)", "differences"),
        ("b + d)", "b)", "parallel"),
    ],
    "f_statistic": [
        ("(n - p)", "n", "n - p"),
        ("(larger / (", "(smaller / (", "larger model's"),
    ],
}
