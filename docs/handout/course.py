"""The lessons, cut into prose, examples and exercises, and the files they need."""

import ast
import doctest
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

DOCS = Path(__file__).resolve().parent.parent
LIBRARY = DOCS.parent / "pylinreg"
LINK = re.compile(r"(?<=\]\()[^)\s]+(?=\))")


class Example(NamedTuple):
    source: str
    output: str


class Exercise(NamedTuple):
    name: str
    task: str
    starter: str
    solution: str


class Lesson:
    """A lesson ends with its exercises: how to check, a numbered list, what is next."""

    def __init__(self, path):
        self.name = path.stem
        self.file = f"lesson{path.name[:2]}.py"
        self.body, _, ending = path.read_text("utf-8").partition("\n## Exercises\n")
        _, self.tasks, self.onward = ending.strip().split("\n\n")
        heading, question, _ = self.body.split("\n\n", 2)
        self.title, self.question = heading.lstrip("# "), question.strip("*")
        self.imports, starters = read_functions(DOCS / "exercises" / self.file)
        _, solutions = read_functions(DOCS / "solutions" / self.file)
        self.exercises = [
            Exercise(name, f"`{name}`{task.rstrip()}", starters[name], solutions[name])
            for name, task in re.findall(
                r"(?ms)^\d\. `(\w+)`(.*?)(?=^\d\. |\Z)", self.tasks
            )
        ]

    def parts(self):
        """The body as Markdown and Examples. An example ends at its first output."""
        lines, done = self.body.splitlines(keepends=True), 0
        for token in MarkdownIt().parse(self.body):
            if token.type == "fence" and token.info == "pycon":
                yield "".join(lines[done : token.map[0]]).strip()
                yield from examples(token.content)
                done = token.map[1]
        yield "".join(lines[done:]).strip()


def lessons():
    return [Lesson(path) for path in sorted((DOCS / "lessons").glob("*.md"))]


def examples(text):
    source = ""
    for example in doctest.DocTestParser().get_examples(text):
        source += re.sub(r" *# doctest:.*", "", example.source)
        if example.want:
            yield Example(source.rstrip(), example.want.replace("<BLANKLINE>", ""))
            source = ""
    if source:
        yield Example(source.rstrip(), "")


def read_functions(path):
    """A file's imports, and the source of each of its functions."""
    text = path.read_text("utf-8")
    imports, functions = [], {}
    for node in ast.parse(text).body[1:]:
        if isinstance(node, ast.FunctionDef):
            functions[node.name] = ast.get_source_segment(text, node)
        else:
            imports.append(ast.unparse(node))
    return "\n".join(imports), functions


def relink(markdown, rules):
    """Rewrite the links' targets, by each pattern and its replacement in turn."""

    def target(match):
        link = match[0]
        for pattern, replacement in rules.items():
            link = re.sub(pattern, replacement, link)
        return link

    return LINK.sub(target, markdown)


def copy(source, out):
    ignore = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(source, out / source.name, ignore=ignore)


def copy_tools(out, solutions):
    """All that a student needs beside the lessons, to work offline."""
    for source in (LIBRARY, DOCS / "checker", DOCS / "figures"):
        copy(source, out)
    shutil.copy(DOCS / "check.py", out)
    if solutions:
        copy(DOCS / "solutions", out)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
