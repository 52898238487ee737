"""The fits behind scikit-learn's interface, for code that expects one.

scikit-learn and numpy are taken from `sys.modules`, where a caller who uses them has
put them. An import, even inside a function, would pack them into every frozen app.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import nan
from typing import TYPE_CHECKING, Any, Literal

from pylinreg.exact.moments import Moments
from pylinreg.fitting.descent.loop import (
    batch_descent,
    minibatch_descent,
    stochastic_descent,
)
from pylinreg.fitting.descent.losses import Loss
from pylinreg.fitting.descent.path import Path
from pylinreg.fitting.descent.schedules import Schedule
from pylinreg.fitting.fit import Fit
from pylinreg.fitting.minimum_norm import MinimumNormFit
from pylinreg.support.containers import check_width, named_columns
from pylinreg.support.errors import InputError, PylinregError
from pylinreg.support.inputs import Data, check_data
from pylinreg.support.kinds import NewRows, Numbers, Predictors
from pylinreg.support.values import check_choice, listing

DESCENTS: dict[str, Callable[..., Path]] = {
    "batch": batch_descent,
    "stochastic": stochastic_descent,
    "minibatch": minibatch_descent,
}
_PARAMETERS = ["method", "fit_intercept", "collinear"]
_PARAMETERS += ["rate", "epochs", "batch_size", "loss", "seed"]
_WORDING = {  # our messages, in the words that scikit-learn's users search for
    r"\bintercept(?==| must)": "fit_intercept",
    " is missing in ": " is missing (NaN) in ",
    "weight of 0": "weight of zero",
    r"j\)?; give a number": r"\g<0>. Complex data not supported",
    "^y is None; .*": "y is None; y should be a 1d array",
}


@contextmanager
def _own_words() -> Iterator[None]:
    """Reword an error, and take out its advice about options that we do not have."""
    try:
        yield
    except PylinregError as error:
        text = str(error)
        for ours, theirs in _WORDING.items():
            text = re.sub(ours, theirs, text)
        lacking = rf"\b(?!(?:{'|'.join(_PARAMETERS)})=)[a-z_]+=(?!\()"
        first, *advice = re.split("(?=[;,] )", text)
        text = first + "".join(part for part in advice if not re.search(lacking, part))
        error.args = (text, *error.args[1:])
        raise


def _not_fitted() -> InputError:
    """Our error, and also the one that scikit-learn's callers catch."""
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", None)
    kind: type[InputError] = type(
        "NotFittedError",
        (InputError, theirs or AttributeError),
        {"__reduce__": lambda _: (_not_fitted, ())},
    )
    return kind("this estimator is not fitted yet; call fit(X, y) first")


def _dense(X: Any) -> Any:
    """A one-hot encoder hands over a sparse matrix."""
    if not hasattr(X, "toarray"):
        return X
    check_width(X.shape[-1] if X.ndim > 1 else 1)
    return X.toarray()


def _like(X: object, values: list[Any], kind: type = float) -> Any:
    """An array for a caller who gave one, and so has loaded numpy; otherwise a list."""
    numpy = sys.modules.get("numpy")
    return numpy.array(values, kind) if numpy and hasattr(X, "__array__") else values


class _HidesWeights:
    """scikit-learn hands weights to any `fit` that lists them. A descent's does not."""

    def __init__(self, method: Any) -> None:
        self.method = method

    def __get__(self, model: Any, kind: type | None = None) -> Any:
        def fit(X: Any, y: Any, sample_weight: Any = None) -> Any:
            return self.method(model, X, y, sample_weight)

        if model is None or model.method == "exact":
            return self.method.__get__(model, kind)
        vars(fit)["__wrapped__"] = lambda X, y: None  # whose signature `inspect` reads
        return fit


class LinearRegression:
    """An estimator that works in a `Pipeline` and with `cross_val_score`.

    `collinear` and sample weights are for the exact method, and the later options for
    the descents. After `fit`, `result_` is the whole `Fit` or `Path`.

    >>> model = LinearRegression().fit([[1], [2], [3], [4], [5]], [2, 4, 5, 4, 7])
    >>> model.intercept_, model.coef_, model.predict([[10]])
    (1.4, [1.0], [11.4])

    As in scikit-learn, collinear columns share their effect so that the slopes are as
    short as can be. `result_` then has coefficients, but no standard errors.

    >>> LinearRegression().fit([[1, 2], [2, 4], [3, 6]], [5, 10, 15]).coef_
    [1.0, 2.0]
    """

    _estimator_type = "regressor"  # what scikit-learn read before version 1.6
    coef_: Sequence[float]
    feature_names_in_: Sequence[str]

    def __init__(
        self,
        method: Literal["exact", "batch", "stochastic", "minibatch"] = "exact",
        *,
        fit_intercept: bool = True,
        collinear: Literal["minimum_norm", "raise", "drop"] = "minimum_norm",
        rate: float | Schedule | None = None,
        epochs: int | None = None,
        batch_size: int = 32,
        loss: Loss | Callable[[float], float] | None = None,
        seed: int | None = 0,
    ) -> None:
        self.method, self.fit_intercept = method, fit_intercept
        self.collinear, self.loss, self.seed = collinear, loss, seed
        self.rate, self.epochs, self.batch_size = rate, epochs, batch_size

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """The arguments that would make this estimator again."""
        return {name: getattr(self, name) for name in _PARAMETERS}

    def set_params(self, **params: object) -> LinearRegression:
        """Change some of the arguments, and return the estimator."""
        for name in params:
            check_choice(name, "a parameter", _PARAMETERS)
        vars(self).update(params)
        return self

    def fit(
        self, X: Predictors, y: Numbers, sample_weight: Numbers | None = None
    ) -> LinearRegression:
        """Fit, set `coef_` and `intercept_`, and return the estimator."""
        X = _dense(X)
        if (shape := getattr(X, "shape", ()))[1:] == (0,):
            raise InputError(
                f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required."
            )
        with _own_words():
            data = check_data(X, y, weights=sample_weight, intercept=self.fit_intercept)
            self.result_ = result = self._fit(data)
        encoder = result.encoder
        found = dict(zip(result.names, result.coefficients))
        self.coef_ = _like(X, [found.get(name, 0.0) for name in encoder.names])
        self.intercept_ = result.coefficients[0] if encoder.intercept else 0.0
        self.n_features_in_ = len(encoder.inputs)
        vars(self).pop("feature_names_in_", None)
        places = tuple(map(str, range(self.n_features_in_)))  # pandas' default names
        if encoder.named and encoder.inputs != places:
            self.feature_names_in_ = _like(X, list(encoder.inputs), object)
        return self

    if not TYPE_CHECKING:
        fit = _HidesWeights(fit)

    def _fit(self, data: Data) -> Fit | Path | MinimumNormFit:
        check_choice(self.collinear, "collinear", ["minimum_norm", "raise", "drop"])
        if check_choice(self.method, "method", ["exact", *DESCENTS]) == "exact":
            if self.loss is not None:
                raise InputError(f"a loss needs a descent: {listing(DESCENTS, 'or')}")
            if self.collinear != "minimum_norm":
                return Fit.from_data(data, self.collinear)
            fit = Fit.from_data(data, "drop")
            return MinimumNormFit(fit.solution) if fit.dropped_columns else fit
        if data.weights is not None:
            raise InputError('descent takes no sample_weight; use method="exact"')
        options: dict[str, Any] = {"rate": self.rate, "epochs": self.epochs}
        if self.loss is not None:
            options["loss"] = self.loss
        if self.method != "batch":
            options["seed"] = self.seed
        if self.method == "minibatch":
            options["batch_size"] = self.batch_size
        descend = DESCENTS[self.method]
        return descend(data.X, data.y, intercept=self.fit_intercept, **options)

    def predict(self, X: NewRows) -> Sequence[float]:
        """A value for each row."""
        if not hasattr(self, "result_"):
            raise _not_fitted()
        X = _dense(X)
        shape = getattr(X, "shape", ())
        named = named_columns(X) or hasattr(X, "iloc")
        if shape and not named and (width := (*shape, 1)[1]) != self.n_features_in_:
            raise InputError(
                f"X has {width} features, but LinearRegression is expecting "
                f"{self.n_features_in_} features as input. Reshape your data with "
                "X.reshape(1, -1) if it is one row"
            )
        with _own_words():
            predictions: Sequence[float] = _like(X, list(self.result_.predict(X)))
        return predictions

    def score(
        self, X: Predictors, y: Numbers, sample_weight: Numbers | None = None
    ) -> float:
        """R² on these rows: 1 - SSE / the SSE of their mean. NaN if y is constant."""
        moments = Moments(check_data(self.predict(X), y, weights=sample_weight))
        (_, sse) = moments.residual_sums([0, 1])
        spread = moments.spread_of_y
        return float(1 - sse / spread) if spread else nan

    def __repr__(self) -> str:
        usual, ours = LinearRegression().get_params(), self.get_params()
        changed = (f"{k}={v!r}" for k, v in ours.items() if repr(v) != repr(usual[k]))
        return f"LinearRegression({', '.join(changed)})"

    def __sklearn_tags__(self) -> object:
        utils = sys.modules["sklearn.utils"]
        return utils.Tags(
            "regressor",
            utils.TargetTags(required=True),
            regressor_tags=utils.RegressorTags(),
            input_tags=utils.InputTags(sparse=True),
        )
