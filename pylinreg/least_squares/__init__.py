"""The best line, and how to compute it without losing digits."""
