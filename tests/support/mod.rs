//! What the tests of the real binary share.

// Each test program uses only some of this.
#![allow(dead_code)]

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_sampler");

/// A path from the top of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .unwrap()
        .join(path)
}

pub fn fixture(path: &str) -> PathBuf {
    in_repository("tests/fixtures").join(path)
}

pub fn sampler() -> Command {
    unsteered(BINARY)
}

/// A program with none of the variables by which a terminal, a launcher or a scheduler would steer Sampler.
pub fn unsteered(program: &str) -> Command {
    let mut command = Command::new(program);
    let steering = [
        "SLURM",
        "PMI",
        "OMPI_",
        "MPI_",
        "PALS_",
        "PBS_",
        "LSB_",
        "I_MPI_",
        "TORCHELASTIC_",
        "CUDA_",
        "ROCR_",
        "HIP_",
        "SAMPLER_",
        "COLUMNS",
        "NO_COLOR",
        "CLICOLOR",
    ];
    for (name, _) in std::env::vars_os() {
        if steering
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            command.env_remove(name);
        }
    }
    command
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Checks for status 2, no result, and a message that holds each of `words`.
    #[track_caller]
    pub fn refused(self, words: &[&str]) {
        assert_eq!(
            (self.status, self.stdout.as_str()),
            (Some(2), ""),
            "{}",
            self.stderr
        );
        for word in words {
            assert!(
                self.stderr.contains(word),
                "`{word}` is not in: {}",
                self.stderr
            );
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

/// Runs the binary in `folder`.
pub fn run_in(folder: impl AsRef<Path>, args: &[&str]) -> Ran {
    run(sampler().current_dir(folder).args(args))
}

/// The summary of one path.
#[track_caller]
pub fn show(path: impl AsRef<OsStr>, flags: &[&str]) -> Value {
    run(sampler()
        .arg("show")
        .arg(path)
        .args(["--format", "json"])
        .args(flags))
    .ok()
    .json()
}

/// Writes a file under `folder`, making the folders on the way.
pub fn write(folder: impl AsRef<Path>, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.as_ref().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
}

#[track_caller]
pub fn assert_near(found: &Value, wanted: f64, tolerance: f64) {
    assert!(
        found
            .as_f64()
            .is_some_and(|found| (found - wanted).abs() <= tolerance),
        "{found} is not {wanted}"
    );
}

/// Says that a test is skipped for want of `what`; where `SAMPLER_NO_SKIP` is set, as in CI, fails it instead.
#[track_caller]
pub fn skip(what: &str) {
    assert!(
        std::env::var_os("SAMPLER_NO_SKIP").is_none(),
        "{what} is missing, and no test may be skipped"
    );
    // Past the harness's capture, which hides what passing tests print.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("SKIPPED {test}: needs {what}\n").as_bytes(),
    )
    .unwrap();
}

/// A program on the PATH or in the system's `sbin`; if there is none, says that the test is skipped.
#[track_caller]
pub fn program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/sbin".into()]);
    let found = folders
        .map(|folder| folder.join(name))
        .find(|path| path.is_file());
    if found.is_none() {
        skip(name);
    }
    found
}

/// Where `scripts/install-tools` puts what it fetches.
pub fn cache() -> PathBuf {
    let home = || PathBuf::from(std::env::var_os("HOME").unwrap_or_default()).join(".cache");
    std::env::var_os("XDG_CACHE_HOME")
        .map_or_else(home, PathBuf::from)
        .join("sampler")
}

/// Every file under a folder, sorted.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// A tar file of these names and contents. Names are stored as they are, even where no careful writer would.
pub fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in members {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        archive.append(&header, *content).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut encoder, content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Builds a library in `folder` that, as `LD_PRELOAD`, makes every file system lack locks, hard links and `O_TMPFILE`.
#[cfg(target_os = "linux")]
pub fn bare_file_system(folder: impl AsRef<Path>) -> Option<PathBuf> {
    let library = folder.as_ref().join("bare.so");
    let mut compiler = Command::new(program("cc")?);
    compiler.args(["-shared", "-fPIC", "-o"]).arg(&library);
    run(compiler.arg(fixture("bare-file-system.c"))).ok();
    Some(library)
}
