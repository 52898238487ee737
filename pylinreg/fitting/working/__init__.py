"""Worked solutions: the book's functions, run on numbers that show their working."""
