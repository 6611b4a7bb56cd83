"""One character of a name in LaTeX, with no package.

The default typewriter fonts lack Greek and most signs, but every engine has them in its mathematical fonts.
"""

import re
import unicodedata

# A typewriter font has each of these at its ASCII code. Some mean something to TeX, and some to babel.
_SPECIAL = "\\{}$&#^_%~\"'`<>|!?:;"
# pdfLaTeX's typewriter font has braces, a bar and a backslash in the places of these.
_ROMAN = "–—“”"
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_SCRIPTS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript"}

# Signs, and the Greek letters whose macro is not their Unicode name. TeX has none for those that look Latin.
_MATHS = dict(
    re.findall(
        r"(\S) (\S+)",
        r"""
        ε \varepsilon  ϵ \epsilon  φ \varphi  ϕ \phi  ϑ \vartheta  ϖ \varpi  ϱ \varrho  ς \varsigma
        λ \lambda  Λ \Lambda  ο o  µ \mu  ∆ \Delta  ℓ \ell  ℵ \aleph  ∞ \infty  ∂ \partial  ∇ \nabla  ′ {}^\prime
        − -  ± \pm  ∓ \mp  × \times  ÷ \div  · \cdot  ⋅ \cdot  ∗ \ast  ⋆ \star  ∘ \circ  ⊕ \oplus  ⊗ \otimes
        √ \surd  ∑ \sum  ∏ \prod  ∫ \int  ⋯ \cdots  ∣ \mid  ‖ \Vert  ∥ \parallel
        ≤ \leq  ≥ \geq  ≠ \neq  ≈ \approx  ∼ \sim  ≃ \simeq  ≅ \cong  ≡ \equiv  ∝ \propto
        ≪ \ll  ≫ \gg  ≺ \prec  ≻ \succ  ⪯ \preceq  ⪰ \succeq
        ∈ \in  ∉ \notin  ∋ \ni  ⊂ \subset  ⊃ \supset  ⊆ \subseteq  ⊇ \supseteq
        ∪ \cup  ∩ \cap  ∖ \backslash  ∅ \emptyset  ¬ \neg  ∧ \wedge  ∨ \vee  ∀ \forall  ∃ \exists  ⊤ \top  ⊥ \bot
        ← \leftarrow  → \rightarrow  ↔ \leftrightarrow  ↑ \uparrow  ↓ \downarrow  ↦ \mapsto
        ⇐ \Leftarrow  ⇒ \Rightarrow  ⇔ \Leftrightarrow
        ⟨ \langle  ⟩ \rangle  ⌊ \lfloor  ⌋ \rfloor  ⌈ \lceil  ⌉ \rceil
        """,
    )
) | {greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)}


def as_latex(letter: str) -> str:
    """Each sign is a formula by itself, so nothing else in the name is read as mathematics."""
    if letter in _SPECIAL:
        return rf"\symbol{{{ord(letter)}}}"
    if letter in _ROMAN:
        return rf"\textrm{{{letter}}}"
    if macro := _MATHS.get(letter) or _greek_macro(letter):
        return rf"\ensuremath{{{macro}}}"
    if script := _SCRIPTS.get(unicodedata.decomposition(letter).partition(" ")[0]):
        return f"{script}{{{''.join(map(as_latex, unicodedata.normalize('NFKC', letter)))}}}"
    return letter


def _greek_macro(letter: str) -> str | None:
    # The archaic letters, which have no macro, come after ω.
    if "Α" <= letter <= "ω" and (name := _GREEK.fullmatch(unicodedata.name(letter, ""))):
        return "\\" + (name[2].lower() if name[1] == "SMALL" else name[2].capitalize())
    return None
