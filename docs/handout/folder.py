"""The folder that works offline, on a bare Python."""

import re
import shutil

from handout.course import DOCS, copy_tools, lessons, relink, write
from handout.markup import WEB, page, prose

LINKS = {r"^\.\./\.\./": "../"}
START = """# Linear regression

You need Python 3.9 or later, and nothing else. Open a terminal in this folder.

1. Read a lesson, below. To follow along, start `python` and type what follows each
   `>>>`. A line of `...` in the output stands for lines that are left out.
2. Open its exercises, such as `lesson01.py`, and replace each `raise` with your code.
3. Run `python check.py lesson01.py`. It runs your code, and says what is wrong.

The source is a textbook too: see [its first page](pylinreg/book/__init__.py).

"""
HOW = "Fill in [{0}](../{0}), and run `python check.py {0}`."


def build(out, solutions):
    copy_tools(out, solutions)
    contents = START
    for lesson in lessons():
        shutil.copy(DOCS / "exercises" / lesson.file, out)
        how = HOW.format(lesson.file)
        how += f" There are [worked solutions](../solutions/{lesson.file})." * solutions
        parts = lesson.body, "## Exercises", how, lesson.tasks, lesson.onward
        text = relink("\n\n".join(part.strip() for part in parts) + "\n", LINKS)
        publish(out / "lessons" / lesson.name, lesson.title, text)
        contents += f"- [{lesson.title}](lessons/{lesson.name}.md)\n"
    publish(out / "README", "Linear regression", contents)


def publish(path, title, markdown):
    """Markdown for doctest and editors, and HTML for a browser to show the pictures."""
    write(path.with_suffix(".md"), markdown)
    markdown = re.sub(r"<BLANKLINE>| *# doctest:.*", "", markdown)
    content = prose(relink(markdown, {r"\.md$": ".html"}))
    write(path.with_suffix(".html"), page(title, content))
    shutil.copy(WEB / "page.css", path.parent)
