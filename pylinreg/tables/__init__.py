"""From a CSV file and a formula to a fit."""
