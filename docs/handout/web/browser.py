"""The jobs that a page asks of Python. Each adds to a list of outputs to show."""

import ast
import io
import json
import linecache
import re
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module

import pylinreg as plr

MOST_CHARACTERS = 100_000
lesson = {"__name__": "__main__"}  # the names that the examples share
finished = set()  # the examples that have run, by their places on the page


class Outputs(io.TextIOBase):
    """Each output is its kind and its text. What is printed lands here."""

    def __init__(self):
        self.parts, self.room = [], MOST_CHARACTERS

    def add(self, kind, text):
        self.parts.append([kind, text])

    def write(self, text):
        if self.room > 0:
            if not self.parts or self.parts[-1][0] != "text":
                self.add("text", "")
            self.parts[-1][1] += text[: self.room]
            self.room -= len(text)
            if self.room <= 0:
                self.add("error", "The rest of the output is left off.")
        return len(text)


def do(request, progress):
    job, outputs = json.loads(request), Outputs()
    name = job.pop("do")
    if name == "check":
        job["progress"] = progress
    sys.displayhook = display
    with redirect_stdout(outputs), redirect_stderr(outputs):
        ok = JOBS[name](**job)
    return json.dumps({"ok": bool(ok), "outputs": outputs.parts})


def display(value):
    if hasattr(value, "_repr_svg_") and not isinstance(value, type):
        sys.stdout.add("picture", value._repr_svg_())
    elif value is not None:
        print(repr(value))


def execute(source, names, carry_on=False):
    """Run code as Python's prompt would, showing each expression's value."""
    file = f"<example {len(linecache.cache)}>"
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    try:
        statements = ast.parse(source, file).body
    except SyntaxError as error:
        return report(error)
    for statement in statements:
        try:
            exec(compile(ast.Interactive([statement]), file, "single"), names)
        except (Exception, SystemExit) as error:
            if not carry_on:
                return report(error)
            report(error)
    return True


def quietly(source, names):
    with redirect_stdout(Outputs()):
        execute(source, names)


def report(error):
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<example")][-3:]
    lines = [f"Line {frame.lineno}: {frame.line}\n" for frame in own]
    lines += traceback.format_exception_only(type(error), error)
    sys.stdout.add("error", "".join(lines))
    return False


def example(earlier, source):
    for place, text in enumerate(earlier):
        if place not in finished:
            quietly(text, lesson)
            finished.add(place)
    if ok := execute(source, lesson):
        finished.add(len(earlier))
    return ok


def chapter(module, setup, source):
    names = dict(vars(import_module(module)))
    quietly(setup, names)
    return execute(source, names, carry_on=True)  # some show an error on purpose


def check(name, others, source, progress):
    from checker.submission import Submission

    # The other answers are there to be called. Their faults show when they are checked.
    own, submission = Submission([source]), Submission([*others, source])
    first = len(submission.statements) - len(own.statements)
    with redirect_stdout(Outputs()):
        for index in range(first):
            submission.run(index)
    problems = list(own.problems)
    for index in range(first, len(submission.statements)):
        problems.append(submission.run(index))
    verdict = submission.verdict(name, 0, lambda v: progress(f"{v.hint}\n{v.detail}"))
    for problem in filter(None, problems):
        sys.stdout.add("error", problem)
    sys.stdout.add("right" if verdict.status == "right" else "wrong", str(verdict))


def fitted(names, text, formula, drop):
    """Add the pasted data and its fit to the names, as far as they can be had."""
    names.update(plr=plr, io=io, text=text)
    names["data"] = plr.read_csv(io.StringIO(text))
    names["fit"] = plr.lm(formula, names["data"], missing="drop" if drop else "raise")
    return names["fit"]


def fit(**form):
    try:
        result = fitted({}, **form)
    except plr.PylinregError as error:
        return sys.stdout.add("error", advice(str(error)))
    for heading, make in [
        ("Summary", lambda: result),
        ("Picture", lambda: plr.plots.picture_of(result)),
        ("Working", lambda: plr.explain(result)),
    ]:
        sys.stdout.add("heading", heading)
        try:
            display(make())
        except plr.PylinregError as error:
            sys.stdout.add("error", str(error))


def advice(message):
    """The library's messages name its options. Say where those are on this page."""
    message = message.replace('use missing="drop"', "tick “Leave out rows”")
    if re.search(r"\b[a-z]+=", message):
        message += "\nSuch options can be given under “Go further”, below."
    return message


def further(source, **form):
    names = {}
    with suppress(plr.PylinregError):  # the code may read the text in another way
        fitted(names, **form)
    return execute(source, names)


JOBS = {job.__name__: job for job in (example, chapter, check, fit, further)}
