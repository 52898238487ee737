"""Vectors, matrices, and the ways to take a matrix apart."""
