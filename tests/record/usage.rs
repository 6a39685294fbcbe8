//! The job's CPU time, I/O and memory are those of its whole tree.

use crate::host::Host;
use crate::support;

/// Uses 0.3 s of CPU however busy the machine is.
const SPIN: &str = "python3 -c 'import time\nwhile time.process_time() < 0.3: pass'";

fn cpu_seconds(script: &str) -> f64 {
    Host::new().record(&[], script)["usage"]["cpu_seconds"]
        .as_f64()
        .unwrap()
}

#[test]
fn orphans_count_whether_they_have_ended_or_not() {
    let Some(_) = support::program("python3") else {
        return;
    };
    let ended = cpu_seconds(&format!(
        "mkfifo done; ( ({SPIN}; echo >done) & ); cat done; sleep 0.2"
    ));
    let living = cpu_seconds(&format!(
        "mkfifo done; ( ({SPIN}; echo >done; sleep 1) >/dev/null 2>&1 & ); cat done"
    ));
    assert!(
        (0.28..0.58).contains(&ended) && (0.28..0.58).contains(&living),
        "{ended} {living}"
    );
}

#[test]
fn peak_memory_is_that_of_processes_together() {
    let Some(_) = support::program("python3") else {
        return;
    };
    let hold = |name| {
        format!(
            "python3 -c 'import sys; held = b\"x\" * 60_000_000; open(\"{name}\", \"w\"); sys.stdin.read()' <gate 3>&- &"
        )
    };
    let script = format!(
        "mkfifo gate; exec 3<>gate; {} {} await a; await b; read_now; exec 3>&-; wait",
        hold("a"),
        hold("b")
    );
    let peak = Host::new().record(&[], &script)["usage"]["peak_memory_bytes"]
        .as_f64()
        .unwrap();
    assert!((120e6..200e6).contains(&peak), "{peak}");
}

#[test]
fn bytes_count_at_the_block_layer_less_those_cancelled() {
    // The system's temporary folder may be in memory, and the build's is on a disk.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let script = format!(
        "cd '{}'; mkfifo done; ( (head -c 4000000 /dev/zero >kept; echo >done) & ); cat done; head -c 9000000 /dev/zero | cat >/dev/null
         head -c 3000000 /dev/zero >dropped; rm dropped; cat /proc/$$/io >io",
        folder.path().display()
    );
    let written = Host::new().record(&[], &script)["usage"]["written_bytes"]
        .as_f64()
        .unwrap();
    let io = std::fs::read_to_string(folder.path().join("io")).unwrap_or_default();
    let field = |name| {
        io.lines()
            .find_map(|line| line.strip_prefix(name)?.trim().parse::<f64>().ok())
            .unwrap_or(0.0)
    };
    if field("write_bytes:") < 3e6 {
        return support::skip("a build folder on a block device");
    }
    // The shell's own account has all but the orphan's 4 MB.
    let wanted = 4e6 + field("write_bytes:") - field("cancelled_write_bytes:");
    assert!((written - wanted).abs() < 1e6, "{written} is not {wanted}");
}

/// The peak memory in megabytes of a Python program, which can have the sampler look with `look()`.
fn peak_megabytes(program: &str) -> Option<f64> {
    support::program("python3")?;
    let host = Host::new();
    let prelude = "import mmap, os, time
def look():
    for _ in range(12):
        os.system('$SAMPLER mark begin a; $SAMPLER mark end a; sleep 0.2')
def in_children(count, work):
    (ready, is_ready), (release, go) = os.pipe(), os.pipe()
    for _ in range(count):
        if os.fork() == 0:
            os.close(go); work(); os.write(is_ready, b'.'); os.read(release, 1); os._exit(0)
    for _ in range(count): os.read(ready, 1)
    look(); os.close(go)
    for _ in range(count): os.wait()
";
    host.write("job.py", format!("{prelude}{program}"));
    let summary = host.record(&[], "python3 job.py");
    Some(summary["usage"]["peak_memory_bytes"].as_f64().unwrap() / 1e6)
}

#[test]
fn pages_that_forks_share_count_once() {
    let program = "held = b'x' * 50_000_000; in_children(6, lambda: None)";
    if let Some(peak) = peak_megabytes(program) {
        assert!((50.0..90.0).contains(&peak), "{peak}");
    }
}

#[test]
fn a_shared_segment_counts_once() {
    let program = "shared = mmap.mmap(-1, 50_000_000)
in_children(6, lambda: [shared.__setitem__(at, 1) for at in range(0, len(shared), 4096)])";
    if let Some(peak) = peak_megabytes(program) {
        assert!((50.0..90.0).contains(&peak), "{peak}");
    }
}

#[test]
fn memory_that_forks_take_for_themselves_adds_up() {
    let program = "held = []; in_children(3, lambda: held.append(b'x' * 30_000_000))";
    if let Some(peak) = peak_megabytes(program) {
        assert!((90.0..130.0).contains(&peak), "{peak}");
    }
}

#[test]
fn cpu_time_that_was_seen_counts_once_whether_or_not_anybody_waits() {
    let Some(_) = support::program("python3") else {
        return;
    };
    for handler in ["SIG_IGN", "SIG_DFL"] {
        let host = Host::new();
        let program = format!(
            "import os, signal, subprocess, time
def look(): subprocess.run([os.environ['SAMPLER'], 'mark', 'begin', 'a'])
signal.signal(signal.SIGCHLD, signal.{handler})
for _ in range(3):
    if os.fork() == 0:
        while time.process_time() < 0.4: pass
        look(); os._exit(0)
    try: os.wait()
    except ChildProcessError: pass"
        );
        host.write("job.py", program);
        let summary = host.record(&[], "exec python3 job.py");
        let seconds = summary["usage"]["cpu_seconds"].as_f64().unwrap();
        assert!((1.15..1.58).contains(&seconds), "{handler}: {seconds}");
    }
}
