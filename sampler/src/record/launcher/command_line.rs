//! Reads a recorded command that is itself a launcher: which program it runs, and on how many nodes.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use rustix::fs::{Access, access};

use super::{schedulers, script};

const LAUNCHER_PROGRAMS: [&str; 9] = [
    "srun", "mpiexec", "mpirun", "orterun", "prterun", "aprun", "jsrun", "ibrun", "blaunch",
];
const HOST_LIST_OPTIONS: [&str; 7] = [
    "-hosts",
    "--hosts",
    "-host",
    "--host",
    "-H",
    "-w",
    "--nodelist",
];
const HOST_FILE_OPTIONS: [&str; 5] = [
    "-f",
    "-hostfile",
    "--hostfile",
    "-machinefile",
    "--machinefile",
];
/// Other options that take a value in every launcher that has them.
const OPTIONS_WITH_A_VALUE: [&str; 18] = [
    "-A",
    "-J",
    "-m",
    "-p",
    "-x",
    "-wdir",
    "--wdir",
    "-launcher",
    "-launcher-exec",
    "-bootstrap",
    "-bind-to",
    "--bind-to",
    "-map-by",
    "--map-by",
    "--cpu-bind",
    "--mpi",
    "--partition",
    "--job-name",
];
/// These take `NAME VALUE`, or `NAME=VALUE`.
const OPTIONS_WITH_A_SETTING: [&str; 6] = ["--mca", "-mca", "--gmca", "-env", "--env", "-genv"];
/// The run's name if the command does not begin with a program's.
const UNNAMED: &str = "job";

/// A launcher's command line.
struct CommandLine {
    words: Vec<String>,
    /// The index of the first word after the launcher's own options.
    program: usize,
    /// False if an unknown option made that a guess, so that the word may be an argument of the job.
    is_certain: bool,
}

impl CommandLine {
    fn parse(command: &[OsString]) -> Option<Self> {
        let words: Vec<_> = command
            .iter()
            .map(|word| word.to_string_lossy().into_owned())
            .collect();
        // `mpiexec.hydra` is an `mpiexec`.
        let launcher = file_name(words.first()?).split('.').next()?;
        if !LAUNCHER_PROGRAMS.contains(&launcher) {
            return None;
        }
        let mut program = 1;
        let mut is_certain = true;
        while let Some(option) = words.get(program).filter(|word| word.starts_with('-')) {
            program += 1;
            if option == "--" {
                break;
            }
            let next = words.get(program).map_or("", String::as_str);
            match count_values(option, next) {
                Some(values) => program += values,
                None => {
                    is_certain = false;
                    program += usize::from(!next.starts_with("./"));
                }
            }
        }
        Some(Self {
            is_certain: is_certain && program < words.len(),
            program: program.min(words.len() - 1).max(1),
            words,
        })
    }

    /// The value of one of the launcher's options: `-N 2`, `-N2` or `--nodes=2`.
    fn option(&self, names: &[&str]) -> Option<&str> {
        for (index, word) in self.words[..self.program].iter().enumerate() {
            for name in names {
                match word.strip_prefix(name) {
                    Some("") => return self.words.get(index + 1).map(String::as_str),
                    Some(rest) if rest.starts_with('=') => return Some(&rest[1..]),
                    Some(rest) if is_number(rest) => return Some(rest),
                    _ => {}
                }
            }
        }
        None
    }

    fn spans_several_nodes(&self) -> bool {
        // To other launchers, `-N` is the number of ranks on each node.
        if self.words[0].ends_with("srun")
            && let Some(range) = self.option(&["--nodes", "-N"])
            && let Some(Ok(least)) = range.split('-').next().map(str::parse::<u32>)
        {
            return least > 1;
        }
        if let Some(list) = self.option(&HOST_LIST_OPTIONS) {
            return list.contains('[') || count_hosts(list.split(',')) > 1;
        }
        if self.option(&["-n", "-np", "--ntasks"]) == Some("1") {
            return false;
        }
        if let Some(Ok(file)) = self.option(&HOST_FILE_OPTIONS).map(std::fs::read_to_string) {
            return count_hosts(file.lines()) > 1;
        }
        schedulers::allocation().nodes > Some(1)
    }
}

/// How many of the words after `option` are its values; none if that cannot be told.
fn count_values(option: &str, next: &str) -> Option<usize> {
    let has_its_value = option.contains('=') || option.get(2..).is_some_and(is_number);
    let is_known = [
        &OPTIONS_WITH_A_VALUE[..],
        &HOST_LIST_OPTIONS,
        &HOST_FILE_OPTIONS,
    ]
    .iter()
    .any(|options| options.contains(&option));
    if has_its_value || next.starts_with('-') {
        Some(0)
    } else if OPTIONS_WITH_A_SETTING.contains(&option) {
        Some(if next.contains('=') { 1 } else { 2 })
    } else if is_known || is_number(next) {
        Some(1)
    } else if is_executable(next) {
        Some(0)
    } else {
        None
    }
}

fn is_number(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

fn is_executable(program: &str) -> bool {
    let is_one = |path: &Path| path.is_file() && access(path, Access::EXEC_OK).is_ok();
    if program.contains('/') {
        return is_one(Path::new(program));
    }
    let folders = std::env::var_os("PATH").unwrap_or_default();
    // Launchers look in the working folder too.
    is_one(Path::new(program))
        || std::env::split_paths(&folders).any(|folder| is_one(&folder.join(program)))
}

/// Entries are `NAME`, `NAME:SLOTS` or `NAME slots=4`.
fn count_hosts<'a>(entries: impl Iterator<Item = &'a str>) -> usize {
    let names: BTreeSet<_> = entries
        .filter_map(|entry| entry.trim().split([':', ' ', '\t']).next())
        .filter(|name| !name.is_empty() && !name.starts_with('#'))
        .collect();
    names.len()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What to call the run: `model` for `mpiexec -n 4 ./model`, and `train.py` for `python train.py`. The name is stored,
/// so it is the launcher's wherever the program's could be confused with an argument.
pub(in crate::record) fn program_name(command: &[OsString]) -> String {
    let launched = CommandLine::parse(command)
        .filter(|line| line.is_certain)
        .map(|mut line| line.words.split_off(line.program));
    let whole = command
        .iter()
        .map(|word| word.to_string_lossy().into_owned());
    // A whole command in quotes, or `TOKEN=secret`, is no program.
    let is_program = |word: &String| {
        !word.contains(|c: char| c.is_whitespace() || c == '=') || is_executable(word)
    };
    for words in launched.into_iter().chain([whole.collect()]) {
        if let [program, arguments @ ..] = &words[..]
            && is_program(program)
        {
            let program = file_name(program);
            return file_name(script::run_by(program, arguments).unwrap_or(program)).to_owned();
        }
    }
    UNNAMED.to_owned()
}

/// If `record` has been put outside the launcher of a job on several nodes, the command that has it inside.
pub(in crate::record) fn better_command(command: &[OsString], output: &Path) -> Option<String> {
    let line = CommandLine::parse(command).filter(CommandLine::spans_several_nodes)?;
    let output = output.to_string_lossy();
    let mut stem = &*output;
    for ending in [".gz", ".tar", ".tgz", ".json", "/"] {
        stem = stem.strip_suffix(ending).unwrap_or(stem);
    }
    let folder = format!("{stem}/");
    let words: Vec<_> = line.words.iter().map(String::as_str).collect();
    let (launcher, job) = words.split_at(line.program);
    let launcher = launcher.strip_suffix(&["--"]).unwrap_or(launcher);
    let record = ["sampler", "record", "-o", &folder, "--"];
    shlex::try_join([launcher, &record, job].concat()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        let words = shlex::split(line).unwrap();
        words.into_iter().map(OsString::from).collect()
    }

    #[test]
    fn the_better_command_has_record_just_before_the_program() {
        let cases = [
            (
                "srun -N2 -p test -l cat -n 3",
                Some("srun -N2 -p test -l HERE cat -n 3"),
            ),
            (
                "srun -N 2 --new-switch ./m",
                Some("srun -N 2 --new-switch HERE ./m"),
            ),
            (
                "mpirun --mca btl self -H a:2,b:2 ./m '$x'",
                Some("mpirun --mca btl self -H a:2,b:2 HERE ./m '$x'"),
            ),
            ("srun --nodes=1 m", None),
            ("mpiexec -hosts a,a m", None),
            ("make -N 2", None),
        ];
        for (line, wanted) in cases {
            let found = better_command(&words(line), Path::new("run.json.gz"));
            let wanted = wanted.map(|line| line.replace("HERE", "sampler record -o run/ --"));
            assert_eq!(found.as_deref().map(words), wanted.as_deref().map(words));
        }
    }

    #[test]
    fn the_name_is_never_an_argument() {
        let cases = [
            ("mpiexec -n 4 ./model secret", "model"),
            (
                "srun -N2 --mem=4G --ntasks-per-node 2 bin/model secret",
                "model",
            ),
            ("srun --no-kill cat --token secret", "cat"),
            ("srun --no-kill -- model secret", "model"),
            ("mpiexec -genv A=1 model secret", "model"),
            ("mpiexec -genv TOKEN secret model", "model"),
            ("srun --no-kill model secret", "srun"),
            ("srun --no-kill model /bin/cat", "srun"),
            ("srun --no-kill ./absent --token secret", "srun"),
            ("srun --comment secret", "srun"),
            ("mpiexec -n 4 TOKEN=secret ./model", "mpiexec"),
            ("srun 'model --token secret'", "srun"),
            ("'model --token secret'", "job"),
            (
                "python3.12 -u -X dev src/train.py --token secret",
                "train.py",
            ),
            (
                "srun -n 4 .venv/bin/python -m pkg.train secret",
                "pkg.train",
            ),
            ("python -c secret.py", "python"),
            ("python -uc secret.py", "python"),
            ("python - secret.py", "python"),
            ("torchrun --rdzv-id secret.py absent.py", "torchrun"),
        ];
        for (line, name) in cases {
            assert_eq!(program_name(&words(line)), name, "{line}");
        }
    }
}
