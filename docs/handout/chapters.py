"""The book's chapters as pages: the prose, then the code, with examples to run."""

import ast
import re

from handout.course import LIBRARY, examples
from handout.markup import cell, code, fold, prose

BOOK = LIBRARY / "book"
LISTED = re.compile(r"(?m)^    (\w+)  +(.+)$")


def front_page():
    return ast.get_docstring(ast.parse((BOOK / "__init__.py").read_text("utf-8")))


def names():
    """The chapters, in reading order."""
    listed = [name for name, _ in LISTED.findall(front_page())]
    return [name for name in listed if (BOOK / f"{name}.py").exists()]


def contents():
    def entry(match):
        name, about = match.groups()
        return f"- [{name}](book-{name}.html): {about}" if name in names() else ""

    title, _, text = LISTED.sub(entry, front_page()).partition("\n")
    return prose(f"# {title.rstrip('.')}") + introduction(text, "pylinreg.book")


def chapter(name):
    """The chapter's title, and its page."""
    source = (BOOK / f"{name}.py").read_text("utf-8")
    tree, lines, module = (
        ast.parse(source),
        source.splitlines(),
        f"pylinreg.book.{name}",
    )
    title, _, text = ast.get_docstring(tree).partition("\n")
    page = prose(f"# {title.rstrip('.')}", html=False) + introduction(text, module)
    done = tree.body[0].end_lineno
    for node in tree.body[1:]:
        is_definition = isinstance(node, (ast.FunctionDef, ast.ClassDef))
        if is_definition or node is tree.body[-1]:
            page += code("\n".join(lines[done : node.end_lineno]))
            done = node.end_lineno
        if is_definition and (shown := runnable(docstrings(node), node.name, module)):
            page += fold(f"Run the examples of {node.name}", shown)
    return title.rstrip("."), page


def introduction(text, module):
    """A docstring's prose, with its examples to run in their places."""
    page = earlier = ""
    for part in re.split(r"(?m)(^>>> .*(?:\n.+)*)", text):
        if part.startswith(">>> "):
            page += runnable(part, "the chapter", module, earlier)
            earlier += sources(part) + "\n"
        else:
            page += prose(part, html=False)
    return page


def docstrings(definition):
    nodes = ast.walk(definition)
    kinds = ast.FunctionDef, ast.ClassDef
    return "\n\n".join(
        ast.get_docstring(n) or "" for n in nodes if isinstance(n, kinds)
    )


def sources(text):
    return "\n".join(example.source for example in examples(text))


def runnable(text, name, module, setup=""):
    source = sources(text)
    return source and cell(source, f"Examples of {name}", module=module, setup=setup)
