//! Names the frames of code that a process generated as it ran, which is how Python shows its functions to perf.
//!
//! Such a process lists its code in `/tmp/perf-PID.map` (<https://docs.python.org/3/howto/perf_profiling.html>). perf
//! reads that file only once, at the first sample, and would miss every function that is first called later. So these
//! frames keep their addresses until the job has ended.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;

/// Makes Python 3.12 and later list its functions.
pub(in crate::record) const PYTHON_VARIABLE: &str = "PYTHONPERFSUPPORT";
const PYTHON_FRAME: &str = "py::";
/// The function in which Python runs any of its own.
const INTERPRETER_FRAME: &str = "_PyEval_EvalFrameDefault";
/// No symbol has this in it.
const PLACEHOLDER: char = '\0';

/// Why Python's functions have no names. Each completes a sentence that ends in "since".
#[derive(Debug, thiserror::Error)]
pub(in crate::record) enum UnnamedPython {
    #[error(
        "this Python does not list them for perf; that takes release 3.12 or later, run without -E or -I"
    )]
    NotListed,
    #[error(
        "this Python was built without frame pointers; use one that was built with -fno-omit-frame-pointer, \
         or trace it with VizTracer and `sampler record --trace`"
    )]
    NoFramePointers,
}

/// What stands for a frame at this address, if `file` is a process's list.
pub(super) fn placeholder(file: &str, address: &str) -> Option<String> {
    let process = file.strip_prefix(" (/tmp/perf-")?.strip_suffix(".map)")?;
    Some(format!("{PLACEHOLDER}{process} {address}"))
}

/// For each process that has a list, the end and the name of each piece of code, by its start.
pub(super) struct Lists(BTreeMap<u32, BTreeMap<u64, (u64, String)>>);

fn path_of(process: u32) -> String {
    format!("/tmp/perf-{process}.map")
}

impl Lists {
    pub(super) fn read(processes: &BTreeSet<u32>) -> Self {
        let user = rustix::process::geteuid().as_raw();
        let mut lists = BTreeMap::new();
        for &process in processes {
            let path = path_of(process);
            // Anyone may put a file in /tmp.
            let is_ours =
                fs::symlink_metadata(&path).is_ok_and(|file| file.is_file() && file.uid() == user);
            if is_ours && let Ok(bytes) = fs::read(&path) {
                let text = String::from_utf8_lossy(&bytes);
                lists.insert(process, text.lines().filter_map(entry).collect());
            }
        }
        Self(lists)
    }

    /// The stack with a name for each placeholder.
    pub(super) fn name_frames(&self, stack: &str) -> String {
        let names = stack
            .split(';')
            .map(|frame| match frame.strip_prefix(PLACEHOLDER) {
                Some(place) => self.name_at(place).unwrap_or("[unknown]"),
                None => frame,
            });
        Vec::from_iter(names).join(";")
    }

    fn name_at(&self, place: &str) -> Option<&str> {
        let (process, address) = place.split_once(' ')?;
        let address = u64::from_str_radix(address, 16).ok()?;
        let (_, (end, name)) = self
            .0
            .get(&process.parse().ok()?)?
            .range(..=address)
            .next_back()?;
        (address < *end).then_some(name)
    }

    fn of_python(&self) -> impl Iterator<Item = u32> {
        let is_python = |list: &BTreeMap<u64, (u64, String)>| {
            list.values()
                .any(|(_, name)| name.starts_with(PYTHON_FRAME))
        };
        self.0
            .iter()
            .filter(move |(_, list)| is_python(list))
            .map(|(&process, _)| process)
    }

    /// Removes the lists that Python wrote only because it was recorded.
    pub(super) fn remove_pythons(&self) {
        if std::env::var_os(PYTHON_VARIABLE).is_none() {
            for process in self.of_python() {
                let _ = fs::remove_file(path_of(process));
            }
        }
    }

    /// Why not, if most samples in Python's interpreter lack the function that it was running.
    pub(super) fn unnamed_python(
        &self,
        samples_by_stack: &BTreeMap<String, u64>,
    ) -> Option<UnnamedPython> {
        let (mut named, mut unnamed) = (0, 0);
        for (stack, samples) in samples_by_stack {
            if stack.contains(PYTHON_FRAME) {
                named += samples;
            } else if stack.contains(INTERPRETER_FRAME) {
                unnamed += samples;
            }
        }
        (unnamed > named).then(|| match self.of_python().next() {
            Some(_) => UnnamedPython::NoFramePointers,
            None => UnnamedPython::NotListed,
        })
    }
}

/// One line of a list: `7f3529fcf759 b py::train:/home/me/train.py`. The folders are left out, as everywhere.
fn entry(line: &str) -> Option<(u64, (u64, String))> {
    let mut words = line.splitn(3, ' ');
    let mut number = || u64::from_str_radix(words.next()?.trim_start_matches("0x"), 16).ok();
    let (start, size) = (number()?, number()?);
    let name = words.next()?.replace(';', ":");
    let name = match name
        .split_once(":/")
        .filter(|_| name.starts_with(PYTHON_FRAME))
    {
        Some((function, path)) => format!("{function}:{}", path.rsplit('/').next().unwrap_or(path)),
        None => name,
    };
    Some((start, (start.saturating_add(size), name)))
}
