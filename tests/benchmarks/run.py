"""Print the tables of docs/performance.md. `tox -e bench` runs this."""

import argparse
import os
import platform
from importlib.metadata import version

# At these sizes more threads only slow the peers down, which would flatter us.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import digits
import features
import headlines

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", nargs="*", help="headlines, features, digits or sizes")
parser.add_argument(
    "--nist", default="../shared/data/nist", help="folder of .dat files"
)
options = parser.parse_args()
TABLES = {
    "headlines": headlines.main,
    "features": features.beside_peers,
    "digits": lambda: digits.main(options.nist),
    "sizes": features.by_size,
}

peers = "numpy", "pandas", "statsmodels", "scikit-learn", "mpmath"
print(
    f"Python {platform.python_version()},",
    ", ".join(f"{p} {version(p)}" for p in peers),
)
for name in options.tables or ["headlines", "features", "digits"]:
    TABLES[name]()
