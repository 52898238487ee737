"""What surrounds the book's descents: checks, default rates, proofs and records."""
