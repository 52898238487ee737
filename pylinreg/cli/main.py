"""The entry point: run a command, and turn any failure into one plain message."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from io import StringIO, TextIOWrapper

from pylinreg.cli.options import in_our_words, parser
from pylinreg.support.errors import PylinregError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if arguments is None and sys.implementation.name == "cpython":
        # The process is ours: spare it needless hunts for cycles, now and at exit.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    words = sys.argv[1:] if arguments is None else arguments
    sys.stderr = sys.stderr or StringIO()  # if closed, print would use standard output
    if sys.stdout is None:
        return _fail("cannot write the output: standard output is closed")
    try:
        try:
            return _run(parser(fit_only="fit" in words[:1]).parse_args(words))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except PylinregError as error:
        return _fail(in_our_words(str(error)))
    except OSError as error:  # from standard output; files give our own errors
        with suppress(OSError, ValueError):  # or Python would complain again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader has seen enough
            return 141
        return _fail(f"cannot write the output: {error.strerror or error}")


def _fail(message: str) -> int:
    print(f"pylinreg: {message}", file=sys.stderr)
    return 1


def _run(options: Namespace) -> int:
    """Each command loads only what it needs, to start quickly."""
    if isinstance(sys.stdout, TextIOWrapper):
        # All is UTF-8, but for text on a terminal, which may lack a letter.
        encoding = None if options.format == "text" and sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    if options.command == "fit":
        from pylinreg.cli.fitting import run_fit

        run_fit(options)
    elif options.command == "predict":
        from pylinreg.cli.predicting import run_predict

        run_predict(options)
    elif options.command == "sample":
        from pylinreg.cli.files import write_sample

        write_sample(options.name, sys.stdout)
    elif options.command == "doctest":
        from pylinreg.cli.examples import run_examples

        return 0 if run_examples(options.chapter) else 1
    else:
        from pylinreg.cli.bundling import bundle

        bundle(options.file, options.package)
    return 0
