"""Correct digits of the worst coefficient on NIST's data, beside the peers."""

import math
import warnings
from decimal import Decimal
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from timing import header, line

import pylinreg as plr


def digits(found, certified):
    worst = max(abs(Decimal(float(a)) / b - 1) for a, b in zip(found, certified))
    return f"{min(15, max(0, -math.log10(worst or 1e-99))):.1f}"


def main(folder):
    files = sorted(Path(folder).glob("*.dat"))
    if not files:
        print(f"\nNo accuracy table: NIST's .dat files are not in {folder}")
        return
    header(
        "set",
        "pylinreg, floats",
        "pylinreg, Decimal",
        "numpy",
        "statsmodels",
        "scikit-learn",
    )
    for file in files:
        lines = [text.split() for text in file.read_text().splitlines()]
        certified = {
            w[0]: Decimal(w[1]) for w in lines[30:60] if len(w) == 3 and w[0][0] == "B"
        }
        rows, intercept = [words for words in lines[60:] if words], "B0" in certified
        degree, answers = (len(certified) - intercept) // (len(rows[0]) - 1), []
        for kind in (float, Decimal):
            y = [kind(row[0]) for row in rows]
            X = plr.polynomial([list(map(kind, row[1:])) for row in rows], degree)
            answers.append(plr.ols(X, y, intercept=intercept).coefficients)
        X, y = np.array(list(X), float), np.array(y, float)
        A = sm.add_constant(X) if intercept else X
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            model = LinearRegression(fit_intercept=intercept).fit(X, y)
            answers += [np.linalg.lstsq(A, y)[0], sm.OLS(y, A).fit().params]
        answers.append([model.intercept_] * intercept + list(model.coef_))
        line(file.stem, *(digits(found, certified.values()) for found in answers))
