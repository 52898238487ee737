"""The four styles of a report."""

import shutil
import subprocess
from xml.etree.ElementTree import fromstring

import pytest

import pylinreg as plr
from pylinreg.support import report
from pylinreg.support.latex import _PLAIN, latex
from pylinreg.support.report import STYLES, Report

NAMES = [
    "αβγδεζηθικλμνξοπρςστυφχψω ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ µ Ω ά ΐ",
    "age ≥ 65, ≤ ≠ ≈ ± × − · ÷ √ Σ ∑ ∞ ‖x‖ → … ⋮",
    "m² ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ XᵀX ₀₁₂₃₄₅₆₇₈₉₊₋ xᵢⱼₖₚ CO₂",
    "x̄ ȳ ŷ β̂ σ̂² x̃ Łódź Kraków Gdańsk Dąb İzmir Þór «é» ș ř ő",
    "°C ℃ € £ ¥ ‰ ½ ⅓ № ™ – — “a” ‘b’ „c“ 5′",
    "".join(map(chr, range(33, 127))),
    "[1]",
    "*\\input{x}\n--",
]


def compiles(fragment, folder):
    start, end = r"\documentclass{article}\begin{document}", r"\end{document}"
    (folder / "a.tex").write_text(f"{start}\n{fragment}\n{end}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "-no-shell-escape", "a.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, input=b"")
    log = (folder / "a.log").read_text(encoding="latin-1")
    assert run.returncode == 0 and "Missing character" not in log, log[-1500:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    names = [*NAMES, "".join(_PLAIN), "".join(map(chr, range(0xC0, 0x100)))]
    X, y, _ = plr.datasets.linear(30, coefficients=[1] * (len(names) + 1))
    fit = plr.ols(X, y, names=names)
    text = Report("", sections=[Report(n, [[[n, n]]], [n], [n]) for n in names])
    parts = [fit.summary("latex"), plr.anova(fit).summary("latex"), text.latex()]
    compiles("\n\n".join(parts), tmp_path)


def test_latex_keeps_the_meaning():
    assert latex("CO₂ ȳ") == r"CO\textsubscript{2} \={y}"
    assert latex("β̂ⱼ") == r"\^{\ensuremath{\beta}}\textsubscript{j}"
    assert latex("a--b") == "a-{}-b"
    assert latex("Йошкар 東京") == "Йошкар 東京"


@pytest.mark.parametrize("style", STYLES)
def test_sections_keep_their_order(style):
    inner = Report("", [[["three", "four"]]], ["five"], sections=[Report("six")])
    text = getattr(Report("one", facts=["two"], sections=[inner]), style)()
    places = [
        text.index(word) for word in ["one", "two", "three", "four", "five", "six"]
    ]
    assert places == sorted(places)
    assert not any(empty in text for empty in ("****", "textbf{}", "<strong></"))


def test_html_holds_only_text():
    name = "<b>R&D</td>"
    root = fromstring(Report(name, [[[name], [name]]], [name]).html())
    assert list(root.itertext()) == [name] * 4


def test_columns_line_up_under_accents_and_wide_letters():
    table = [["x̄", "x - x̄"], ["東", "1"]]
    assert Report("", [table]).text() == "x̄   x - x̄\n東      1"


def test_numbers_as_they_are_shown():
    shown = map(report.number, [1234.5678, 1.2345678e-30, float("nan")])
    assert list(shown) == ["1234.57", "1.23457e-30", "NaN"]
    assert report.number_beside(1_700_000_000.237, margin=0.5) == "1700000000.2"
    assert report.number_beside(2 / 3, margin=0.5) == "0.666667"
    assert list(map(report.probability, [0.05491252, 0.0])) == ["0.05491", "<1e-300"]
    assert list(map(report.literal, ["it's\n", 2])) == ['u"it\'s\\n"', "2"]


def test_a_report_with_a_section():
    table, more = [["kind", "n"], ["fig", "12"]], report.Report("", notes=["Ripe."])
    text = report.Report("Fruit", [table], sections=[more]).text()
    assert text == "Fruit\n\nkind   n\nfig   12\n\nNote: Ripe."
