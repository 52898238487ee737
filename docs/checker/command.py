"""The command line: find the files, mark each, and report the scores."""

import argparse
import csv
import os
import sys
from pathlib import Path

from checker.judge import RIGHT
from checker.lessons import EXERCISES
from checker.marking import Marks, mark

SUFFIXES = (".py", ".ipynb")
# Work that is handed in like this gets a row, so that no student is overlooked.
WRAPPED = (".zip", ".7z", ".rar", ".tar", ".gz", ".doc", ".docx", ".pdf", ".rtf")
NOT_WORK = {"pylinreg", "checker", "venv", "__pycache__", "__MACOSX"}


def parser():
    parser = argparse.ArgumentParser(
        prog="check.py",
        description="Check the course's exercises. Exits with 0 only if all are right.",
        epilog="This runs the code in the files, with your rights. It is no sandbox.",
    )
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    add("--csv", type=Path, metavar="FILE", help="write the scores, a row per file")
    add("--seconds", type=float, default=5, help="the time for each exercise (5)")
    add("--seed", type=int, default=0, help="generate other inputs (0)")
    return parser


def main(arguments=None):
    command = parser()
    options = command.parse_args(arguments)
    if not 0 < options.seconds <= 3600:
        command.error("--seconds must be above 0, and at most 3600")
    if options.csv and options.csv.suffix.lower() in SUFFIXES:
        command.error(f"--csv would overwrite {options.csv}; name a .csv file")
    if options.csv and not options.csv.parent.is_dir():
        command.error(f"there is no folder {options.csv.parent} for the scores")
    files = []
    for path in options.paths:
        if not path.exists():
            command.error(f"there is no file or folder {path}")
        if not (found := list(work_in(path)) if path.is_dir() else [path]):
            command.error(f"there is no .py or .ipynb file in {path}")
        files += found
    if options.csv and options.csv.resolve() in map(Path.resolve, files):
        command.error(f"--csv would overwrite {options.csv}; name another file")

    scores = {}
    for path in dict.fromkeys(files):
        scores[path] = marks = marks_of(path, options)
        say(f"{path}: {marks.right} of {len(marks.verdicts)} right")
        for part in [*marks.problems, *marks.verdicts]:
            for line in str(part).split("\n"):
                say(f"  {line}")
    perfect = sum(marks.perfect for marks in scores.values())
    if len(scores) > 1:
        say(f"{perfect} of {len(scores)} files are all right")
    if options.csv:
        try:
            write_scores(options.csv, scores)
        except OSError as error:
            command.error(f"cannot write {options.csv}: {error.strerror}")
    return 0 if perfect == len(scores) else 1


def work_in(folder):
    """The files below a folder, but for hidden ones and copies of what we hand out."""
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in NOT_WORK)
        for path in (Path(place, name) for name in sorted(names) if name[0] != "."):
            ours = path.name == "check.py" and (path.parent / "checker").is_dir()
            if (
                path.name.lower().endswith((*SUFFIXES, ".py.txt", *WRAPPED))
                and not ours
            ):
                yield path


def marks_of(path, options):
    if path.suffix.lower() in WRAPPED:
        return Marks([], ["It is not marked. Take the .py or .ipynb file out of it."])
    return mark(path, options.seconds, options.seed)


def say(line):
    """Print a line that may hold a student's text, on any console."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def write_scores(path, scores):
    """A row per file. An exercise has 1 or 0, or nothing if the file is not for it."""
    marked = {verdict.name for marks in scores.values() for verdict in marks.verdicts}
    names = [name for name in EXERCISES if name in marked]
    rows = [["file", "right", "out_of", *names, "notes"]]
    for file, marks in scores.items():
        points = {v.name: int(v.status == RIGHT) for v in marks.verdicts}
        faults = [v for v in marks.verdicts if v.status != RIGHT]
        notes = [f"{v.name}: {v.status}. {v.hint}".strip() for v in faults]
        cells = [marks.right, len(points), *map(points.get, names)]
        rows.append([text(file), *cells, text(" ".join(marks.problems + notes))])
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    encoding = "utf-8" if str(rows).isascii() else "utf-8-sig"  # or Excel garbles names
    try:
        with draft.open("w", encoding=encoding, errors="replace", newline="") as out:
            csv.writer(out).writerows(rows)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def text(cell):
    """Keep a spreadsheet from running a student's text as a formula.

    >>> text("=1+1.py"), text("ada.py")
    ("'=1+1.py", 'ada.py')
    """
    cell = str(cell)
    runs = cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(("\t", "\r"))
    return "'" * runs + cell
