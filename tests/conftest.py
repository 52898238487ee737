import re

import pytest


def pytest_collection_modifyitems(items):
    """Mark the tests that can reach the book only through the library."""
    for item in items:
        if isinstance(item, pytest.Function):
            source = item.path.read_text(encoding="utf-8")
            if not re.search(r"pylinreg\.book|import book", source):
                item.add_marker("public")
