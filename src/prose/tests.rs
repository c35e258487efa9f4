use proptest::prelude::*;

use super::*;

/// With `^` and `_` before what is raised and lowered.
fn spelled(spans: &[Span]) -> String {
    let spell = |span: &Span| {
        format!("{}{}", ["_", "", "^"][(span.style.height + 1) as usize], span.text.replace('\u{a0}', " "))
    };
    spans.iter().map(spell).collect()
}

#[test]
fn formulae_become_letters_and_prices_stay_prices() {
    for (text, expected) in [
        (r"$10^{11} M_\odot$", "10^11 M_☉"),
        (r"$v = \sqrt{\frac{GM}{R}}$", "v = √(GM/R)"),
        (r"$\frac{1}{r^2 + \epsilon^2}$", "1/(r^2 + ε^2)"),
        (r"$\frac{a-b}{2} \oops$", "(a−b)/2 \\oops"),
        ("H<sub>2</sub> for $5 or $10", "H_2 for $5 or $10"),
        ("<script>x</script>", "<script>x</script>\n"),
        ("> 5", "> 5"),
    ] {
        assert_eq!(spelled(&line(text)), expected);
    }
}

#[test]
fn every_kind_of_block_is_read_however_the_text_is_indented() {
    let text = "# Title\n3. one\n   - inner\n4. two\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\nSee ![A tail](tail.png) here.\n\n```\nx\n```";
    let found = blocks(text);
    let places = Vec::from_iter(found[1..4].iter().map(|block| (block.depth, block.marker.as_deref().unwrap())));
    assert_eq!(places, [(1, "3."), (2, "•"), (1, "4.")]);
    assert!(matches!(&found[0].content, Content::Heading(1, spans) if spelled(spans) == "Title"));
    assert!(matches!(&found[4].content, Content::Table(rows) if spelled(&rows[1][1]) == "2"));
    assert_eq!(found[6].content, Content::Picture { name: "tail.png".into(), description: "A tail".into() });
    assert_eq!(found[8].content, Content::Code("x\n".into()));
    assert_eq!(blocks(&format!("    {}", text.replace('\n', "\r\n    "))), found);
}

#[test]
fn a_link_leads_only_to_the_web() {
    let links = line("[a](https://example.org)[b](file:///etc/passwd)[c](javascript:x)")
        .into_iter()
        .map(|span| span.style.link);
    assert_eq!(Vec::from_iter(links), [Some("https://example.org".into()), None, None]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]
    #[test]
    fn no_text_nests_past_the_limit(text in r"([>*_$^{}|!\[\]()\n -]|\\frac|\\sqrt|<sup>|1\. |é){0,60}", repeats in 1_usize..40) {
        prop_assert!(blocks(&text.repeat(repeats)).iter().all(|block| block.depth <= DEEPEST));
    }
}
