"""Build the course's handout: python docs/make_handout.py NEW_FOLDER

It needs the packages in handout/requirements.txt, and npm or a copy of Pyodide.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

PARTS = ("folder", "notebooks", "site")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    add = parser.add_argument
    add("out", type=Path, metavar="NEW_FOLDER")
    add("--solutions", action="store_true", help="include the worked solutions")
    add("--only", choices=PARTS, action="append", help="build this part, not all three")
    add(
        "--pyodide",
        default=os.environ.get("PYODIDE"),
        metavar="FOLDER",
        help="Pyodide's npm package (default: $PYODIDE, or else fetched by npm)",
    )
    options = parser.parse_args()
    out = options.out.resolve()
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        parser.error(f"{options.out} is in use; name a new folder, or delete that one")
    try:
        from handout import folder, notebooks, runtime, website
    except ModuleNotFoundError as error:
        needs = Path(__file__).parent / "handout" / "requirements.txt"
        parser.error(f"{error.name} is missing; run: python -m pip install -r {needs}")

    parts = options.only or PARTS
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
            draft = Path(scratch, "handout")
            if "site" in parts:
                runtime.copy(options.pyodide, draft / "site" / "pyodide")
            for name, part in zip(PARTS, (folder, notebooks, website)):
                if name in parts:
                    part.build(draft / name, options.solutions)
            if out.exists():
                out.rmdir()
            draft.rename(out)
    except OSError as error:
        sys.exit(f"cannot build the handout: {error}")
    print(*(options.out / name for name in PARTS if name in parts), sep="\n")


if __name__ == "__main__":
    main()
