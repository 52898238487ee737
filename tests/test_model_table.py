"""Several fits in one table."""

import shutil

import pytest
from reference import BASE_X as x
from reference import BASE_Y as y
from test_reports import compiles

import pylinreg as plr


def test_the_cells_are_each_fits_own():
    line = plr.ols(x, y)
    origin = plr.ols(x, y, intercept=False).robust("HC0")
    text = plr.side_by_side(line, origin, names=["a", "b"], digits=3).summary(
        "markdown"
    )
    rows = [line[2:-2].replace("\\", "").split(" | ") for line in text.splitlines()]
    assert rows[3:6] == [
        ["(Intercept)", "1.4", ""],
        ["", "(1.08)", ""],
        ["x", "1", "1.38***"],  # 76 / 55
    ]
    assert ["R-squared", "0.758", ""] in rows and ["Rows", "5", "5"] in rows
    assert ["Uncentred R-squared", "", "0.955"] in rows  # 76² / 55 / 110
    assert ["Standard errors", "classical", "HC0"] in rows
    assert "*" not in str(plr.side_by_side(origin, stars=False))


def test_any_fit_with_standard_errors_and_its_notes():
    gaps = plr.ols([None, *x], [1, *y], missing="drop")
    fits = [gaps, plr.huber_regression(x, y), plr.maximum_likelihood(x, y)]
    table = plr.side_by_side(*fits)
    assert "(1): Dropped 1 row" in str(table) and len(table.records()) == 6


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(tmp_path):
    fit = plr.ols({"β ≥ 5%": x}, y, intercept=False)
    compiles(
        plr.side_by_side(fit, fit, names=["R&D", "[σ²]"]).summary("latex"), tmp_path
    )


@pytest.mark.parametrize(
    ("fits", "options", "message"),
    [
        ([], {}, "give fits"),
        ([plr.ridge(x, y, 1)], {}, "standard errors"),
        ([plr.ols(x, y)], {"names": ["a", "b"]}, "one name per fit"),
        ([plr.ols(x, y)], {"digits": 0}, "from 1 to 17"),
    ],
)
def test_refusals(fits, options, message):
    with pytest.raises(plr.InputError, match=message):
        plr.side_by_side(*fits, **options)
