"""A Jupyter notebook for each lesson, beside the library and the checker."""

import nbformat
from checker.submission import NOT_THE_STUDENTS
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from handout.course import Example, copy_tools, lessons, relink, write

LINKS = {r"^(\.\./)+": "", r"\.md$": ".ipynb"}
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
HOW = """## Exercises

Replace each `raise` with your code. Run that cell, and then the check below it. If a
check never ends, interrupt the kernel. Keep this notebook in its folder, where the
library and the checker are. The check does not accept a library's function for the very
thing that you are to write."""


def build(out, solutions):
    copy_tools(out, solutions)
    for lesson in lessons():
        content = list(cells(lesson, solutions))
        for number, cell in enumerate(content):
            cell.id = (
                f"cell-{number}"  # in place of a random one, so that builds repeat
            )
        notebook = new_notebook(cells=content, metadata={"kernelspec": KERNEL})
        nbformat.validate(notebook)
        write(out / f"{lesson.name}.ipynb", nbformat.writes(notebook) + "\n")


def cells(lesson, solutions):
    for part in lesson.parts():
        if isinstance(part, Example):
            shows = part.output and not part.output.startswith("<Figure")
            outputs = [new_output("stream", text=part.output)] if shows else []
            yield given(part.source, outputs)
        elif part:
            yield text(part)
    yield text(HOW + f" There are [solutions](solutions/{lesson.file})." * solutions)
    # An answer may use the plr of the examples, which marking does not run.
    imports = [*lesson.imports.splitlines(), "import pylinreg as plr"]
    yield new_code_cell("\n".join(dict.fromkeys(imports)))
    for exercise in lesson.exercises:
        yield text(exercise.task)
        yield new_code_cell(exercise.starter)
        yield given(
            f'import checker\n\nchecker.check({exercise.name}, "{exercise.name}")'
        )
    yield text(lesson.onward)


def text(markdown):
    return new_markdown_cell(relink(markdown, LINKS))


def given(source, outputs=()):
    """A cell that check.py passes over, when it marks the notebook."""
    tags = {"tags": [NOT_THE_STUDENTS]}
    return new_code_cell(source, outputs=list(outputs), metadata=tags)
