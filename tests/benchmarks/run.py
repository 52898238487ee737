"""Print the tables of docs/performance.md. `tox -e bench` runs this."""

import argparse
import gc
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

# At these sizes more threads only slow the peers down, which would flatter us.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import digits
import headlines
import scan

TABLES = {
    "digits": lambda: digits.main(options.nist),
    "files": lambda: headlines.new_processes(Path(folder), earlier),
    "memory": lambda: headlines.in_memory(Path(folder), earlier),
    "fits": headlines.costs_in_fits,
    "scan": lambda: scan.main(Path(folder)),
}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", nargs="*", help=f"any of: {', '.join(TABLES)}")
parser.add_argument(
    "--nist", default="../shared/data/nist", help="folder of .dat files"
)
parser.add_argument("--also", type=Path, help="another Python's output, for a column")
options = parser.parse_args()
earlier = options.also.read_text() if options.also else ""

peers = "numpy", "pandas", "statsmodels", "scikit-learn", "mpmath"
print(
    f"Python {platform.python_version()},",
    ", ".join(f"{p} {version(p)}" for p in peers),
)
gc.freeze()  # or each collection would walk through all that the peers have imported
with tempfile.TemporaryDirectory() as folder:
    for name in options.tables or ["digits", "files", "memory", "fits"]:
        TABLES[name]()
