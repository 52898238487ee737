"""Plumbing that the chapters share. A reader can skip this part."""
