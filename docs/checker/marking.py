"""Marking a file in a process of its own, under a time limit.

The child announces each step, with what to report should the step never end. If it
hangs or dies, the parent reports that, and starts another child that skips the step.
This guards against accidents. It is no sandbox.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from typing import NamedTuple

from checker.judge import RIGHT, TOO_SLOW, WRONG, Verdict
from checker.submission import IMPORTS, Submission

HOME = Path(__file__).resolve().parent.parent
PATIENCE = 30  # seconds for Python to start, and for an import
MOST_MEMORY = 2 * 1024**3


class Marks(NamedTuple):
    verdicts: list  # one for each exercise
    problems: list  # faults outside the exercises

    @property
    def right(self):
        return sum(verdict.status == RIGHT for verdict in self.verdicts)

    @property
    def perfect(self):
        return self.right == len(self.verdicts) and not self.problems


def mark(path, seconds=5, seed=0):
    names, verdicts, problems, skip = [], {}, [], []
    while True:
        step = {"step": "start"}
        for event in events(path, [*skip, *verdicts], seconds, seed):
            if "step" in event:
                step = event
            elif "verdict" in event:
                verdicts[event["verdict"][0]] = Verdict(*event["verdict"])
            elif "problem" in event:
                problems.append(event["problem"])
            names = event.get("names", names)
        if event["end"] == "done":
            break
        hung = event["end"] == "hung"
        fault = "ran past the time limit" if hung else "made Python stop"
        if "fallback" in step:
            name, _, hint, call = step["fallback"]
            status, hint = (TOO_SLOW, hint) if hung else (WRONG, "")
            verdicts[name] = Verdict(name, status, f"It {fault}. {hint}".strip(), call)
        elif "line" in step:
            problems.append(f"Line {step['line']} {fault}.")
            skip.append(step["step"])
        else:
            problems.append(f"Reading the file {fault}.")
            break
    marked = [verdicts.get(name, Verdict(name, WRONG)) for name in names]
    return Marks(marked, list(dict.fromkeys(problems)))


def events(path, skip, seconds, seed):
    """What one child says. The last event tells how it ended."""
    # The library is beside the checker in a handout, and above it in the project.
    library = HOME if (HOME / "pylinreg").is_dir() else HOME.parent
    places = filter(None, [str(HOME), str(library), os.environ.get("PYTHONPATH")])
    settings = {"PYTHONPATH": os.pathsep.join(places), "OPENBLAS_NUM_THREADS": "1"}
    orders = json.dumps([str(Path(path).resolve()), skip, seed])
    with tempfile.TemporaryDirectory() as scratch:
        child = subprocess.Popen(
            [sys.executable, "-m", "checker.marking", orders],
            cwd=scratch,
            env={**os.environ, **settings},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        try:
            yield from listen(child.stdout, seconds)
        finally:
            child.kill()
            child.wait()


def listen(pipe, seconds):
    queue = Queue()

    def relay():
        with pipe, suppress(ValueError):
            for line in pipe:
                queue.put(json.loads(line))
        queue.put({"end": "died"})

    threading.Thread(target=relay, daemon=True).start()
    event, step, deadline = {}, None, time.monotonic() + PATIENCE
    while "end" not in event:
        try:
            event = queue.get(timeout=max(0, deadline - time.monotonic()))
        except Empty:
            event = {"end": "hung"}
        if event.get("step", step) != step:
            allowed = max(seconds, PATIENCE) if event.get("import") else seconds
            step, deadline = event["step"], time.monotonic() + allowed
        yield event


def work(path, skip, seed, tell):
    """The child's part."""
    try:
        submission = Submission.from_file(path)
    except (UnicodeError, SyntaxError):  # the second, if the first lines are not text
        return tell({"problem": "It is not UTF-8 text. Save it as UTF-8."})
    except Exception as error:
        return tell({"problem": f"It cannot be read: {error}"})
    names = submission.exercises()
    tell({"names": names})
    for problem in submission.problems:
        tell({"problem": problem})
    if not names:
        return tell({"problem": "It has no function with an exercise's name."})
    sys.path.append(str(path.parent))
    for index, (node, _) in enumerate(submission.statements):
        if index not in skip:
            is_import = isinstance(node, IMPORTS)
            tell({"step": index, "line": node.lineno, "import": is_import})
            if problem := submission.run(index):
                tell({"problem": problem})

    def announce(verdict):
        tell({"step": verdict.name, "fallback": verdict})

    for name in names:
        if name not in skip:
            announce(Verdict(name, TOO_SLOW))
            tell({"verdict": submission.verdict(name, seed, announce)})


def be_the_child(path, skip, seed):
    with suppress(ImportError, ValueError, OSError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    with open(os.dup(1), "w", buffering=1) as pipe:
        os.dup2(2, 1)  # what the student prints goes nowhere
        sys.stdout.reconfigure(errors="replace")
        work(Path(path), skip, seed, lambda event: print(json.dumps(event), file=pipe))
        print(json.dumps({"end": "done"}), file=pipe)


if __name__ == "__main__":
    be_the_child(*json.loads(sys.argv[1]))
