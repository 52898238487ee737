"""The fits behind scikit-learn's interface, for code that expects one."""

from __future__ import annotations

import sys
from math import nan
from typing import Any

from pylinreg.exact.moments import Moments
from pylinreg.fitting.descent.loop import (
    batch_descent,
    minibatch_descent,
    stochastic_descent,
)
from pylinreg.fitting.fit import ols
from pylinreg.support.errors import InputError
from pylinreg.support.inputs import check_data
from pylinreg.support.values import check_choice, listing

DESCENTS: dict[str, Any] = {
    "batch": batch_descent,
    "stochastic": stochastic_descent,
    "minibatch": minibatch_descent,
}
_PARAMETERS = (
    "method",
    "fit_intercept",
    "collinear",
    "rate",
    "epochs",
    "batch_size",
    "loss",
    "seed",
)


def _like(X: Any, values: list[float]) -> Any:
    """An array for a caller who gave one, and so has loaded numpy; otherwise a list."""
    numpy = sys.modules.get("numpy")
    return numpy.array(values) if numpy and hasattr(X, "__array__") else values


class LinearRegression:
    """An estimator that works in a `Pipeline` and with `cross_val_score`.

    `method` is "exact", "batch", "stochastic" or "minibatch". `collinear` is for the
    first, and the options after it are for the descents. After `fit`, `result_` is
    the whole `Fit` or `Path`.

    >>> model = LinearRegression().fit([[1], [2], [3], [4], [5]], [2, 4, 5, 4, 7])
    >>> model.intercept_, model.coef_, model.predict([[10]])
    (1.4, [1.0], [11.4])
    """

    _estimator_type = "regressor"  # what scikit-learn read before version 1.6

    def __init__(
        self,
        method: str = "exact",
        *,
        fit_intercept: bool = True,
        collinear: str = "raise",
        rate: Any = None,
        epochs: int | None = None,
        batch_size: int = 32,
        loss: Any = None,
        seed: int | None = 0,
    ) -> None:
        self.method = method
        self.fit_intercept = fit_intercept
        self.collinear = collinear
        self.rate = rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.loss, self.seed = loss, seed

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments that would make this estimator again."""
        return {name: getattr(self, name) for name in _PARAMETERS}

    def set_params(self, **params: Any) -> LinearRegression:
        """Change some of the arguments, and return the estimator."""
        for name in params:
            check_choice(name, "a parameter", _PARAMETERS)
        vars(self).update(params)
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> LinearRegression:
        """Fit, set `coef_` and `intercept_`, and return the estimator."""
        self.result_ = result = self._fit(X, y, sample_weight)
        encoder = result.encoder
        found = dict(zip(result.names, result.coefficients))
        self.coef_ = _like(X, [found.get(name, 0.0) for name in encoder.names])
        self.intercept_ = result.coefficients[0] if encoder.intercept else 0.0
        self.n_features_in_ = len(encoder.inputs)
        return self

    def _fit(self, X: Any, y: Any, weights: Any) -> Any:
        options: dict[str, Any] = {"intercept": self.fit_intercept}
        if check_choice(self.method, "method", ["exact", *DESCENTS]) == "exact":
            if self.loss is not None:
                raise InputError(f"a loss needs a descent: {listing(DESCENTS, 'or')}")
            return ols(X, y, weights=weights, collinear=self.collinear, **options)
        if weights is not None:
            raise InputError('descent takes no sample_weight; use method="exact"')
        options.update(rate=self.rate, epochs=self.epochs, seed=self.seed)
        if self.loss is not None:
            options["loss"] = self.loss
        if self.method == "minibatch":
            options["batch_size"] = self.batch_size
        return DESCENTS[self.method](X, y, **options)

    def predict(self, X: Any) -> Any:
        """A value for each row."""
        if not hasattr(self, "result_"):
            raise InputError("this estimator is not fitted yet; call fit(X, y) first")
        return _like(X, list(self.result_.predict(X)))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on these rows: 1 - SSE / the SSE of their mean. NaN if y is constant."""
        data = check_data(self.predict(X), y, weights=sample_weight)
        moments = Moments(data)
        (_, sse) = moments.residual_sums([0, 1])
        spread = moments.spread_of_y
        return float(1 - sse / spread) if spread else nan

    def __repr__(self) -> str:
        usual = LinearRegression().get_params()
        changed = (f"{k}={v!r}" for k, v in self.get_params().items() if v != usual[k])
        return f"LinearRegression({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is there to be imported."""
        from sklearn.utils import RegressorTags, Tags, TargetTags  # type: ignore

        return Tags(
            "regressor", TargetTags(required=True), regressor_tags=RegressorTags()
        )
