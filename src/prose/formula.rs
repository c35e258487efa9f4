//! The little TeX that fits on a line: Greek and other symbols, subscripts, superscripts, roots and fractions.

use std::iter::Peekable;
use std::str::Chars;

use super::{Span, TextStyle};

pub(super) const SYMBOLS: &str = "\
    alpha=α beta=β gamma=γ delta=δ epsilon=ε varepsilon=ε zeta=ζ eta=η theta=θ iota=ι kappa=κ lambda=λ mu=μ nu=ν \
    xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=φ varphi=φ chi=χ psi=ψ omega=ω Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ \
    Xi=Ξ Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω odot=☉ sun=☉ Msun=M☉ times=× cdot=· pm=± approx=≈ sim=∼ propto=∝ le=≤ \
    leq=≤ ge=≥ geq=≥ ne=≠ neq=≠ infty=∞ sum=Σ int=∫ partial=∂ nabla=∇ to=→ circ=° langle=⟨ rangle=⟩";
/// Braces within more than this many others are only text.
const DEEPEST: usize = 16;

type Letters<'a> = Peekable<Chars<'a>>;

pub(super) fn spans(formula: &str, style: &TextStyle) -> Vec<Span> {
    let (mut letters, mut spans) = (formula.chars().peekable(), Vec::<Span>::new());
    while letters.peek().is_some() {
        for span in item(&mut letters, &TextStyle { is_italic: true, ..style.clone() }, 0) {
            match spans.last_mut().filter(|last| last.style == span.style) {
                Some(last) => last.text += &span.text,
                None => spans.push(span),
            }
        }
    }
    spans
}

/// One letter, command or group in braces.
fn item(letters: &mut Letters, style: &TextStyle, depth: usize) -> Vec<Span> {
    let upright =
        |text: &str| vec![Span { text: text.to_owned(), style: TextStyle { is_italic: false, ..style.clone() } }];
    let argument = |letters: &mut Letters, style: &TextStyle| {
        while letters.next_if_eq(&' ').is_some() {}
        item(letters, style, depth + 1)
    };
    // A root or a fraction has no bar here to show how far it reaches.
    let enclosed = |spans: Vec<Span>, needs: fn(&[Span]) -> bool| {
        if needs(&spans) { [upright("("), spans, upright(")")].concat() } else { spans }
    };
    let is_long = |spans: &[Span]| spans.iter().filter(|span| span.style.height == spans[0].style.height).count() > 1;
    let is_sum = |spans: &[Span]| {
        spans.iter().any(|span| ["+", "−", "/"].contains(&span.text.as_str()) && span.style.height == 0)
    };
    match letters.next() {
        None => Vec::new(),
        Some(letter) if depth > DEEPEST => upright(&letter.to_string()),
        Some('{') => {
            let mut spans = Vec::new();
            while letters.peek().is_some() && letters.next_if_eq(&'}').is_none() {
                spans.extend(item(letters, style, depth + 1));
            }
            spans
        }
        Some('^') => argument(letters, &TextStyle { height: 1, ..style.clone() }),
        Some('_') => argument(letters, &TextStyle { height: -1, ..style.clone() }),
        Some('\\') => match &*String::from_iter(std::iter::from_fn(|| letters.next_if(char::is_ascii_alphabetic))) {
            "" => upright(
                &letters.next().map_or('\\', |next| if ",;: ".contains(next) { '\u{a0}' } else { next }).to_string(),
            ),
            "left" | "right" => Vec::new(),
            "mathrm" | "text" => argument(letters, &TextStyle { is_italic: false, ..style.clone() }),
            "sqrt" => [upright("√"), enclosed(argument(letters, style), is_long)].concat(),
            "frac" => {
                [enclosed(argument(letters, style), is_sum), upright("/"), enclosed(argument(letters, style), is_long)]
                    .concat()
            }
            name @ ("sin" | "cos" | "tan" | "log" | "ln" | "exp") => upright(name),
            name => {
                let symbol = SYMBOLS.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
                upright(symbol.unwrap_or(&format!("\\{name}")))
            }
        },
        Some('-') => upright("−"),
        Some(' ' | '~') => upright("\u{a0}"),
        Some(letter) if letter.is_ascii_alphabetic() => vec![Span { text: letter.into(), style: style.clone() }],
        Some(letter) => upright(&letter.to_string()),
    }
}
