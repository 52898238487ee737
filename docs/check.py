"""Check exercises: python check.py FILE_OR_FOLDER ...

This runs the code in the files, with your rights. Exits with 0 only if all is right.
"""

import sys

from checker.command import main

if __name__ == "__main__":
    sys.exit(main())
