"""How far to trust a fit: errors, intervals, tests and diagnostics."""
