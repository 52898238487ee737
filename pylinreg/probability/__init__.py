"""The distributions that turn a statistic into a p-value."""
