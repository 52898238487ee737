"""What `python -m pylinreg` runs."""

import sys

from pylinreg.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
