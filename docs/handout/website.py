"""The static site, whose pages run Python in the browser."""

import re
import shutil
import zipfile
from html import escape

from handout import chapters
from handout.course import DOCS, LIBRARY, Example, copy, lessons, relink, write
from handout.markup import WEB, cell, code, fill, fold, page, prose

LINKS = {
    r"^\.\./\.\./pylinreg/book/__init__\.py$": "book.html",
    r"^\.\./\.\./pylinreg/book/(\w+)\.py$": r"book-\1.html",
    r"^\.\./figures/": "figures/",
    r"\.md$": ".html",
}
HOW = """## Exercises

Replace each `raise` with your code, and press Check. To see what your function does,
call it on a line below it. To hand in your work, download it from the top of the page.
The check does not accept a library's function for the very thing that you are to write.
"""


def build(out, solutions):
    copy(DOCS / "figures", out)
    for name in ("page.css", "page.js", "python.js", "editor.js", "worker.js"):
        shutil.copy(WEB / name, out)
    pack_python(out / "python.zip")

    def publish(name, title, content):
        head, header = fill("head.html"), fill("header.html")
        write(out / f"{name}.html", page(title, content, head, header))

    listed = ""
    for lesson in lessons():
        publish(lesson.name, lesson.title, "".join(lesson_page(lesson, solutions)))
        listed += f"- [{lesson.title}]({lesson.name}.html)  \n  {lesson.question}\n"
    publish("index", "Linear regression", fill("index.html", lessons=prose(listed)))
    publish("book", "The textbook", chapters.contents())
    order = chapters.names()
    for name, following in zip(order, [*order[1:], None]):
        title, content = chapters.chapter(name)
        onward = f"Next: [{following}](book-{following}.html)." if following else ""
        publish(f"book-{name}", title, content + prose(onward))
    more = cell("fit.confidence_intervals(level=0.9)", "More Python", after="fit")
    publish("fit", "Fit your data", fill("fit.html", more=more))


def pack_python(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(WEB / "browser.py", "browser.py")
        for package in (LIBRARY, DOCS / "checker"):
            for file in sorted(package.rglob("*.py")):
                archive.write(file, file.relative_to(package.parent))


def lesson_page(lesson, solutions):
    parts = list(lesson.parts())
    for index, part in enumerate(parts):
        if not isinstance(part, Example):
            yield prose(relink(part, LINKS))
            continue
        output = part.output and f'<pre tabindex="0">{escape(part.output)}</pre>'
        if part.output.startswith("<Figure"):
            # The picture that follows it stands in for the output until it is run.
            picture = re.match(r"(?s)!\[.*?\]\(.*?\)", parts[index + 1])
            output = prose(relink(picture[0], LINKS)) if picture else ""
            parts[index + 1] = parts[index + 1][picture.end() if picture else 0 :]
        yield cell(part.source, "Example", output=output)
    yield f'<section id="exercises" data-file="{lesson.file}">' + prose(HOW)
    if lesson.imports:
        yield prose("These imports are made for you:")
        yield f'<div id="imports">{code(lesson.imports)}</div>'
    for exercise in lesson.exercises:
        yield prose(exercise.task)
        label = f"Exercise {exercise.name}"
        yield cell(exercise.starter, label, "Check", exercise=exercise.name)
        if solutions:
            yield fold("A worked solution", code(exercise.solution))
    yield "</section>" + prose(relink(lesson.onward, LINKS))
