"""The commands and their options."""

from __future__ import annotations

import re
from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from functools import partial
from typing import Any

from pylinreg import __version__

DESCENTS = "batch", "stochastic", "minibatch"
STATISTICAL = "exact", "likelihood"
QUESTIONS = "anova", "diagnostics", "test", "estimate", "means", "pairwise", "inverse"

_SPELLINGS = {
    "header=True": "header=yes",
    "header=False": "header=no",
    '", collinear="drop"': '" --collinear drop',
    '\', collinear="drop"': "' --collinear drop",
    "or leave the row out of the fit": "or use --missing drop",
    "ols()": "--method exact",
    "anova(fit, type=2)": "--anova 2",
}

_FORMULA = 'such as "price ~ area + rooms"'
_EXAMPLES = """examples:
  pylinreg fit sample:houses "price ~ area + rooms"
  pylinreg fit houses.csv "log(price) ~ area * town" --robust HC3 --diagnostics
  pylinreg fit houses.csv "price ~ area" --plot fit.svg
  pylinreg fit houses.csv "price ~ area + town" --where "age < 30" --pairwise town
  pylinreg predict houses.csv "price ~ area + rooms" new.csv > predictions.csv
  pylinreg fit houses.csv "price ~ area | town" --save model.json
  pylinreg predict model.json new.csv
  pylinreg doctest descent"""


class _Once(Action):
    """Store a flag's value. A second one is refused, for it would undo the first."""

    def __call__(self, parser: Any, options: Any, value: Any, flag: Any = None) -> None:
        seen = vars(options).setdefault("seen", set())
        if self.dest in seen:
            parser.exit(2, f"pylinreg: {flag} takes one value, and is given twice\n")
        seen.add(self.dest)
        setattr(options, self.dest, value)


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # Asking the terminal for its width would take longer than a small fit.
        layout = partial(RawDescriptionHelpFormatter, width=79)
        super().__init__(formatter_class=layout, **settings)
        self.register("action", None, _Once)


def parser(fit_only: bool = False) -> ArgumentParser:
    """The parser of the command line. A fit starts sooner without the rest."""
    about = "Linear regression with statistical inference."
    top = _Parser(prog="pylinreg", description=about, epilog=_EXAMPLES)
    top.set_defaults(format="csv")
    top.add_argument("--version", action="version", version=f"pylinreg {__version__}")
    commands = top.add_subparsers(
        prog="pylinreg", dest="command", required=True, metavar="COMMAND"
    )
    add = commands.add_parser

    fit = add("fit", help="fit a formula to a CSV file", epilog=_EXAMPLES)
    _model_options(fit)
    fit.add_argument("formula", nargs="+", help=f"{_FORMULA}; several go side by side")
    _output_options(fit)
    if fit_only:
        return top

    predict = add("predict", help="predict a second file", epilog=_EXAMPLES)
    _model_options(predict)
    predict.add_argument("formula", nargs="?", help=f"{_FORMULA}; none if saved")
    predict.add_argument("new", help="a CSV file with the predictors' columns")
    keep = "copy this column of the new file to the output; may be repeated"
    predict.add_argument("--keep", action="append", default=[], help=keep)

    sample = add("sample", help="write a bundled data set as CSV")
    sample.add_argument("name", help="houses, cars, anscombe or stackloss")

    doctest = add("doctest", help="run the examples in the source")
    doctest.add_argument("chapter", nargs="*", help="such as descent, or book.vector")
    doctest.set_defaults(format="text")

    bundle = add("bundle", help="write pylinreg as one file, or under another name")
    bundle.add_argument("file", help="pylinreg.pyz, linreg.py (the book), or a folder")
    bundle.add_argument("--package", metavar="NAME", help="the folder's import name")
    return top


def _model_options(command: ArgumentParser) -> None:
    command.add_argument("file", help="a CSV file, - for standard input, or sample:X")
    add = command.add_argument_group("the model").add_argument
    methods = ["exact", *DESCENTS, "likelihood", "huber"]
    add("--method", choices=methods, default="exact", help="default: exact")
    add("--where", metavar="CONDITION", help='the rows to fit, such as "year >= 2000"')
    add("--labels", metavar="COLUMN", help="names for the rows")
    add("--weights", help='a column, or arithmetic such as "1/sd^2"')
    add("--sigma", type=float, help="the noise's standard deviation, if it is known")
    add("--missing", choices=["raise", "drop"], default="raise", help="incomplete rows")
    add("--collinear", choices=["raise", "drop"], help="columns that repeat others")
    add("--level", type=float, help="of the intervals; default: 0.95")
    add("--scale", metavar="TERMS", help="likelihood: what log sigma depends on")
    add("--rate", type=float, help="descent: the learning rate")
    add("--epochs", type=int, help="descent: the most epochs to run")
    add("--batch-size", type=int, help="minibatch: rows per step; default: 32")
    add("--seed", type=int, help="descent: for the order of the rows; default: 0")

    errors = command.add_argument_group("standard errors")
    add = errors.add_mutually_exclusive_group().add_argument
    robust = partial(add, type=str.upper, nargs="?", const="HC3")
    robust("--robust", choices=["HC0", "HC1", "HC2", "HC3"], help="uneven noise")
    add("--cluster", metavar="COLUMN", help="noise that is related within groups")
    add("--lags", type=int, help="Newey-West, for noise that is related over time")

    add = command.add_argument_group("the file (worked out, unless given)").add_argument
    add("--separator", metavar="CHARACTER", help="between cells; may be tab or space")
    add("--decimal", metavar="MARK", help="a point or a comma")
    add("--header", choices=["yes", "no"], help="with none, columns are x1, x2, ...")
    add("--encoding", default="utf-8", help="default: utf-8")
    add("--na", action="append", default=[], metavar="MARK", help="a missing value")
    add("--text", action="append", default=[], metavar="COLUMN", help="read as text")


def _output_options(command: ArgumentParser) -> None:
    add = (group := command.add_argument_group("the output")).add_argument
    add("--explain", action="store_true", help="show the working")
    add("--diagnostics", action="store_true", help="check the assumptions")
    add("--anova", type=int, choices=[1, 2], help="test each term")
    add("--test", action="append", metavar="CLAIM", help='such as "a = b"')
    add("--estimate", action="append", metavar="SUM", help='such as "a - b"')
    add("--means", metavar="CATEGORY", help="each level's mean")
    add("--pairwise", metavar="CATEGORY", help="the differences between those means")
    add("--inverse", action="append", type=float, metavar="Y", help="the x for this y")
    add("--save", metavar="FILE.json", help="keep the model, for predict")
    add("--plot", metavar="FILE.svg", help="draw the fit")
    add = group.add_mutually_exclusive_group().add_argument
    formats = ["text", "markdown", "latex", "html", "json", "python"]
    add("--format", choices=formats, default="text", help="python: a predict function")
    add("--json", action="store_const", dest="format", const="json", help="as JSON")


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that the user has set."""
    values = {name: getattr(options, name, None) for name in names}
    return {k: v for k, v in values.items() if v is not None and v is not False}


def in_our_words(message: str) -> str:
    """A message with Python's options spelled as flags: na=["?"] as --na "?"."""
    for python, ours in _SPELLINGS.items():
        message = message.replace(python, ours)
    names = "missing|collinear|encoding|separator|decimal|header|text|na|rate|epochs"
    names += "|scale|weights|where|labels|sigma|level"
    pattern = rf"""\b({names})=(?:"([\w-]+)"|\[("[^"]*")\]|(?=(\S)?))"""

    def flag(match: re.Match[str]) -> str:
        name, word, listed, following = match.groups()
        spaced = word or listed or (following and following not in ",;")
        return f"--{name}{' ' * bool(spaced)}{word or listed or ''}"

    def for_a_shell(match: re.Match[str]) -> str:  # it would run a label such as $(a)
        return "'" + match[1].replace("'", r"'\''") + "'"

    message = re.sub(pattern, flag, message)
    return re.sub(r'(?<=--where )"([^"]*[$`][^"]*)"', for_a_shell, message)
