"""The commands and their options."""

from __future__ import annotations

import re
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from functools import partial

from pylinreg import __version__

DESCENTS = "batch", "stochastic", "minibatch"

_SPELLINGS = {
    "header=True": "header=yes",
    "header=False": "header=no",
    "ols()": "--method exact",
    "anova(fit, type=2)": "--anova 2",
}

_EXAMPLES = """examples:
  pylinreg fit sample:houses "price ~ area + rooms"
  pylinreg fit houses.csv "log(price) ~ area * town" --robust HC3 --diagnostics
  pylinreg fit houses.csv "price ~ area" --plot fit.svg
  pylinreg predict houses.csv "price ~ area + rooms" new.csv > predictions.csv
  pylinreg doctest descent"""


def parser() -> ArgumentParser:
    """The parser of the whole command line.

    >>> parser().parse_args(["fit", "cars.csv", "y ~ x", "--level", "0.9"]).level
    0.9
    """
    # Asking the terminal for its width would take longer than a small fit.
    layout = partial(RawDescriptionHelpFormatter, width=79)
    about = "Linear regression with statistical inference."
    top = ArgumentParser(
        "pylinreg", description=about, epilog=_EXAMPLES, formatter_class=layout
    )
    top.add_argument("--version", action="version", version=f"pylinreg {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    add = partial(commands.add_parser, formatter_class=layout)

    fit = add("fit", help="fit a formula to a CSV file", epilog=_EXAMPLES)
    _model_options(fit)
    _output_options(fit)

    predict = add("predict", help="predict a second file", epilog=_EXAMPLES)
    _model_options(predict)
    predict.add_argument("new", help="a CSV file with the predictors' columns")
    keep = "copy this column of the new file to the output too; may be repeated"
    predict.add_argument(
        "--keep", action="append", default=[], metavar="COLUMN", help=keep
    )

    sample = add("sample", help="write a bundled data set as CSV")
    sample.add_argument("name", help="houses, cars, anscombe or stackloss")

    doctest = add("doctest", help="run the examples in the source")
    doctest.add_argument("chapter", nargs="*", help="such as descent, or book.vector")

    bundle = add("bundle", help="write pylinreg as one runnable file")
    bundle.add_argument("file", help="such as pylinreg.pyz")
    return top


def _model_options(command: ArgumentParser) -> None:
    command.add_argument(
        "file", help="a CSV file, - for standard input, or sample:NAME"
    )
    command.add_argument("formula", help='such as "price ~ area + rooms"')

    add = command.add_argument_group("the model").add_argument
    methods = ["exact", *DESCENTS, "likelihood"]
    add("--method", choices=methods, default="exact", help="default: exact")
    add("--weights", metavar="COLUMN", help="row weights, proportional to 1 / variance")
    add("--missing", choices=["raise", "drop"], default="raise", help="incomplete rows")
    add("--collinear", choices=["raise", "drop"], help="columns that repeat others")
    add("--level", type=float, help="of the intervals; default: 0.95")
    add("--scale", metavar="TERMS", help="likelihood: what log sigma depends on")
    add("--rate", type=float, help="descent: the learning rate")
    add("--epochs", type=int, help="descent: the most epochs to run")
    add("--batch-size", type=int, help="minibatch: rows per step; default: 32")
    add("--seed", type=int, help="descent: for the order of the rows; default: 0")

    add = (
        command.add_argument_group("standard errors")
        .add_mutually_exclusive_group()
        .add_argument
    )
    kinds = ["HC0", "HC1", "HC2", "HC3"]
    add(
        "--robust",
        type=str.upper,
        choices=kinds,
        nargs="?",
        const="HC3",
        help="uneven noise",
    )
    add("--cluster", metavar="COLUMN", help="noise that is related within groups")
    add("--lags", type=int, help="Newey-West, for noise that is related over time")

    add = command.add_argument_group("the file (worked out, unless given)").add_argument
    add("--separator", metavar="CHARACTER", help="between cells; may be the word tab")
    add("--decimal", metavar="MARK", help="a point or a comma")
    add("--header", choices=["yes", "no"], help="with none, columns are x1, x2, ...")
    add("--encoding", default="utf-8", help="default: utf-8")
    add("--text", action="append", default=[], metavar="COLUMN", help="read as text")


def _output_options(command: ArgumentParser) -> None:
    group = command.add_argument_group("the output")
    group.add_argument(
        "--diagnostics", action="store_true", help="check the assumptions"
    )
    group.add_argument("--anova", type=int, choices=[1, 2], help="test each term")
    group.add_argument("--plot", metavar="FILE.svg", help="draw the fit")
    add = group.add_mutually_exclusive_group().add_argument
    formats = ["text", "markdown", "latex", "html", "json", "python"]
    add("--format", choices=formats, default="text", help="python: a predict function")
    add("--json", action="store_const", dest="format", const="json", help="as JSON")


def in_our_words(message: str) -> str:
    """A message with Python's options spelled as flags.

    >>> in_our_words('use missing="drop", or header=False, or ols()')
    'use --missing drop, or --header no, or --method exact'
    """
    for python, ours in _SPELLINGS.items():
        message = message.replace(python, ours)
    names = "missing|collinear|encoding|separator|decimal|header|text|rate|epochs|scale"
    pattern = rf"""\b({names})=(?:"([\w-]+)"|\[("[^"]*")\]|(?=(\S)?))"""

    def flag(match: re.Match[str]) -> str:
        name, word, listed, following = match.groups()
        spaced = word or listed or (following and following not in ",;")
        return f"--{name}{' ' * bool(spaced)}{word or listed or ''}"

    return re.sub(pattern, flag, message)
