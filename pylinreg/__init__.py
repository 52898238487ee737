"""Linear regression with statistical inference, in pure Python.

>>> import pylinreg as plr
>>> fit = plr.lm("distance ~ speed", plr.datasets.cars())
>>> [round(w, 4) for w in fit.coefficients]
[-17.5791, 3.9324]

To learn how it works, read `help("pylinreg.book")`. The other folders serve the book:

    book         the textbook: every formula, as the code that runs
    exact        integer columns, exact sums, and Decimals with error bounds
    fitting      the public functions and their results
    probability  the normal, t, F and chi-squared distributions
    tables       CSV files and formulas
    plots        pictures, as SVG
    cli          the command line
    support      errors, checks of input, reports and data sets
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

_PACKAGE = "pylinreg"
if __package__ and __package__ != _PACKAGE:  # its imports would reach another copy
    raise ImportError(
        f"this copy of pylinreg cannot run as {__package__}; delete its folder, and "
        f"write it again with: python -m pylinreg bundle FOLDER --package {__package__}"
    )

# A module is loaded when one of its names is first used, so a plain fit starts fast.
_EXPORTS = {
    "support.errors": (
        "PylinregError InputError ShapeError SingularError ConvergenceError "
        "DivergenceError FormulaError CsvError"
    ),
    "support.design": "Design",
    "exact.moments": "Moments",
    "probability.distributions": "Normal StudentT FisherF ChiSquared",
    "fitting.algebra": "Vector Matrix solve inverse ldl qr eigenvalues",
    "fitting.solvers": "fit_line solve_normal_equations solve_by_qr",
    "fitting.fit": "ols Fit",
    "fitting.absorbed": "GroupFit",
    "fitting.basis": "polynomial basis",
    "fitting.validation": (
        "train_test_split cross_validate leave_one_out Validation Choice"
    ),
    "fitting.ridge_lasso": (
        "ridge lasso ridge_path lasso_path choose_penalty PenalizedFit PenaltyPath"
    ),
    "fitting.descent.losses": (
        "Loss squared_loss absolute_loss huber_loss huber mean_loss"
    ),
    "fitting.descent.gradients": (
        "analytic_gradient numerical_gradient check_gradient GradientCheck"
    ),
    "fitting.descent.schedules": "decaying largest_stable_rate",
    "fitting.descent.path": "Path Epoch",
    "fitting.descent.loop": "batch_descent stochastic_descent minibatch_descent",
    "fitting.descent.search": "random_search",
    "fitting.descent.choosing": "choose_rate",
    "fitting.hypotheses": "compare linear_hypothesis HypothesisTest",
    "fitting.anova": "anova Anova",
    "fitting.effects": "estimate means pairwise Estimate Estimates",
    "fitting.model_table": "side_by_side ModelTable",
    "fitting.likelihood": (
        "likelihood log_likelihood score fisher_information LikelihoodFit"
    ),
    "fitting.varying_sigma": "ScaleFit",
    "fitting.maximum": "maximum_likelihood",
    "fitting.influence": "influence Influence",
    "fitting.diagnostics": "breusch_pagan curvature_test durbin_watson jarque_bera",
    "fitting.inflation": "vif",
    "fitting.assumptions": "diagnose Diagnosis",
    "fitting.bootstrap": "bootstrap Bootstrap",
    "fitting.simulation": "simulate Simulation",
    "fitting.outliers": "huber_regression HuberFit",
    "fitting.working.explain": "explain Explanation",
    "fitting.storage": "load",
    "fitting.estimator": "LinearRegression",
    "tables.reader": "read_csv read_chunks",
    "tables.models": "lm design stream_lm",
}
_HOMES = {name: home for home, names in _EXPORTS.items() for name in names.split()}
_MODULES = {"datasets": "support.datasets", "plots": "plots"}

if TYPE_CHECKING:  # the same names, for editors, type checkers and frozen apps
    from pylinreg import plots as plots
    from pylinreg.book.matrix import Matrix as Matrix
    from pylinreg.book.vector import Vector as Vector
    from pylinreg.exact.moments import *
    from pylinreg.fitting.absorbed import GroupFit as GroupFit
    from pylinreg.fitting.algebra import eigenvalues as eigenvalues
    from pylinreg.fitting.algebra import inverse as inverse
    from pylinreg.fitting.algebra import ldl as ldl
    from pylinreg.fitting.algebra import qr as qr
    from pylinreg.fitting.algebra import solve as solve
    from pylinreg.fitting.anova import *
    from pylinreg.fitting.assumptions import *
    from pylinreg.fitting.basis import *
    from pylinreg.fitting.bootstrap import *
    from pylinreg.fitting.descent.choosing import *
    from pylinreg.fitting.descent.gradients import *
    from pylinreg.fitting.descent.loop import *
    from pylinreg.fitting.descent.losses import *
    from pylinreg.fitting.descent.path import *
    from pylinreg.fitting.descent.schedules import *
    from pylinreg.fitting.descent.search import *
    from pylinreg.fitting.diagnostics import *
    from pylinreg.fitting.effects import *
    from pylinreg.fitting.estimator import *
    from pylinreg.fitting.fit import *
    from pylinreg.fitting.hypotheses import *
    from pylinreg.fitting.inflation import *
    from pylinreg.fitting.influence import *
    from pylinreg.fitting.likelihood import *
    from pylinreg.fitting.maximum import *
    from pylinreg.fitting.model_table import *
    from pylinreg.fitting.outliers import *
    from pylinreg.fitting.ridge_lasso import *
    from pylinreg.fitting.simulation import *
    from pylinreg.fitting.solvers import *
    from pylinreg.fitting.storage import load as load
    from pylinreg.fitting.validation import *
    from pylinreg.fitting.varying_sigma import *
    from pylinreg.fitting.working.explain import *
    from pylinreg.probability.distributions import *
    from pylinreg.support import datasets as datasets
    from pylinreg.support.design import Design as Design
    from pylinreg.support.errors import *
    from pylinreg.tables.models import *
    from pylinreg.tables.reader import *
else:
    __all__ = [*_HOMES, *_MODULES]

    def __getattr__(name: str) -> object:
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
