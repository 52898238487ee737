"""HTML for prose, code and whole pages."""

from html import escape
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

WEB = Path(__file__).resolve().parent / "web"


def prose(markdown, html=True):
    """What may scroll sideways can take the focus, so that the keyboard scrolls it."""
    text = MarkdownIt("commonmark", {"html": html}).enable("table").render(markdown)
    for tag in ("pre", "table"):
        text = text.replace(f"<{tag}>", f'<{tag} tabindex="0">')
    return text


def code(source):
    spans = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<pre class="code" tabindex="0"><code>{spans}</code></pre>\n'


def cell(source, label, button="Run", output="", **data):
    """Code that can be edited and run. page.js reads `data`, and adds the behaviour."""
    attributes = "".join(f' data-{k}="{escape(v)}"' for k, v in data.items())
    return fill(
        "cell.html",
        attributes=attributes,
        label=escape(label),
        rows=source.count("\n") + 1,
        source=escape(source),
        button=button,
        output=output,
    )


def fold(summary, content):
    return f"<details><summary>{escape(summary)}</summary>\n{content}</details>\n"


def page(title, content, head="", header=""):
    return fill(
        "page.html", title=escape(title), content=content, head=head, header=header
    )


def fill(template, **values):
    return Template((WEB / template).read_text("utf-8")).substitute(values)
