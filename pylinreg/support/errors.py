"""The errors that pylinreg raises.

Each is a ValueError whose message says what is wrong, where, and what to do.
Messages count rows from 1, as people do.
"""

from __future__ import annotations

from typing import Any


class PylinregError(ValueError):
    """The parent of all our errors: catch this to catch any of them.

    >>> issubclass(PylinregError, ValueError)
    True
    """


class InputError(PylinregError):
    """Data or an option that cannot be used.

    >>> from pylinreg import InputError, ols
    >>> try:
    ...     ols([1, 2, 3], [2, 4])
    ... except InputError as error:
    ...     print(error)
    X has 3 rows but y has 2; give one value per row
    """


class ShapeError(PylinregError):
    """Vectors or matrices whose sizes do not fit together.

    >>> from pylinreg import ShapeError, Vector
    >>> try:
    ...     Vector([1, 2]) + Vector([1, 2, 3])
    ... except ShapeError as error:
    ...     print(error)
    cannot add shapes (2,) and (3,): the lengths must be equal
    """


class SingularError(PylinregError):
    """A system with no single solution, such as a fit to collinear columns.

    >>> from pylinreg import SingularError, ols
    >>> try:
    ...     ols([7, 7, 7], [1, 2, 4])
    ... except SingularError as error:
    ...     print(str(error).partition(",")[0])
    column 'x' is constant
    """


class ConvergenceError(PylinregError):
    """An iteration that did not reach its answer.

    `path` is the `Path` of the run so far if it was a descent, and otherwise None.

    >>> from pylinreg import ConvergenceError, maximum_likelihood
    >>> try:
    ...     maximum_likelihood([1, 2, 3], [2, 4, 6])
    ... except ConvergenceError as error:
    ...     print(str(error).partition(":")[0])
    the likelihood has no maximum
    """

    def __init__(self, message: str = "", path: Any = None) -> None:
        super().__init__(message)
        self.path = path


class DivergenceError(ConvergenceError):
    """A descent whose steps grow instead of shrinking. Its `path` shows them grow.

    >>> from pylinreg import DivergenceError, batch_descent
    >>> try:
    ...     batch_descent([-1, 1], [1, 5], rate=3)
    ... except DivergenceError as error:
    ...     print(error.path.losses[:3])
    (6.5, 26.0, 104.0)
    """


class FormulaError(PylinregError):
    """A formula that cannot be read, or does not match the table.

    >>> from pylinreg import FormulaError, lm
    >>> try:
    ...     lm("y ~ aera", {"y": [1, 2, 4], "area": [1, 2, 3]})
    ... except FormulaError as error:
    ...     print(error)
    there is no column 'aera'; did you mean 'area'?
    """


class CsvError(PylinregError):
    r"""A file that cannot be read as a table without guessing.

    >>> from io import StringIO
    >>> from pylinreg import CsvError, read_csv
    >>> try:
    ...     read_csv(StringIO("x,y\n1,2\n3\n4,5\n"))
    ... except CsvError as error:
    ...     print("line 3" in str(error))
    True
    """
