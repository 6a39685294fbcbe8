//! Logs and archives that the real programs have packed.

use std::process::Command;

use serde_json::json;

use crate::support::{self, in_repository, run_in, show, write};
use crate::{log, log_text};

#[test]
fn each_compression_gives_the_plain_files_figures_and_shows_its_damage() {
    let plain = show(log("icon.txt"), &[]);
    for (program, ending) in [("bzip2", "bz2"), ("xz", "xz"), ("zstd", "zst")] {
        let Some(program) = support::program(program) else {
            continue;
        };
        let folder = tempfile::tempdir().unwrap();
        let pack = |text: &str| {
            let file = write(&folder, "part", text);
            Command::new(&program)
                .arg("-c")
                .arg(file)
                .output()
                .unwrap()
                .stdout
        };
        // Files that were joined with `cat` are one.
        let text = log_text("icon.txt");
        let (first, second) = text.split_at(text.len() / 2);
        let name = format!("icon.txt.{ending}");
        let summary = show(
            write(&folder, &name, [pack(first), pack(second)].concat()),
            &[],
        );
        assert_eq!(summary["run"], plain["run"], "{ending}");
        assert_eq!(
            summary["profiles"][1]["regions"],
            plain["profiles"][1]["regions"]
        );

        let mut packed = pack(&text);
        write(&folder, &name, &packed[..packed.len() / 4]);
        run_in(&folder, &["show", &name]).refused(&["copy it again"]);
        let middle = packed.len() / 2;
        packed[middle] ^= 0x10;
        write(&folder, &name, packed);
        run_in(&folder, &["show", &name]).refused(&["copy it again"]);
    }
}

#[test]
fn a_zip_or_a_tar_of_any_compression_reads_as_its_folder() {
    let (Some(_), Some(_)) = (support::program("zip"), support::program("zstd")) else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    // Into a pipe, zip puts each member's size after its content.
    let script = r#"zip -qr "$0/a.zip" experiment; zip -qr - experiment | cat > "$0/b.zip"; tar --zstd -cf "$0/c.tar.zst" experiment
        cd "$0"; tar -cf d.tar a.zip; head -c 3000 a.zip > cut.zip; cp a.zip weights.pt"#;
    let mut shell = Command::new("sh");
    support::run(
        shell
            .args(["-ec", script])
            .arg(folder.path())
            .current_dir(in_repository("examples")),
    )
    .ok();
    let plain = show(in_repository("examples/experiment"), &[]);
    for name in ["a.zip", "b.zip", "c.tar.zst", "d.tar"] {
        let summary = show(folder.path().join(name), &[]);
        assert_eq!(
            (&summary["throughput"], &summary["run"]["name"]),
            (&plain["throughput"], &json!(name[..1])),
            "{name}"
        );
    }
    run_in(&folder, &["show", "cut.zip"]).refused(&["copy it again"]);
    run_in(&folder, &["show", "weights.pt"]).refused(&["binary"]);
}
