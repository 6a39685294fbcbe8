//! The recipes of `docs/determined.md`, word for word, against a private PostgreSQL.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::fixture_text;
use crate::rows::as_floats;
use crate::support::{self, fixture};

/// The user and group `nobody`, since PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

/// A server that listens only on a socket in its own folder.
struct Server {
    programs: PathBuf,
    folder: TempDir,
    owner: Option<u32>,
}

impl Server {
    fn start() -> Option<Self> {
        // Debian keeps the server's programs off the PATH.
        let versions = std::fs::read_dir("/usr/lib/postgresql")
            .into_iter()
            .flatten()
            .flatten();
        let debian = versions
            .map(|version| version.path().join("bin/initdb"))
            .filter(|path| path.is_file())
            .max();
        let programs = debian
            .or_else(|| support::program("initdb"))?
            .canonicalize()
            .unwrap()
            .parent()?
            .to_owned();
        // A socket's path must be short, and `nobody` must be able to reach it.
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let owner = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        chown(&folder, owner, owner).unwrap();
        let server = Self {
            programs,
            folder,
            owner,
        };
        let settings = [
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        ];
        support::run(server.admin("initdb").args(settings)).ok();
        let options = format!(
            "-c listen_addresses= -c fsync=off -k {}",
            server.folder.path().display()
        );
        support::run(
            server
                .admin("pg_ctl")
                .args(["start", "-t", "300", "-l", "log", "-o", &options]),
        )
        .ok();
        Some(server)
    }

    fn command(&self, program: &str, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(folder)
            .env_clear()
            .env("PATH", format!("{}:/usr/bin:/bin", self.programs.display()));
        command
            .env("PGHOST", self.folder.path())
            .env("PGDATA", self.folder.path().join("data"));
        command
            .env("PGUSER", "postgres")
            .env("PGTZ", "Asia/Kathmandu")
            .env("PSQLRC", "/dev/null");
        command
    }

    fn admin(&self, program: &str) -> Command {
        let mut command = self.command(program, self.folder.path());
        if let Some(owner) = self.owner {
            command.uid(owner).gid(owner);
        }
        command
    }

    fn sql(&self, statement: &str) -> String {
        support::run(
            self.command("psql", &fixture("determined"))
                .args(["-At", "-c", statement]),
        )
        .ok()
        .stdout
    }

    /// Runs the one shell block of the manual's page that holds `words`.
    fn follow_the_manual(&self, words: &str, folder: &Path) {
        let page = std::fs::read_to_string(support::in_repository("docs/determined.md")).unwrap();
        let mut blocks = page
            .split("```")
            .filter_map(|block| block.strip_prefix("bash\n"));
        let block = blocks.find(|block| block.contains(words)).unwrap();
        support::run(self.command("bash", folder).args(["-ec", block])).ok();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(
            self.admin("pg_ctl")
                .args(["stop", "-m", "immediate"])
                .output(),
        );
    }
}

#[test]
fn tables_go_out_of_postgresql_and_the_migration_comes_back_in() {
    let Some(server) = Server::start() else {
        return;
    };
    server.sql(&fixture_text("determined/schema.sql"));
    server.sql("alter table system_metrics add foreign key (trial_id) references trials");
    server.sql("\\copy trial_profiler_metrics from 'metrics.csv' csv header");
    server.sql("\\copy trials from 'trials.csv' csv header");

    let scratch = tempfile::tempdir().unwrap();
    server.follow_the_manual("pg_dump", scratch.path());
    let mut expected = as_floats(&fixture_text("determined/expected.jsonl"));
    for form in ["metrics.jsonl", "metrics.copy", "dump.sql", "metrics.csv"] {
        support::run_in(
            &scratch,
            &[
                "export",
                form,
                "trials.csv",
                "--to",
                "determined",
                "-o",
                "system_metrics.jsonl",
            ],
        )
        .ok();
        let written = std::fs::read_to_string(scratch.path().join("system_metrics.jsonl")).unwrap();
        assert_eq!(as_floats(&written), expected, "{form}");
    }

    server.follow_the_manual("insert into system_metrics", scratch.path());
    let loaded = server.sql(
        r#"select json_build_object('trial_id', trial_id, 'metrics', metrics, 'trial_run_id', trial_run_id,
             'end_time', to_char(end_time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
             'partition_type', partition_type, 'metric_group', metric_group)
           from system_metrics order by trial_id, end_time, metric_group, metrics::text"#,
    );
    // The recipe leaves out the trial that the foreign key would refuse.
    expected.retain(|row| row["trial_id"] != 141.0);
    assert_eq!(as_floats(&loaded), expected);
}
