"""The builder of the course's handout. Run it through make_handout.py.

course     the lessons, cut into prose, examples and exercises
chapters   the book's chapters, as pages
markup     HTML for prose, code and whole pages
folder     the part that works offline
notebooks  the part for Jupyter
website    the part for a browser, whose fixed files are in web/
runtime    Pyodide, the Python that the browser runs
"""
