"""Any text as LaTeX that prints it, under pdflatex and with no package.

Greek letters, mathematical signs, accents and small raised or lowered characters become
commands. Other scripts are passed on as they are, for a LaTeX that has their fonts.
"""

from __future__ import annotations

import re
from unicodedata import decomposition, normalize


def _table(entries: str, form: str) -> dict[str, str]:
    """Each entry is a character, followed by what stands for it."""
    return {entry[0]: form % entry[1:] for entry in entries.split()}


_MATH = r"""
α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa
λ\lambda μ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi χ\chi
ψ\psi ω\omega ϵ\epsilon ϑ\vartheta ϕ\phi ϱ\varrho ϖ\varpi µ\mu Γ\Gamma Δ\Delta Θ\Theta
Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega ∆\Delta ∑\Sigma ∏\Pi ∫\smallint
≥\geq ≤\leq ⩾\geq ⩽\leq ≧\geq ≦\leq ≠\neq ≈\approx ≃\simeq ≅\cong ≡\equiv ∼\sim ≪\ll
≫\gg ∝\propto ×\times ÷\div −- ±\pm ∓\mp ·\cdot ⋅\cdot ∙\cdot ∗\ast ∘\circ ∕/ ⁄/ √\surd
∞\infty ∂\partial ∇\nabla ∈\in ∉\notin ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∩\cap
∪\cup ∅\emptyset ∧\wedge ∨\vee ¬\neg ∀\forall ∃\exists ⊥\perp ‖\| ∥\| ∣| →\rightarrow
←\leftarrow ↔\leftrightarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↑\uparrow
↓\downarrow ⋮\vdots ⋯\cdots ⋱\ddots ′{}' ″{}'' ℓ\ell ℏ\hbar ⊗\otimes ⊕\oplus
"""
_TEXT = r"""
\textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar
`textasciigrave
"""
_NOT_IN_DEFAULT_FONT = """
"textquotedbl ðdh ÐDH þth ÞTH đdj ĐDJ ŋng ŊNG «guillemotleft »guillemotright
‹guilsinglleft ›guilsinglright „quotedblbase ‚quotesinglbase
"""
_PLAIN = {
    **{c: "\\" + c for c in "&%$#_{}"},
    **{c: "{" + c + "}" for c in "[]*"},  # after \\ these would be its options
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX")),  # Greek capitals with no command
    **_table(_MATH, r"\ensuremath{%s}"),
    **_table(_TEXT, r"\%s{}"),
    **_table(_NOT_IN_DEFAULT_FONT, r"\UseTextSymbol{T1}{\%s}"),
}
_ACCENTS = _table(
    "\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0305= \u0306u \u0307. \u0308\" \u030ar "
    "\u030bH \u030cv \u0323d \u0326c \u0327c \u0331b \u0328UseTextAccent{T1}{\\k}",
    r"\%s",
)
_SCRIPTS = {"<super>": r"\textsuperscript{%s}", "<sub>": r"\textsubscript{%s}"}


def latex(text: str) -> str:
    r"""The LaTeX for a line of printable text.

    >>> print(latex("σ² ≥ x̄ & 5%"))
    \ensuremath{\sigma}\textsuperscript{2} \ensuremath{\geq} \={x} \& 5\%
    """
    letters = re.findall(".[\u0300-\u036f]*", normalize("NFC", text))
    apart = r"([-',])(?=\1)"  # or TeX would join the pair into a dash or a quote
    return re.sub(apart, r"\1{}", "".join(map(_letter, letters)))


def _letter(letter: str) -> str:
    """One character, with any accents that follow it."""
    if letter in _PLAIN or letter.isascii():
        return _PLAIN.get(letter, letter)
    parts = normalize("NFD", letter)
    if parts[-1] in _ACCENTS and (parts[0].isascii() or parts[0] in _PLAIN):
        return f"{_ACCENTS[parts[-1]]}{{{_letter(parts[:-1])}}}"
    if len(letter) > 1:
        return "".join(map(_letter, letter))
    kind = decomposition(letter).partition(" ")[0]
    if kind.startswith("<"):  # a form of plainer characters, as ² and ⅓ are
        return _SCRIPTS.get(kind, "%s") % latex(normalize("NFKC", letter))
    return letter
