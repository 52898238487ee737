"""Arithmetic with no rounding, and Decimals with a bound on theirs."""
