//! The graph of one DFIR location, from `to_mermaid` or `surface_syntax_string`.
//!
//! ```text
//! 2v1["(2v1) <code>map(f)</code>"]:::otherClass        2v1 = map (f);
//! 2v1-->|input|3v1                                     2v1 -> 3v1;
//! ```

use super::{Line, LineParser, Next, Reading, Sink, Spec, hydro_log};
use crate::formats::read::Fault;
use crate::model::hydro::{Edge, Graph, MAX_OPERATORS, Node, split_key};
use crate::model::warning::ReadingProblem;
use crate::prelude::*;

pub(super) const SPEC: Spec = Spec {
    title: "DFIR graphs",
    reading: Reading::Lines {
        recognises,
        start: |_| Box::new(Parser::default()),
    },
    tables: &[],
    job_folders: None,
    across_files: None,
};

/// How much of an operator's code is kept.
const CODE_CHARACTERS: usize = 160;

fn recognises(head: &str) -> bool {
    head.lines().take(30).any(|line| node(line).is_some()) && !hydro_log::is_in(head)
}

/// The key that a line begins with, and the rest of it.
fn leading_key(line: &str) -> Option<(&str, &str)> {
    split_key(
        line.trim()
            .trim_start_matches("// ")
            .trim_start_matches('_'),
    )
}

fn node(line: &str) -> Option<Node> {
    let (key, rest) = leading_key(line)?;
    let code = match rest.strip_prefix(" = ") {
        Some("<handoff>;") => "handoff".to_owned(),
        Some(code) => code.strip_suffix(';').unwrap_or(code).to_owned(),
        None => {
            let (_, code) = rest.strip_prefix('[')?.split_once("<code>")?;
            unescape(code.rsplit_once("</code>")?.0)
        }
    };
    let code = code.trim();
    let (name, arguments) = code.split_at(
        code.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(code.len()),
    );
    let is_call = name == "handoff" || arguments.trim_start().starts_with(['(', ':']);
    let words: Vec<_> = code.split_whitespace().collect();
    (is_call && !name.is_empty()).then(|| Node {
        key: key.to_owned(),
        name: name.to_owned(),
        code: words.join(" ").chars().take(CODE_CHARACTERS).collect(),
        counter: if name == "_counter" {
            counter_tag(arguments)
        } else {
            None
        },
    })
}

fn unescape(html: &str) -> String {
    const ESCAPES: [(&str, &str); 7] = [
        ("<br>", " "),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&num;", "#"),
        ("&#58;", ":"),
        ("&amp;", "&"),
    ];
    ESCAPES
        .iter()
        .fold(html.to_owned(), |text, (escape, plain)| {
            text.replace(escape, plain)
        })
}

/// A counter's first argument. In later releases it is the whole of `_counter(5)`, not just the `5`.
fn counter_tag(arguments: &str) -> Option<String> {
    let (_, first) = arguments.split_once('(')?;
    let tag = match first.trim_start().strip_prefix('"') {
        Some(quoted) => quoted.split('"').next()?,
        None => first.split(',').next()?.trim(),
    };
    let inner = tag
        .split_once("_counter(")
        .and_then(|(_, rest)| rest.strip_suffix(')'));
    Some(inner.unwrap_or(tag).to_owned())
}

fn edge(line: &str) -> Option<Edge> {
    let (from, rest) = leading_key(line)?;
    let rest = rest
        .split("; linkStyle")
        .next()?
        .trim_end()
        .trim_end_matches(';');
    let (arrow, to) = rest.rsplit_once(|c: char| !c.is_ascii_digit() && c != 'v')?;
    let is_arrow = arrow.starts_with(['-', '=']) || arrow.contains(" ->");
    let (to, _) = split_key(to).filter(|(_, after)| is_arrow && after.is_empty())?;
    let port = match rest.split_once('|') {
        Some((_, label)) => label.rsplit_once('|').map(|(label, _)| unescape(label)),
        None => Some(
            rest.split('[')
                .skip(1)
                .filter_map(|port| port.split(']').next())
                .collect::<Vec<_>>()
                .join(" "),
        ),
    };
    Some(Edge {
        from: from.to_owned(),
        to: to.to_owned(),
        port: port.filter(|port| !port.is_empty()),
    })
}

#[derive(Default)]
struct Parser {
    graph: Graph,
    keys: BTreeSet<String>,
    /// Each edge's line. An edge may come before the nodes that it joins.
    edge_lines: Vec<u64>,
    is_over: bool,
}

impl LineParser for Parser {
    fn line(&mut self, line: Line<'_>, out: &mut Sink) -> Result<Next, Fault> {
        if self.is_over {
            return Ok(Next::Line);
        }
        if let Some(node) = node(line.text) {
            if self.keys.contains(&node.key) {
                let reason = "a second graph begins here; give each location a file of its own";
                out.warn(line.number, ReadingProblem::RestSkipped { reason });
                self.is_over = true;
            } else {
                self.keys.insert(node.key.clone());
                self.graph.nodes.push(node);
            }
        } else if let Some(edge) = edge(line.text) {
            self.graph.edges.push(edge);
            self.edge_lines.push(line.number);
        } else if leading_key(line.text).is_some_and(|(_, rest)| !rest.is_empty()) {
            out.skip_line(line.number, " it is neither a whole operator nor an edge");
        }
        if self.graph.nodes.len().max(self.graph.edges.len()) > MAX_OPERATORS {
            return Err(Fault::Malformed(format!(
                "the graph has more than {MAX_OPERATORS} operators or edges"
            )));
        }
        Ok(Next::Line)
    }

    fn finish(&mut self, last_line: u64, out: &mut Sink) -> Result<(), Fault> {
        let Graph {
            nodes,
            edges: found,
        } = core::mem::take(&mut self.graph);
        let mut edges = Vec::new();
        for (edge, &line) in found.into_iter().zip(&self.edge_lines) {
            let ends = [&edge.from, &edge.to];
            let unknown = ends.into_iter().find(|key| !self.keys.contains(*key));
            match unknown {
                Some(key) => out.skip_line(line, format_args!("the graph has no operator {key}")),
                None => edges.push(edge),
            }
        }
        if edges.is_empty() {
            let reason = "the graph has no edges";
            out.warn(last_line, ReadingProblem::FileCutShort { reason });
        }
        if !nodes.is_empty() {
            out.content.graph = Some(Graph { nodes, edges });
        }
        Ok(())
    }
}
