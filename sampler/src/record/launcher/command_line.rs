//! Notices when the recorded command is itself a launcher, whose other nodes cannot be seen from here.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use super::allocated_nodes;

pub(in crate::record) const STORED_WARNING: &str = "`record` wrapped the launcher of a job on several nodes, so these figures are of one node only";
const LAUNCHERS: [&str; 8] = [
    "srun", "mpiexec", "mpirun", "orterun", "prterun", "aprun", "jsrun", "ibrun",
];
/// The launchers' common options that take no value. Any other is taken to have one, unless it holds it already.
const SWITCHES: [&str; 27] = [
    "-l",
    "-u",
    "-v",
    "-k",
    "-K",
    "-O",
    "-Q",
    "-q",
    "-s",
    "--",
    "--label",
    "--unbuffered",
    "--verbose",
    "--quiet",
    "--exclusive",
    "--exact",
    "--overlap",
    "--overcommit",
    "--pty",
    "--kill-on-bad-exit",
    "--oversubscribe",
    "--allow-run-as-root",
    "--tag-output",
    "--report-bindings",
    "--use-hwthread-cpus",
    "-prepend-rank",
    "-genvall",
];
const WITH_TWO_VALUES: [&str; 5] = ["--mca", "-mca", "--gmca", "-env", "-genv"];

/// A launcher's command line, split where its own options end.
struct Launch<'a> {
    words: Vec<Cow<'a, str>>,
    program: usize,
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

impl<'a> Launch<'a> {
    fn of(command: &'a [OsString]) -> Option<Self> {
        let name = file_name(Path::new(command.first()?));
        LAUNCHERS
            .iter()
            .find(|&&launcher| name.split('.').next() == Some(launcher))?;
        let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
        let mut program = 1;
        while let Some(option) = words.get(program).filter(|word| word.starts_with('-')) {
            let holds_value =
                option.contains('=') || option.ends_with(|c: char| c.is_ascii_digit());
            let next_is_no_value = words
                .get(program + 1)
                .is_some_and(|next| next.starts_with('-') || next.starts_with("./"));
            program += match &**option {
                option if WITH_TWO_VALUES.contains(&option) => 3,
                "-f" | "-hostfile" | "--hostfile" | "-machinefile" | "--machinefile" => 2,
                option if holds_value || next_is_no_value || SWITCHES.contains(&option) => 1,
                _ => 2,
            };
        }
        Some(Self {
            program: program.min(words.len() - 1).max(1),
            words,
        })
    }

    /// The value of one of the launcher's options, however it is attached.
    fn option(&self, names: &[&str]) -> Option<&str> {
        (1..self.program).find_map(|at| {
            names
                .iter()
                .find_map(|name| match self.words[at].strip_prefix(name)? {
                    "" => self.words.get(at + 1).map(|value| &**value),
                    rest => rest.strip_prefix('=').or((*name == "-N").then_some(rest)),
                })
        })
    }

    fn nodes(&self) -> Option<usize> {
        let distinct = |names: &mut dyn Iterator<Item = &str>| {
            let names = names.filter_map(|name| name.trim().split([':', ' ', '\t']).next());
            names
                .filter(|name| !name.is_empty() && !name.starts_with('#'))
                .collect::<BTreeSet<_>>()
                .len()
        };
        let is_srun = self.words[0].ends_with("srun");
        let counted = self
            .option(&["--nodes", "-N"])
            .filter(|_| is_srun)
            .and_then(|count| count.split('-').next()?.parse().ok());
        let listed = self.option(&[
            "-hosts",
            "--hosts",
            "-host",
            "--host",
            "-H",
            "-w",
            "--nodelist",
        ]);
        let listed = listed.map(|list| {
            if list.contains('[') {
                2
            } else {
                distinct(&mut list.split(','))
            }
        });
        let filed = || {
            let file = self.option(&[
                "-f",
                "-hostfile",
                "--hostfile",
                "-machinefile",
                "--machinefile",
            ])?;
            Some(distinct(&mut std::fs::read_to_string(file).ok()?.lines()))
        };
        let lone_rank = (self.option(&["-n", "-np", "--ntasks"]) == Some("1")).then_some(1);
        counted
            .or(listed)
            .or(lone_rank)
            .or_else(filed)
            .or_else(allocated_nodes)
    }
}

/// What to call the run: `model` for `mpiexec -n 4 ./model`.
pub(in crate::record) fn program_name(command: &[OsString], program: &Path) -> String {
    file_name(
        Launch::of(command)
            .and_then(|launch| command.get(launch.program))
            .map_or(program, Path::new),
    )
}

/// What to tell a user who has put `record` outside the launcher of a job on several nodes.
pub(in crate::record) fn warning(command: &[OsString], output: &Path) -> Option<String> {
    let launch = Launch::of(command).filter(|launch| launch.nodes() > Some(1))?;
    let output = output.to_string_lossy();
    let folder = [".gz", ".tar", ".tgz", ".json", "/"]
        .iter()
        .fold(&*output, |name, end| name.strip_suffix(end).unwrap_or(name));
    let (outer, inner) = launch.words.split_at(launch.program);
    let line = |words: &[Cow<'_, str>]| {
        words
            .iter()
            .map(|word| quoted(word))
            .collect::<Vec<_>>()
            .join(" ")
    };
    Some(format!(
        "the job spans several nodes, and `record` sees only this one. To record them all, put it inside the launcher: \
         {} sampler record -o {} -- {}",
        line(outer.strip_suffix(&["--".into()]).unwrap_or(outer)),
        quoted(&format!("{folder}/")),
        line(inner),
    ))
}

fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "-_=+/.,:@%".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(line: &str) -> Option<String> {
        let warning = warning(
            &line.split(' ').map(OsString::from).collect::<Vec<_>>(),
            Path::new("run.json.gz"),
        )?;
        Some(
            warning
                .split_once("launcher: ")?
                .1
                .replace("sampler record -o run/ --", "HERE"),
        )
    }

    #[test]
    fn the_right_line_puts_record_just_before_the_program() {
        assert_eq!(
            advice("srun -N2 -p test -l model -n 3").unwrap(),
            "srun -N2 -p test -l HERE model -n 3"
        );
        assert_eq!(
            advice("mpirun --mca btl self -H a:2,b:2 ./m $x").unwrap(),
            "mpirun --mca btl self -H a:2,b:2 HERE ./m '$x'"
        );
        assert_eq!(
            [
                advice("srun --nodes=1 m"),
                advice("mpiexec -hosts a,a m"),
                advice("make -N 2")
            ],
            [None, None, None]
        );
    }
}
