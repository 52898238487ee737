"""The book as one plain module, for MicroPython and for places where code is pasted."""

from __future__ import annotations

import ast
import pkgutil
from typing import Any

from pylinreg import __version__

CHAPTERS = (
    "vector matrix elimination line normal_equations losses gradients descent "
    "likelihood standard_errors qr standardizing"
)
_HEAD = f'''"""Linear regression in floats: the book of pylinreg {__version__}.

a, b = fit_line(x, y)
X, y = with_intercept(Matrix(rows)), Vector(y)
w = solve_by_qr(X, y)
errors = errors_by_qr(X, y, w)
w, sigmas = likeliest(X, y)
w = last(batch_descent(X, y, Vector([0, 0]), [0.1] * 500))

Numbers must be finite. The chapters in pylinreg/book derive every function.
"""'''


def book_as_one_file() -> str:
    """Those chapters' source, with no annotations, examples or imports of ours."""
    files = ["support/errors", *(f"book/{name}" for name in CHAPTERS.split())]
    plain, parts, from_math = _Plain(), [], set[str]()
    for file in files:
        tree = ast.parse(pkgutil.get_data("pylinreg", f"{file}.py") or b"")
        parts.append(f"# {file}.py")
        parts += (
            ast.unparse(ast.fix_missing_locations(plain.visit(node)))
            for node in tree.body
            if isinstance(node, (ast.FunctionDef, ast.ClassDef))
        )
        for node in tree.body:
            if isinstance(node, ast.ImportFrom) and node.module == "math":
                from_math.update(alias.name for alias in node.names)
    imports = f"from math import {', '.join(sorted(from_math))}"
    return "\n\n".join([_HEAD, imports, *parts]) + "\n"


class _Plain(ast.NodeTransformer):
    """Takes out what is there only for type checkers and for readers."""

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.Assign | None:
        return ast.Assign([node.target], node.value) if node.value else None

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self._shorten(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.bases = [
            b.value if isinstance(b, ast.Subscript) else b for b in node.bases
        ]
        for k, method in enumerate(node.body):
            if "tuple.__getitem__" in ast.unparse(method):  # MicroPython has none
                test = ast.parse("hasattr(tuple, '__getitem__')", mode="eval").body
                node.body[k] = ast.If(test, [method], [])
        return self._shorten(node)

    def _shorten(self, node: Any) -> ast.AST:
        if text := ast.get_docstring(node):
            first = text.partition("\n\n")[0].replace("\n", " ")
            lead_in = first.endswith(":")  # to the example that is left out
            first = (
                first.rpartition(". ")[0] + "." if lead_in and ". " in first else first
            )
            node.body[0] = ast.Expr(ast.Constant(first))
        return self.generic_visit(node)
