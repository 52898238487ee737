"""Linear regression with statistical inference, in pure Python.

>>> import pylinreg as plr
>>> fit = plr.lm("distance ~ speed", plr.datasets.cars())
>>> [round(w, 4) for w in fit.coefficients]
[-17.5791, 3.9324]

The source is a textbook, and this is its table of contents. Each chapter uses only
those before it. Read one with `help("pylinreg.linalg.vector")`, or open its file. A *
marks a chapter that can be skipped.

support*        errors, checked inputs, exact columns, reports, data sets

linalg          vector            dot products
                matrix            all the predictions at once
                elimination       solving A x = b
                qr*               the same by mirrors
                eigenvalues*      how a matrix stretches space

least_squares   line              the best line, by calculus
                normal_equations  many predictors, and why floats fail
                packing*          many products in one multiplication
                moments           sums with no rounding
                solution*         from the sums to the last digit
                leverage          how hard each row pulls
                basis             curves
                validation        overfitting and cross-validation
                scaling           standardising
                penalties         ridge and lasso
                penalized*        their interface

descent         losses            squared, absolute and Huber
                gradients         by calculus and by nudging
                sums*             quick sums in floats
                bowl              what limits the rate
                schedules         rates that fall
                autopilot*        default rates, and proofs of convergence
                path*             the record of a run
                search            the baseline: no gradient at all
                supervisor*       stopping, and explaining failures
                loop              batch, stochastic and mini-batch descent
                choosing          trying rates on held-out rows

probability     special*          the gamma function's relatives
                beta*             the incomplete beta function
                distributions     normal, t, F and chi-squared

inference       covariance        standard errors, and Wald's test
                robust            errors for uneven or related noise
                summary*          the printed table
                export*           a model as Python source
                fit               ols: t, p, intervals, R², prediction
                hypotheses        nested models, and any linear claim
                anova             the test of every term
                likelihood        why the loss is squared
                scale*            noise that grows
                maximum*          the interface to the last two
                influence         rows that stand out
                diagnostics       tests of the assumptions
                assumptions*      all of those in plain words
                bootstrap         standard errors by experiment

tables          cells*            text to numbers
                layout*           a file's separator and header
                totals*           rows that are not data
                reader*           read_csv
                syntax*           parsing a formula
                arithmetic*       computing inside one
                formula           what its operators mean
                frame*            the columns that it uses
                coding            categories as numbers
                models            lm

plots*          pictures, as SVG
estimator*      the scikit-learn interface
cli*            the command line
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# A chapter is loaded when one of its names is first used, so a plain fit starts fast.
_CHAPTERS = {
    "support.errors": (
        "PylinregError InputError ShapeError SingularError "
        "ConvergenceError DivergenceError FormulaError "
        "CsvError"
    ),
    "linalg.vector": "Vector",
    "linalg.matrix": "Matrix",
    "linalg.elimination": "solve inverse ldl",
    "linalg.qr": "qr",
    "linalg.eigenvalues": "eigenvalues",
    "least_squares.line": "fit_line",
    "least_squares.normal_equations": "solve_normal_equations solve_by_qr",
    "least_squares.moments": "Moments",
    "least_squares.basis": "polynomial basis",
    "least_squares.validation": "train_test_split cross_validate leave_one_out",
    "least_squares.penalized": "ridge lasso ridge_path lasso_path choose_penalty",
    "descent.losses": ("Loss squared_loss absolute_loss huber_loss huber mean_loss"),
    "descent.gradients": "analytic_gradient numerical_gradient check_gradient",
    "descent.schedules": "decaying largest_stable_rate",
    "descent.search": "random_search",
    "descent.loop": "batch_descent stochastic_descent minibatch_descent",
    "descent.choosing": "choose_rate",
    "probability.distributions": "Normal StudentT FisherF ChiSquared",
    "inference.fit": "ols Fit",
    "inference.hypotheses": "compare linear_hypothesis",
    "inference.anova": "anova",
    "inference.likelihood": "likelihood log_likelihood score fisher_information",
    "inference.maximum": "maximum_likelihood",
    "inference.influence": "influence",
    "inference.diagnostics": (
        "breusch_pagan curvature_test durbin_watson jarque_bera vif"
    ),
    "inference.assumptions": "diagnose",
    "inference.bootstrap": "bootstrap",
    "tables.reader": "read_csv read_chunks",
    "tables.models": "lm design stream_lm",
    "estimator": "LinearRegression",
}
_HOMES = {name: home for home, names in _CHAPTERS.items() for name in names.split()}
_MODULES = {"datasets": "support.datasets", "plots": "plots"}

if TYPE_CHECKING:  # the same names, for editors and type checkers
    from pylinreg import plots as plots
    from pylinreg.descent.choosing import *
    from pylinreg.descent.gradients import *
    from pylinreg.descent.loop import *
    from pylinreg.descent.losses import *
    from pylinreg.descent.schedules import *
    from pylinreg.descent.search import *
    from pylinreg.estimator import *
    from pylinreg.inference.anova import *
    from pylinreg.inference.assumptions import *
    from pylinreg.inference.bootstrap import *
    from pylinreg.inference.diagnostics import *
    from pylinreg.inference.fit import *
    from pylinreg.inference.hypotheses import *
    from pylinreg.inference.influence import *
    from pylinreg.inference.likelihood import *
    from pylinreg.inference.maximum import *
    from pylinreg.least_squares.basis import *
    from pylinreg.least_squares.line import *
    from pylinreg.least_squares.moments import *
    from pylinreg.least_squares.normal_equations import *
    from pylinreg.least_squares.penalized import *
    from pylinreg.least_squares.validation import *
    from pylinreg.linalg.eigenvalues import *
    from pylinreg.linalg.elimination import *
    from pylinreg.linalg.matrix import *
    from pylinreg.linalg.qr import *
    from pylinreg.linalg.vector import *
    from pylinreg.probability.distributions import *
    from pylinreg.support import datasets as datasets
    from pylinreg.support.errors import *
    from pylinreg.tables.models import *
    from pylinreg.tables.reader import *
else:
    __all__ = [*_HOMES, *_MODULES]

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"pylinreg.{_MODULES[name]}")
        if name not in _HOMES:
            raise AttributeError(f"module 'pylinreg' has no attribute {name!r}")
        value = globals()[name] = getattr(
            import_module(f"pylinreg.{_HOMES[name]}"), name
        )
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
