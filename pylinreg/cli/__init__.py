"""The command line: `python -m pylinreg --help`."""
