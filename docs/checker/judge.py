"""The verdict on one function: try it, and if it is wrong, say why."""

import dis
import io
import traceback
from contextlib import redirect_stdout
from copy import deepcopy
from inspect import signature
from typing import NamedTuple

from checker.exercise import SIGN
from checker.lessons import EXERCISES
from checker.library import watching
from checker.values import each, plain, same, shorten, show

RIGHT, WRONG, NOT_STARTED, MISSING = "right", "wrong", "not started", "missing"
TOO_SLOW = "too slow"

NO_RETURN = "It always gives None. Is `return` missing? `print` only shows a value."
SWAPPED = "The values are in the opposite order."
ROUNDED = "The answer is rounded. Return all its digits."
ONLY_SHOWN = "It gives the examples' answers for other inputs too. Work the answer out."
NO_WORK = "It only states the answer. Find it by experiment, with a loop."
NO_ANSWER = (type(None), KeyError, NotImplementedError)
# Hints for when every failure gives one kind of thing.
BY_KIND = {
    (EOFError, OSError): "Do not call `input` or read a file. The arguments hold all.",
    SystemExit: "`exit` ends the whole program. Hand the answer back with `return`.",
    RecursionError: "It calls itself, and never stops.",
    str: "This is text. Return the numbers themselves.",
    set: "A set has no order, and drops repeats. Return a list.",
}


class Verdict(NamedTuple):
    name: str
    status: str
    hint: str = ""
    detail: str = ""

    def __str__(self):
        lines = f"{self.hint}\n{self.detail}".strip().splitlines()
        return "\n    ".join([f"{self.name}: {self.status}", *lines])


class Trial(NamedTuple):
    arguments: tuple
    expected: object
    got: object  # a plain value, or an exception


def check(function, name=None):
    """Print the verdict on a function, as a notebook does after each exercise.

    >>> def dot(a, b):
    ...     return -sum(x * y for x, y in zip(a, b))
    >>> check(dot)  # doctest: +ELLIPSIS
    dot: wrong
        The sign is wrong.
        dot(a=[...], b=[...])
        expected ...
        got      ...
    """
    name = name or function.__name__
    if name not in EXERCISES:
        raise ValueError(f"there is no exercise called {name}; keep the name as given")
    print(judge(name, function))


def judge(name, function, seed=0, announce=lambda verdict: None):
    """Before each call, `announce` gets the verdict to give should it never return."""
    exercise = EXERCISES[name]
    shown = exercise.examples()
    trials, borrowed = [], []
    for arguments in sorted(shown + exercise.generated(seed), key=size):
        call = shorten(exercise.call(arguments))
        announce(Verdict(name, TOO_SLOW, exercise.if_endless, call))
        expected = plain(exercise.answer(*arguments))
        if len(trials) < 6:  # watching is slow
            with watching(exercise) as calls:
                got = attempt(function, arguments)
            borrowed += calls
        else:
            got = attempt(function, arguments)
        trials.append(Trial(arguments, expected, got))

    if all(isinstance(trial.got, NotImplementedError) for trial in trials):
        where = traceback.extract_tb(trials[0].got.__traceback__)[-1].name
        waiting = where != name and where in EXERCISES
        return Verdict(name, NOT_STARTED, f"It needs {where} first." * waiting)
    if borrowed:
        hint = f"It calls the library ({borrowed[0]}) for what you were to write."
        allowed = f" You may use {', '.join(exercise.may_call)}."
        return Verdict(name, WRONG, hint + allowed * bool(exercise.may_call))
    failed = [t for t in trials if not same(t.got, t.expected, exercise.exact)]
    if not failed:
        # With no arguments, there is no other input to catch a copied answer.
        copied = not trials[0].arguments and does_no_work(function)
        return Verdict(name, WRONG, NO_WORK) if copied else Verdict(name, RIGHT)
    hint = misfit(exercise, function) or diagnose(exercise, trials, failed, shown)
    return Verdict(name, WRONG, hint, describe(exercise, failed[0]))


def does_no_work(function):
    """Whether it has no loop, and calls nothing that might have one."""
    if not hasattr(function, "__code__"):
        return False
    steps = [step.opname for step in dis.get_instructions(function)]
    return not any("JUMP" in step or "CALL" in step for step in steps)


def misfit(exercise, function):
    """A hint, if the function cannot take the exercise's arguments."""
    names = list(signature(exercise.answer).parameters)
    try:
        signature(function).bind(*names)
    except TypeError:
        return f"Keep the arguments as given: {exercise.name}({', '.join(names)})."
    except ValueError:  # a built-in may have no signature
        pass
    return ""


def size(arguments):
    text = repr(arguments)
    return text.count(","), len(text)


class Discard(io.TextIOBase):
    def write(self, text):
        return len(text)


def attempt(function, arguments):
    try:
        with redirect_stdout(Discard()):
            return plain(function(*deepcopy(arguments)))
    except (Exception, SystemExit) as error:
        traceback.clear_frames(error.__traceback__)  # they may have filled the memory
        return error


def diagnose(exercise, trials, failed, shown):
    """The hint of the first mistake that accounts for all that the function did."""
    if all(trial.got is None for trial in trials):
        return NO_RETURN
    for kind, hint in BY_KIND.items():
        if all(isinstance(trial.got, kind) for trial in failed):
            return hint
    for hint, mistake in exercise.mistakes.items():
        if accounts_for(
            trials, failed, [attempt(mistake, t.arguments) for t in trials]
        ):
            return hint
    for hint, change in general_mistakes():
        if accounts_for(trials, failed, [change(t.expected) for t in trials]):
            return hint
    known = [trial.expected for trial in trials if trial.arguments in shown]
    if len(failed) > len(trials) / 2 and any(t not in failed for t in trials):
        stock = [isinstance(t.got, NO_ANSWER) for t in failed]
        alike = [any(same(t.got, answer) for answer in known) for t in failed]
        if all(map(max, stock, alike)):
            return ONLY_SHOWN
    for hint, is_trap in exercise.traps.items():
        if all(is_trap(*trial.arguments) for trial in failed):
            return hint
    return ""


def accounts_for(trials, failed, guesses):
    """Whether the function's results are these, wherever the guess has one."""
    pairs = [(t, g) for t, g in zip(trials, guesses) if not isinstance(g, Exception)]
    agree = all(same(trial.got, guess) for trial, guess in pairs)
    return agree and any(trial in failed for trial, _ in pairs)


def general_mistakes():
    yield SIGN, lambda value: each(lambda number: -number, value)
    yield SWAPPED, lambda value: value[::-1] if isinstance(value, list) else value
    for digits in range(7):
        yield ROUNDED, lambda v, k=digits: each(lambda x: round(float(x), k), v)


def describe(exercise, trial):
    raised = isinstance(trial.got, BaseException)
    got = error_text(trial.got) if raised else show(trial.got, exercise.exact)
    return (
        f"{shorten(exercise.call(trial.arguments))}\n"
        f"expected {show(trial.expected, exercise.exact)}\ngot      {got}"
    )


def error_text(error):
    """An exception in one line, with the last line of the student's that it passed."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [n for frame, n in frames if frame.f_code.co_filename == "<submission>"]
    text = " ".join(traceback.format_exception_only(type(error), error)[-1].split())
    return shorten(text) + (f" (line {lines[-1]})" if lines else "")
