"""Judging a model on rows that it has not seen.

A model with enough columns passes through every point, noise and all, and then
predicts badly. This is *overfitting*. The error on the fitted rows cannot reveal it,
since that only falls as columns are added.

So hold some rows back, fit to the rest, and measure the error on those held back.
*Cross-validation* wastes no rows: it deals them into k *folds*, and holds back each
fold in its turn. Every row is then predicted once, by a fit that never saw it:

    error = Σ (y - its prediction from the other folds)² / n

Here the truth is a cubic, and we fit polynomials, with columns x, x² and so on. The
error on the fitted rows falls with every degree, while the cross-validated error is
lowest at 3:

>>> from pylinreg import cross_validate, datasets, ols, polynomial
>>> x, y, _ = datasets.curved(rows=30)
>>> for degree in (1, 2, 3, 6, 9):
...     def fit(x, y):
...         return ols(polynomial(x, degree), y)
...     fitted, held_out = fit(x, y).sse / 30, cross_validate(fit, x, y).error
...     print(f"{degree}  {fitted:.3f}  {held_out:.3f}")
1  1.296  1.729
2  0.984  2.240
3  0.273  0.354
6  0.264  4.837
9  0.234  2170.296

Too low a degree misses in the same way in every sample, which is *bias*. Too high a
degree misses differently in each, which is *variance*. The held-out error counts both.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pylinreg.book.vector import Number, Vector


def hold_back(n: int, chosen: Sequence[int]) -> tuple[list[int], list[int]]:
    """The positions to fit to, and those to test on, out of n rows.

    >>> hold_back(5, [3, 0])
    ([1, 2, 4], [0, 3])
    """
    test = set(chosen)
    return [i for i in range(n) if i not in test], sorted(test)


def deal_folds(order: Sequence[int], k: int) -> Iterator[tuple[list[int], list[int]]]:
    """Deal the rows out like cards to k players, and hold back each hand in turn.

    Shuffle them first, or rows that come in a pattern could give unlike folds.

    >>> for train, test in deal_folds([2, 1, 0, 4, 3], k=2):
    ...     print(train, test)
    [1, 4] [0, 2, 3]
    [0, 2, 3] [1, 4]
    """
    for fold in range(k):
        yield hold_back(len(order), [order[i] for i in range(fold, len(order), k)])


def fold_total(misses: Vector, weights: Vector) -> Number:
    """Σ weight × miss² over one fold, where a miss is y less its prediction.

    >>> fold_total(Vector([2, -1]), weights=Vector([1, 1]))
    5
    """
    return weights @ (misses * misses)


def pooled_error(totals: Sequence[Number], sizes: Sequence[Number]) -> Number:
    """The mean squared miss over all the folds. A fold's size is its total weight.

    Averaging the folds' own means, 4 and 1 here, would favour the rows of small folds.

    >>> pooled_error(totals=[4, 2], sizes=[1, 2])
    2.0
    """
    return sum(totals) / sum(sizes)
