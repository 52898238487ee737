"""A student's work: which exercises it holds, and loading them.

It is loaded a statement at a time, so that one slip does not cost every mark.
"""

import __future__

import ast
import json
import re
import sys
from difflib import get_close_matches
from importlib.util import decode_source
from inspect import isfunction
from types import ModuleType

from checker.judge import MISSING, WRONG, Verdict, error_text, judge
from checker.lessons import EXERCISES, LESSON_OF, LESSONS

MOST_BYTES = 20_000_000
NOT_THE_STUDENTS = "course"  # the tag on a notebook's examples and checks
IMPORTS = (ast.Import, ast.ImportFrom)
# Where to cut code that Python cannot read: first into functions, and then more finely.
CUTS = (r"(?m)^(?=def )", r"(?m)^(?=(?:import|from|if|for|while|print|assert)\b)")


def own_cells(notebook):
    return [
        re.sub(r"(?m)^[%!]", "#", "".join(cell["source"]))  # Jupyter's own commands
        for cell in notebook["cells"]
        if cell["cell_type"] == "code"
        and NOT_THE_STUDENTS not in cell.get("metadata", {}).get("tags", [])
    ]


class Submission:
    def __init__(self, pieces):
        # Trying out an exercise that is not started is no fault of its own.
        self.excused = (NotImplementedError,)
        self.statements = []  # each as a tree, and compiled
        self.problems = []  # faults outside the exercises
        self.unreadable = {}  # the syntax error in an exercise, by name
        self.module = sys.modules["submission"] = ModuleType("submission")
        for piece in pieces:
            self._add_what_parses(piece)

    @classmethod
    def from_file(cls, path):
        """All of a Python file, or the student's cells of a notebook."""
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"it is over {MOST_BYTES:,} bytes")
        if path.suffix.lower() != ".ipynb":
            return cls([decode_source(path.read_bytes())])
        submission = cls(own_cells(json.loads(path.read_text("utf-8-sig"))))
        submission.excused += (NameError,)  # a cell may play with the examples' names
        return submission

    def _add(self, source):
        # Each is compiled as if typed at the prompt, which shows an expression's value.
        flags = __future__.annotations.compiler_flag
        nodes = ast.parse(source).body
        self.statements += [
            (node, compile(ast.Interactive([node]), "<submission>", "single", flags))
            for node in nodes
        ]
        for node in nodes:  # a later attempt replaces one that could not be read
            if isinstance(node, ast.FunctionDef):
                self.unreadable.pop(node.name, None)

    def _add_what_parses(self, source, cuts=CUTS, lines_above=0):
        try:
            self._add("\n" * lines_above + source)
        except SyntaxError as error:
            if not cuts:
                return self._note_unreadable(source, error)
            for part in re.split(cuts[0], source):
                self._add_what_parses(part, cuts[1:], lines_above)
                lines_above += part.count("\n")

    def _note_unreadable(self, source, error):
        where = f"line {error.lineno}" if error.lineno else "it"
        text = f"Python cannot read {where}: {error.msg}."
        names = EXERCISES.keys() & re.findall(r"\bdef\s+(\w+)", source)
        self.unreadable.update(dict.fromkeys(names, text))
        self.problems += [text] * (not names)

    def exercises(self):
        """The names of all the exercises of each lesson that it has a function of.

        One that is imported, or that helps with another lesson, does not count.
        """
        uses, helpers = {name: set() for name in self.unreadable}, set()
        for node, _ in self.statements:
            for name in names_bound(node):
                uses[name] = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}
                (helpers.add if isinstance(node, IMPORTS) else helpers.discard)(name)
        found = uses.keys() & EXERCISES.keys()
        for name in found:
            reached = reach(name, uses) & found
            helpers |= {n for n in reached if LESSON_OF[n] != LESSON_OF[name]}
        lessons = sorted({LESSON_OF[name] for name in found - helpers or found})
        return [exercise.name for lesson in lessons for exercise in LESSONS[lesson]]

    def run(self, index):
        """Run one statement. Give the problem, if there is one."""
        node, code = self.statements[index]
        try:
            exec(code, vars(self.module))
        except self.excused:
            pass
        except (Exception, SystemExit) as error:
            text = error_text(error).removesuffix(f" (line {node.lineno})")
            return f"Line {node.lineno} failed: {text}"
        return None

    def verdict(self, name, seed=0, announce=lambda verdict: None):
        if name in self.unreadable:
            return Verdict(name, WRONG, self.unreadable[name])
        function = vars(self.module).get(name)
        if not callable(function):
            own = [n for n, value in vars(self.module).items() if isfunction(value)]
            near = get_close_matches(name, set(own) - EXERCISES.keys(), 1, 0.75)
            guess = "".join(f" Should {other} be renamed?" for other in near)
            return Verdict(name, MISSING, "There is no function of this name." + guess)
        return judge(name, function, seed, announce)


def names_bound(node):
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if isinstance(node, ast.ImportFrom):
        return [alias.asname or alias.name for alias in node.names]
    if isinstance(node, ast.Assign):
        is_function = isinstance(node.value, (ast.Lambda, ast.Name, ast.Attribute))
        return [t.id for t in node.targets if isinstance(t, ast.Name) and is_function]
    return []


def reach(name, uses):
    """All the names that a function uses, itself or through other functions."""
    reached, waiting = set(), [name]
    while waiting:
        new = uses.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
