"""One door to the likelihood fits, whether sigma is constant, known or varying."""

from __future__ import annotations

from collections.abc import Mapping
from typing import overload

from pylinreg.fitting.fit import Fit
from pylinreg.fitting.likelihood import LikelihoodFit, Method, fit_constant
from pylinreg.fitting.varying_sigma import ScaleFit, fit_scale
from pylinreg.support.design import Column, Design
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import as_design, check_alongside, check_data
from pylinreg.support.kinds import Collinear, Missing, Names, Numbers, Predictors
from pylinreg.support.values import check_choice, is_collection, is_missing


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
    given = as_design(X, names)
    data = check_data(given, y, weights=weights, intercept=intercept, missing=missing)
    if scale is None:
        return fit_constant(Fit.from_data(data, collinear), method, sigma)
    if sigma is not None:
        raise InputError("sigma= fixes sigma and scale= estimates it; give only one")
    more = as_design(scale, what="scale")
    data, Z = check_alongside(data, more, "scale", missing)
    shared = _shared_inputs(data.X, Z, _sources(X, given, scale, more))
    return fit_scale(data, Z, collinear).copy_with(shared_inputs=shared)


def _shared_inputs(X: Design, Z: Design, sources: list[str]) -> dict[str, int | None]:
    """Match by name. A scale with no names is the one source that has its values."""
    places = {name: j for j, name in enumerate(X.encoder.inputs)}

    def same(name: str, z: Column) -> bool:
        x = X.inputs[places[name]] if name in places else X.align(name, "scale")
        return all(
            not (is_collection(a) or is_missing(a)) and a == b for a, b in zip(x, z)
        )

    shared: dict[str, int | None] = {}
    for name, z in zip(Z.encoder.inputs, Z.inputs):
        if not Z.encoder.named or name in places:
            found = [n for n in ([name] if Z.encoder.named else sources) if same(n, z)]
            shared[name] = places.get(found[0]) if len(found) == 1 else None
    return shared


def _sources(X: object, given: Design, scale: object, Z: Design) -> list[str]:
    """The columns that a scale with no names may be. Others equal it by chance."""
    columns = dict(zip(given.encoder.inputs, given.inputs))
    if label := getattr(scale, "name", None):  # a Series
        if given.encoder.named:
            return [name for name in columns if name == str(label)]
        if getattr(X, "name", None) not in (None, "", label):
            return []
    if isinstance(X, Mapping) and len(Z.inputs) == 1 and not isinstance(scale, Design):
        return [name for name, x in zip(columns, X.values()) if x is scale]
    unused = [
        n for n, x in given.table.items() if n not in columns and len(x) == given.given
    ]
    return unused + [
        name
        for name, x in columns.items()
        if given.rows != Z.rows or any(_agree(x, z) for z in Z.inputs)
    ]


def _agree(x: Column, z: Column) -> bool:
    """Whether no row tells two columns apart, even one that the fit leaves out."""
    return all(is_missing(a) or is_missing(b) or a == b for a, b in zip(x, z))
