//! A lesson's text: CommonMark with tables, and formulae between dollar signs. The window and the report each show it.

mod formula;
#[cfg(test)]
mod tests;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Lists and quotations within more than this many others are not indented further.
const DEEPEST: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextStyle {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_code: bool,
    /// Above zero in a superscript, and below in a subscript.
    pub height: i8,
    /// Only ever to the web or to mail.
    pub link: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub text: String,
    pub style: TextStyle,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Paragraph(Vec<Span>),
    /// With its level, from 1.
    Heading(usize, Vec<Span>),
    Code(String),
    /// Rows of cells, the headings first.
    Table(Vec<Vec<Vec<Span>>>),
    Picture {
        name: String,
        description: String,
    },
    Rule,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The lists and quotations that it is in.
    pub depth: usize,
    /// The bullet or number, if it begins an item of a list.
    pub marker: Option<String>,
    pub content: Content,
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    spans: Vec<Span>,
    styles: Vec<TextStyle>,
    /// For each open list or quotation, its next number if it counts.
    containers: Vec<Option<u64>>,
    marker: Option<String>,
    rows: Vec<Vec<Vec<Span>>>,
    /// The name of each open picture, whose description is being read.
    pictures: Vec<String>,
}

fn plain(spans: Vec<Span>) -> String {
    spans.into_iter().map(|span| span.text).collect()
}

impl Reader {
    fn style(&self) -> TextStyle {
        self.styles.last().cloned().unwrap_or_default()
    }

    fn add(&mut self, content: Content) {
        self.blocks.push(Block { depth: self.containers.len().min(DEEPEST), marker: self.marker.take(), content });
    }

    fn end_paragraph(&mut self) {
        let spans = std::mem::take(&mut self.spans);
        if spans.iter().any(|span| !span.text.trim().is_empty()) {
            self.add(Content::Paragraph(spans));
        }
    }

    fn start(&mut self, tag: Tag) {
        let style = self.style();
        match tag {
            Tag::Strong => self.styles.push(TextStyle { is_bold: true, ..style }),
            Tag::Emphasis => self.styles.push(TextStyle { is_italic: true, ..style }),
            Tag::Link { dest_url, link_type, .. } => {
                let scheme = if link_type == pulldown_cmark::LinkType::Email { "mailto:" } else { "" };
                let is_safe =
                    |link: &String| ["http://", "https://", "mailto:"].iter().any(|start| link.starts_with(start));
                self.styles.push(TextStyle { link: Some(format!("{scheme}{dest_url}")).filter(is_safe), ..style });
            }
            // In a table a picture is its description.
            Tag::Image { .. } if !self.rows.is_empty() => {}
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            other => {
                self.end_paragraph();
                match other {
                    Tag::List(first) => self.containers.push(first),
                    Tag::BlockQuote(_) => self.containers.push(None),
                    Tag::Item => {
                        let next = self.containers.last_mut().and_then(Option::as_mut);
                        self.marker =
                            Some(next.map_or("•".into(), |next| format!("{}.", std::mem::replace(next, *next + 1))));
                    }
                    Tag::Image { dest_url, .. } => self.pictures.push(dest_url.to_string()),
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
        let spans = |reader: &mut Self| std::mem::take(&mut reader.spans);
        let content = match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link => return drop(self.styles.pop()),
            TagEnd::Image if !self.rows.is_empty() => return,
            TagEnd::TableCell => {
                let cell = spans(self);
                return self.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Image => {
                Content::Picture { name: self.pictures.pop().unwrap_or_default(), description: plain(spans(self)) }
            }
            TagEnd::Heading(level) => Content::Heading(level as usize, spans(self)),
            TagEnd::CodeBlock => Content::Code(plain(spans(self))),
            TagEnd::Table => Content::Table(std::mem::take(&mut self.rows)),
            other => {
                self.end_paragraph();
                self.styles.clear();
                self.containers.pop_if(|_| matches!(other, TagEnd::List(_) | TagEnd::BlockQuote(_)));
                return;
            }
        };
        self.add(content);
    }

    fn read(&mut self, event: Event) {
        let style = self.style();
        let span = |text: &str, style| Span { text: text.to_owned(), style };
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::InlineHtml(tag) if ["<sub>", "<sup>"].contains(&&*tag) => {
                self.styles.push(TextStyle { height: if &*tag == "<sup>" { 1 } else { -1 }, ..style });
            }
            Event::InlineHtml(tag) if ["</sub>", "</sup>"].contains(&&*tag) => drop(self.styles.pop()),
            // Any other HTML is only text.
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.spans.push(span(&text, style)),
            Event::Code(text) => self.spans.push(span(&text, TextStyle { is_code: true, ..style })),
            Event::InlineMath(text) | Event::DisplayMath(text) => self.spans.extend(formula::spans(&text, &style)),
            Event::SoftBreak => self.spans.push(span(" ", style)),
            Event::HardBreak => self.spans.push(span("\n", style)),
            Event::Rule => self.add(Content::Rule),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }
}

pub fn blocks(text: &str) -> Vec<Block> {
    // Text that is indented to line up with its key would all be code.
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = text.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let text = String::from_iter(text.lines().flat_map(|line| [&line[margin.min(indent(line))..], "\n"]));
    let mut reader = Reader::default();
    Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_MATH).for_each(|event| reader.read(event));
    reader.blocks
}

/// A question or a choice, which is one paragraph. One that would be anything else, such as `> 5`, is left as it is.
pub fn line(text: &str) -> Vec<Span> {
    match <[Block; 1]>::try_from(blocks(text)) {
        Ok([Block { depth: 0, content: Content::Paragraph(spans), .. }]) => spans,
        _ => vec![Span { text: text.to_owned(), style: TextStyle::default() }],
    }
}

/// The names of the pictures that a text shows.
pub fn pictures(text: &str) -> impl Iterator<Item = String> + use<> {
    blocks(text)
        .into_iter()
        .filter_map(|block| if let Content::Picture { name, .. } = block.content { Some(name) } else { None })
}
