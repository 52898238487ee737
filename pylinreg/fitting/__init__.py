"""The public functions: each checks its input, calls the book, and wraps the answer."""
