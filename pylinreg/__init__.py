"""Linear regression with statistical inference, in pure Python."""

__version__ = "0.1.0"
