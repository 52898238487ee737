"""One door to the likelihood fits, whether sigma is constant, known or varying."""

from __future__ import annotations

from typing import overload

from pylinreg.fitting.fit import Fit
from pylinreg.fitting.likelihood import LikelihoodFit, Method, fit_constant
from pylinreg.fitting.varying_sigma import ScaleFit, fit_scale
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import check_data
from pylinreg.support.kinds import Collinear, Missing, Names, Numbers, Predictors
from pylinreg.support.values import check_choice


@overload
def maximum_likelihood(
    X: Predictors,
    y: Numbers,
    *,
    method: Method = "closed",
    sigma: float | None = None,
    scale: None = None,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
    collinear: Collinear = "raise",
) -> LikelihoodFit: ...
@overload
def maximum_likelihood(
    X: Predictors,
    y: Numbers,
    *,
    method: Method = "closed",
    sigma: None = None,
    scale: Predictors,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
    collinear: Collinear = "raise",
) -> ScaleFit: ...
def maximum_likelihood(
    X: Predictors,
    y: Numbers,
    *,
    method: Method = "closed",
    sigma: float | None = None,
    scale: Predictors | None = None,
    weights: Numbers | None = None,
    intercept: bool = True,
    names: Names | None = None,
    missing: Missing = "raise",
    collinear: Collinear = "raise",
) -> LikelihoodFit | ScaleFit:
    """The likeliest coefficients and sigma. The other options are those of `ols`.

    `method` is "closed", for the formulas, or "ascent", to climb from zeros. Give
    `sigma` if it is known, or `scale` if it depends on some predictors: the result
    is then a `ScaleFit` rather than a `LikelihoodFit`.

    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> for method in ("closed", "ascent"):
    ...     mle = maximum_likelihood(x, y, method=method)
    ...     print(mle.coefficients, mle.sigma)  # sigma² is 3.2 / 5
    (1.4, 1.0) 0.8
    (1.4, 1.0) 0.8
    """
    check_choice(method, "method", ["closed", "ascent"])
    data = check_data(
        X, y, weights=weights, intercept=intercept, names=names, missing=missing
    )
    if scale is None:
        return fit_constant(Fit.from_data(data, collinear), method, sigma)
    if sigma is not None:
        raise InputError("sigma= fixes sigma and scale= estimates it; give only one")
    return fit_scale(data, scale, missing, collinear)
