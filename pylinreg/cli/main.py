"""The entry point: run a command, and turn any failure into one plain message."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from io import TextIOWrapper

from pylinreg.cli.options import in_our_words, parser
from pylinreg.support.errors import InputError, PylinregError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status.

    >>> main(["doctest", "line"])
    5 passed, 0 failed
    0
    """
    if arguments is None and sys.implementation.name == "cpython":
        # The process is ours: spare it needless hunts for cycles, now and at exit.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, TextIOWrapper):
        # A terminal may lack a letter that a name has.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(parser().parse_args(arguments))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has left; Python would complain again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (PylinregError, OSError) as error:
        print(f"pylinreg: {in_our_words(str(error))}", file=sys.stderr)
        return 1


def _run(options: Namespace) -> int:
    """Each command loads only what it needs, to start quickly."""
    if options.command == "fit":
        from pylinreg.cli.fitting import run_fit

        run_fit(options)
    elif options.command == "predict":
        from pylinreg.cli.predicting import run_predict

        run_predict(options)
    elif options.command == "sample":
        from pylinreg.cli.files import write_sample

        write_sample(options.name, sys.stdout)
    else:
        from pylinreg.cli.package import bundle, run_examples

        if options.command == "doctest":
            return 0 if run_examples(options.chapter) else 1
        if not options.file.endswith((".pyz", ".zip")):
            raise InputError("give a file name that ends in .pyz or .zip")
        bundle(options.file)
    return 0
