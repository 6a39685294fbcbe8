//! DFIR graphs, and their export to Graphviz.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{self, fixture};
use crate::{assert_warns, find, run_on, summary_of};

const COUNTERS: &str = "_counter(0): 50\nCPU: Total 0.5000%, User 0.5000%, System 0.0000%\n";
const STACKS: &str = "w;op_4v1__map__2 6\nw;op_5v1__filter__3 3\nw;op_6v1__inspect__4 1\n";

/// One graph as releases 0.12 and 0.17 print it as text, and as Mermaid.
const FORMS: [&str; 3] = [
    "1v1 = source_iter (0 .. 50);\n2v1 = _counter (\"0\" , d);\n// 3v1 = <handoff>;\n4v1 = map (| x |\n{ x });\n\
     5v1 = filter (f);\n6v1 = inspect (g);\n\n1v1 -> 2v1;\n2v1 -> 3v1;\n3v1 -> 4v1;\n4v1 -> 5v1;\n5v1 -> 6v1;\n",
    "_1v1 = source_iter (0 .. 50);\n_2v1 = _counter (\"_counter(0)\" , d);\n_3v1 = handoff();\n_4v1 = map (f);\n\
     _5v1 = filter (f);\n_6v1 = inspect (g);\n\n_1v1 -> _2v1;\n_2v1[0] -> [input]_3v1;\n_3v1 -> _4v1;\n\
     _4v1 -> _5v1;\n_5v1 -> _6v1;\n",
    r#"flowchart TD
1v1[\"(1v1) <code>source_iter(0..50)</code>"/]:::pullClass
2v1["<div style=text-align:center>(2v1)</div> <code><br>_counter(<br>  &quot;0&quot;, d)</code>"]:::otherClass
3v1["(3v1) <code>handoff</code>"]:::otherClass
4v1[/"(4v1) <code>map::&lt;T&gt;(f)</code>"\]:::pushClass
5v1["(5v1) <code>filter(f)</code>"]:::otherClass
6v1["(6v1) <code>inspect(g)</code>"]:::otherClass
1v1-->2v1
2v1--x|single|3v1; linkStyle 1 stroke:red
3v1--o4v1; linkStyle 2 stroke:red
4v1-->|0|5v1
5v1-->6v1
subgraph sg_1v1 ["sg_1v1 stratum 0"]
    1v1
end
"#,
];

/// The graph as Graphviz lays it out, if Graphviz is there.
fn rendered(dot: &str) -> Option<Value> {
    let folder = crate::folder_of(&[("g.dot", dot)]);
    let ran = support::run(
        Command::new(support::program("dot")?)
            .arg("-Tjson")
            .arg(folder.path().join("g.dot")),
    )
    .ok();
    assert!(
        !ran.stderr.contains("Warning") && !ran.stderr.contains("Error"),
        "{}",
        ran.stderr
    );
    Some(ran.json())
}

/// The lines of text that Graphviz drew for an object.
fn drawn(object: &Value) -> Vec<&str> {
    object["_ldraw_"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|step| step["text"].as_str())
        .collect()
}

#[test]
fn counts_pass_through_what_preserves_them_in_every_form() {
    for graph in FORMS {
        // The graph is not named for the cluster, but fits no other.
        let summary = summary_of(&[
            ("flow.txt", graph),
            ("w0.stdout", COUNTERS),
            ("w0.folded", STACKS),
        ]);
        let operators = summary["clusters"][0]["operators"].as_array().unwrap();
        let counts: Vec<_> = operators
            .iter()
            .map(|operator| json!([operator["name"], operator["count"]]))
            .collect();
        assert_eq!(
            json!(counts),
            json!([
                ["source_iter", 50],
                ["map", 50],
                ["filter", null],
                ["inspect", null]
            ]),
            "{graph}"
        );
        assert_eq!(summary["warnings"], json!([]));
    }
}

#[test]
fn a_graph_of_another_build_lends_no_counts() {
    let graph = FORMS[0].replace("5v1 = filter", "5v1 = map");
    let summary = summary_of(&[
        ("w.dfir.txt", &graph),
        ("w0.stdout", COUNTERS),
        ("w0.folded", STACKS),
    ]);
    find(
        &summary["clusters"][0]["operators"],
        json!({"id": "2", "count": null}),
    );
    assert_warns(
        &summary,
        "5v1 is map in the graph and filter in the profile",
    );
}

#[test]
fn a_cycle_ends_and_a_loose_edge_is_named() {
    let graph = "1v1 = _counter (\"0\" , d);\n2v1 = defer_tick ();\n1v1 -> 2v1;\n2v1 -> 1v1;\n2v1 -> 9v1;\n";
    assert_warns(
        &summary_of(&[("w.txt", graph), ("w0.stdout", COUNTERS)]),
        "w.txt:5: this line is skipped: the graph has no operator 9v1",
    );
}

#[test]
fn graphviz_draws_the_busiest_members_shares_and_counts() {
    let Some(graph) = rendered(
        &support::run_in(fixture("hydro"), &["export", "v0.14", "--to", "dot"])
            .ok()
            .stdout,
    ) else {
        return;
    };
    let node = |key| find(&graph["objects"], json!({"name": key}));
    assert_eq!(
        drawn(node("4v1")),
        ["map (4v1)", "26.0%, 2,400 items", "id 4"]
    );
    assert_eq!(
        drawn(node("11v1")),
        ["dest_sink (11v1)", "5.0%", "id 10: 13.0% in all"]
    );
    assert_eq!(
        ["4v1", "8v1", "6v1"].map(|key| &node(key)["fillcolor"]),
        ["#990000", "#ef6548", "white"]
    );
    assert_eq!(graph["edges"].as_array().unwrap().len(), 12);
}

#[test]
fn names_stay_text_in_the_drawing() {
    let name = "a\"]; b\\N &lt;\\";
    let Some(graph) = rendered(
        &run_on(&[(name, FORMS[2])], &["export", name, "--to", "dot"])
            .ok()
            .stdout,
    ) else {
        return;
    };
    assert_eq!(drawn(&graph["objects"][0]), [name]);
}

#[test]
fn a_run_with_no_graph_is_refused() {
    run_on(
        &[("w0.stdout", COUNTERS)],
        &["export", "w0.stdout", "--to", "dot"],
    )
    .refused(&["no DFIR graph", "to_mermaid"]);
}
