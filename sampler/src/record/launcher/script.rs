//! Finds the script that a Python command runs, which names a run better than `python` does.

use std::path::Path;

/// Programs that take options of their own, and then a script.
const RUNNERS: [&str; 6] = [
    "torchrun",
    "accelerate",
    "deepspeed",
    "horovodrun",
    "viztracer",
    "uv",
];

/// The script or the module that this program is given, if that is certain.
pub(super) fn run_by<'a>(program: &str, arguments: &'a [String]) -> Option<&'a str> {
    let without_version = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if matches!(without_version, "python" | "pypy") {
        of_interpreter(arguments)
    } else if RUNNERS.contains(&program) {
        first_script(arguments)
    } else {
        None
    }
}

/// Python's options are in <https://docs.python.org/3/using/cmdline.html>.
fn of_interpreter(arguments: &[String]) -> Option<&str> {
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word {
            "-m" => {
                let module = words.next()?;
                let is_runner = module.starts_with("torch.distributed.");
                return first_script(arguments)
                    .filter(|_| is_runner)
                    .or(Some(module));
            }
            "-W" | "-X" => {
                words.next();
            }
            _ if is_plain_switch(word) => {}
            _ => return (!word.starts_with('-')).then_some(word),
        }
    }
    None
}

fn is_plain_switch(word: &str) -> bool {
    let letters = word.strip_prefix('-').unwrap_or_default();
    !letters.is_empty()
        && letters
            .chars()
            .all(|letter| "bBdEiIOPqsSuvx".contains(letter))
}

fn first_script(arguments: &[String]) -> Option<&str> {
    let mut words = arguments.iter().map(String::as_str);
    words.find(|word| word.ends_with(".py") && Path::new(word).is_file())
}
