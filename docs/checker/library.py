"""Noticing when a library does the work that an exercise asks for.

The calls are watched as they happen, so it does not matter how a name was imported.
"""

import dis
import sys
from contextlib import contextmanager
from itertools import count

PACKAGES = {"pylinreg", "numpy", "scipy", "pandas", "statistics", "math"}
PACKAGES |= {"sklearn", "statsmodels"}
FITTERS = {"fit", "of", "polyfit", "lstsq", "linregress", "linear_regression"}
# Of pylinreg's functions, these are mere arithmetic or data.
BASICS = {"book.vector", "book.matrix", "support.datasets"}
SMALL_STEPS = {"deviations", "sum_of_products"}
MOST_EVENTS = 20_000  # watching is slow, and must not use up the student's time


def is_forbidden(exercise, module, name, is_function):
    if name in exercise.may_call:
        return False
    if "ols" in exercise.may_call and (name in FITTERS or name == "lm"):
        return False  # fitting is not the task, so any way to fit will do
    if name in exercise.may_not_call or name in FITTERS:
        return True
    package, _, part = module.partition(".")
    ours = package == "pylinreg" and is_function and not name.startswith("_")
    return ours and part not in BASICS and name not in SMALL_STEPS


def multiplies_matrices(code):
    steps = dis.get_instructions(code)
    return any("MATRIX_MULTIPLY" in s.opname or s.argrepr in ("@", "@=") for s in steps)


@contextmanager
def watching(exercise):
    """Give a list, and add to it the forbidden calls that are made meanwhile."""
    found, entered, seen, events = [], None, set(), count()

    def watch(frame, event, function):
        nonlocal entered
        if entered:  # what a library calls for itself is no concern of ours
            entered = None if event == "return" and frame is entered else entered
        elif next(events) > MOST_EVENTS:
            sys.setprofile(before)
        elif event == "c_call":
            module = function.__module__ or type(function.__self__).__module__
            note(module, function.__name__, False)
        elif event == "call":
            code, names = frame.f_code, frame.f_globals
            is_function = getattr(names.get(code.co_name), "__code__", None) is code
            if note(names.get("__name__") or "", code.co_name, is_function):
                entered = frame
            elif "@" in exercise.may_not_call and code not in seen:
                seen.add(code)
                found.extend(["@"] * multiplies_matrices(code))

    def note(module, name, is_function):
        package = module.partition(".")[0]
        if package in PACKAGES and is_forbidden(exercise, module, name, is_function):
            found.append(f"{name}, from {package}")
        return package in PACKAGES

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield found
    finally:
        sys.setprofile(before)
