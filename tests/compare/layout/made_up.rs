//! Coupled runs with chosen layouts and times.

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{self, Ran};

/// A component's name, first rank, ranks and seconds a day.
pub type Placed = (&'static str, u32, u32, f64);

pub const NODE: u32 = 32;

/// A CIME timing file of ten days.
pub fn cime(case: &str, total: f64, components: &[Placed]) -> String {
    let ranks = components.iter().map(|each| each.1 + each.2).max().unwrap();
    let mut text = format!(
        "---------------- TIMING PROFILE ---------------------\n  Case        : {case}\n  Machine     : hpc\n  \
         grid        : coarse\n  run length  : 10 days (10.0 for ocean)\n\n  \
         component       comp_pes    root_pe   tasks  x threads instances (stride)\n"
    );
    for (name, first, ranks, _) in components {
        let name = name.to_lowercase();
        text += &format!("  {name} = x{name}   {ranks}   {first}   {ranks}  x 1   1   (1     )\n");
    }
    let cores = ranks.next_multiple_of(NODE);
    text += &format!(
        "\n  mpi tasks per node         : {NODE}\n  pe count for cost estimate : {cores}\n\n"
    );
    let times = components
        .iter()
        .map(|each| (format!("{} Run", each.0), each.3));
    for (row, seconds) in [("TOT Run".into(), total)]
        .into_iter()
        .chain(times)
        .chain([("CPL COMM".into(), 0.1)])
    {
        text += &format!(
            "    {row} Time: {:.3} seconds {seconds:.3} seconds/mday 1.00 myears/wday\n",
            seconds * 10.0
        );
    }
    text
}

/// Files, which are given to a command in the order in which they were added.
pub struct Runs {
    pub folder: TempDir,
    names: Vec<String>,
}

impl Runs {
    pub fn of(files: impl IntoIterator<Item = String>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut names = Vec::new();
        for (index, text) in files.into_iter().enumerate() {
            names.push(format!("study.run{index}.txt"));
            support::write(&folder, &names[index], text);
        }
        Self { folder, names }
    }

    pub fn run(&self, command: &str, flags: &[&str]) -> Ran {
        let names = self.names.iter().map(String::as_str);
        let words: Vec<_> = [command]
            .into_iter()
            .chain(names)
            .chain(flags.iter().copied())
            .collect();
        support::run_in(&self.folder, &words)
    }

    #[track_caller]
    pub fn json(&self, command: &str, flags: &[&str]) -> Value {
        self.run(command, &[flags, &["--format", "json"]].concat())
            .ok()
            .json()
    }
}

#[track_caller]
pub fn component<'a>(plan: &'a Value, name: &str) -> &'a Value {
    let mut components = plan["components"].as_array().unwrap().iter();
    components.find(|each| each["name"] == name).unwrap()
}

#[track_caller]
pub fn ranks(plan: &Value, name: &str) -> u32 {
    component(plan, name)["ranks"].as_u64().unwrap() as u32
}
