//! Small logs and journals with chosen figures, and a folder to run the binary in.

use std::fmt::Write;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, run_in, write};

pub struct Folder(TempDir);

impl Folder {
    pub fn with<N: AsRef<str>>(files: impl IntoIterator<Item = (N, String)>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            write(&folder, name.as_ref(), content);
        }
        Self(folder)
    }

    /// Runs the binary with the words of `command`, in which `~` stands for a space within a word.
    pub fn run(&self, command: &str) -> Ran {
        let words: Vec<_> = command
            .split(' ')
            .map(|word| word.replace('~', " "))
            .collect();
        run_in(
            &self.0,
            &words.iter().map(String::as_str).collect::<Vec<_>>(),
        )
    }

    #[track_caller]
    pub fn json(&self, command: &str, status: i32) -> Value {
        let ran = self.run(&format!("{command} --format json"));
        assert_eq!(ran.status, Some(status), "{ran:?}");
        ran.json()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path().join(folder))
            .into_iter()
            .flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

#[track_caller]
pub fn assert_says(text: &Value, words: &[&str]) {
    let text = text
        .as_str()
        .map_or_else(|| text.to_string(), str::to_owned);
    for word in words {
        assert!(text.contains(word), "`{word}` is not in: {text}");
    }
}

/// One field of each item of a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

/// The first region whose path ends in `name`.
#[track_caller]
pub fn region<'a>(result: &'a Value, name: &str) -> &'a Value {
    let mut regions = result["regions"].as_array().unwrap().iter();
    regions
        .find(|region| region["path"].as_array().unwrap().last().unwrap() == name)
        .unwrap()
}

/// An ESMF summary. A row is its name, set in by two spaces a level, its PETs, and its mean and greatest time.
pub fn esmf(rows: &[(&str, u32, f64, f64)]) -> String {
    let mut text = format!(
        "{:60} PETs   PEs    Count    Mean (s)    Min (s)     Min PET Max (s)     Max PET\n",
        "Region"
    );
    for (name, pets, mean, max) in rows {
        let (min, last) = ((2.0 * mean - max).max(0.0), pets - 1);
        writeln!(text, "  {name:58} {pets:<6} {pets:<6} 1        {mean:<11.4} {min:<11.4} 0       {max:<11.4} {last}")
            .unwrap();
    }
    text
}

/// Regions that every PET runs in turn, and that make up the whole run.
pub fn steps(pets: u32, steps: &[(&str, f64)]) -> String {
    let total = steps.iter().map(|(_, seconds)| seconds).sum();
    let names: Vec<_> = steps.iter().map(|(name, _)| format!("  {name}")).collect();
    let rows = names
        .iter()
        .zip(steps)
        .map(|(name, &(_, seconds))| (name.as_str(), pets, seconds, seconds));
    esmf(
        &[("[ESMF]", pets, total, total)]
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>(),
    )
}

/// Atmosphere and ice take turns with the mediator on 12 PETs, beside an ocean on 4. Whoever is quicker waits.
pub fn coupled(atm: f64, ice: f64, ocn: f64) -> String {
    let total = (atm + ice + 2.0).max(ocn);
    let (ocean_waits, others_wait) = (total - ocn, total - atm - ice - 2.0);
    esmf(&[
        ("[ESMF]", 16, total, total),
        ("  [ESM] RunPhase1", 16, total, total),
        ("    [ATM] RunPhase1", 12, atm, atm),
        ("    [OCN] RunPhase1", 4, ocn, ocn),
        ("      barotropic", 4, ocn * 0.35, ocn * 0.35),
        ("      tracers", 4, ocn * 0.4, ocn * 0.4),
        ("    [ICE] RunPhase1", 8, ice, ice),
        ("    [MED] med_phases_prep", 12, 2.0, 2.0),
        (
            "    [MED-TO-OCN] RunPhase1",
            16,
            ocean_waits / 4.0,
            ocean_waits,
        ),
        (
            "    [OCN-TO-MED] RunPhase1",
            16,
            others_wait * 0.75,
            others_wait,
        ),
        ("    [ATM-TO-MED] RunPhase1", 12, 0.0, 0.0),
        ("    [ICE-TO-MED] RunPhase1", 12, 0.0, 0.0),
    ])
}

pub fn fms(ranks: u32, clocks: &[(&str, f64)]) -> String {
    let mut text = format!("Tabulating mpp_clock statistics across {ranks:6} PEs...\n\n");
    writeln!(
        text,
        "{:42}tmin          tmax          tavg          tstd  tfrac grain pemin pemax",
        ""
    )
    .unwrap();
    for (name, time) in clocks {
        let (share, last) = (time / clocks[0].1, ranks - 1);
        writeln!(text, "{name:32}{time:14.6}{time:14.6}{time:14.6}      0.000000{share:7.3}     0     0{last:6}")
            .unwrap();
    }
    text + " MPP_STACK high water mark=           0\n"
}

/// A CIME timing summary. A component is its class, first rank, tasks, stride and seconds.
pub fn cime(days: u32, total: f64, components: &[(&str, u32, u32, u32, f64)]) -> String {
    let mut text = format!(
        "---------------- TIMING PROFILE ---------------------\n  run length  : {days} days ({days}.0 for ocean)\n"
    );
    for (name, first, tasks, stride, _) in components {
        writeln!(
            text,
            "  {0} = x{0}  {tasks}  {first}  {tasks}  x 1  1  ({stride}  )",
            name.to_lowercase()
        )
        .unwrap();
    }
    let cores = components
        .iter()
        .map(|(_, first, tasks, stride, _)| first + (tasks - 1) * stride + 1)
        .max()
        .unwrap();
    writeln!(text, "  pe count for cost estimate : {cores}").unwrap();
    let times = [("TOT", total)]
        .into_iter()
        .chain(components.iter().map(|each| (each.0, each.4)));
    for (name, seconds) in times {
        writeln!(
            text,
            "    {name} Run Time:  {seconds:.3} seconds  1.000 seconds/mday  1.00 myears/wday"
        )
        .unwrap();
    }
    text + "    CPL COMM Time:  1.000 seconds  1.000 seconds/mday  1.00 myears/wday\n"
}

/// GPTL's summary of a run with a long start-up. Nothing in it says which timer is the run.
pub fn gptl(ranks: u32, run_loop: f64) -> String {
    let mut text = format!("***** GLOBAL STATISTICS ( {ranks} MPI TASKS) *****\n\n");
    text += "name  on  processes  threads  count  walltotal  wallmax (proc  thrd  )  wallmin (proc  thrd  )\n";
    for (name, calls, time) in [
        ("INIT", 1, 900.0),
        ("LOOP", 48, run_loop),
        ("a_i:read", 5, 20.0),
        ("a:sum", 96, 10.0),
    ] {
        let (count, all) = (f64::from(calls * ranks), time * f64::from(ranks));
        writeln!(text, "\"{name}\"  -  {ranks}  {ranks} {count:.6e} {all:.6e} {time:.3} ( 0 0) {time:.3} ( 0 0)")
            .unwrap();
    }
    text
}

/// A node's journal, with a reading each second.
#[derive(Clone)]
pub struct Job {
    pub host: String,
    pub seconds: u64,
    pub cores: u32,
    /// Without any, the CPU's energy is modelled from two busy cores.
    pub cpu_watts: Option<u64>,
    pub gpu_watts: Option<u64>,
    /// The cores that other jobs keep busy.
    pub others: u64,
    /// None if the recording was cut short.
    pub status: Option<i32>,
    /// Each window's name, beginning and end.
    pub windows: Vec<(&'static str, u64, u64)>,
}

impl Default for Job {
    fn default() -> Self {
        let (cpu_watts, gpu_watts, status) = (Some(100), None, Some(0));
        Self {
            host: "n1".into(),
            seconds: 20,
            cores: 2,
            cpu_watts,
            gpu_watts,
            others: 0,
            status,
            windows: Vec::new(),
        }
    }
}

impl Job {
    pub fn journal(&self) -> String {
        let system = |quantity: &str| json!({ "quantity": quantity, "source": "system" });
        let counter = |source: &str, device: &str| json!({ "quantity": "energy", "source": source, "device": device });
        let rates = [
            (
                counter("rapl", "package-0"),
                self.cpu_watts.map(|watts| watts * 1_000_000),
            ),
            (
                counter("nvml", "GPU-0"),
                self.gpu_watts.map(|watts| watts * 1000),
            ),
            (system("cpu_busy"), Some((2 + self.others) * 1000)),
            (system("cpu_total"), Some(16_000)),
            (system("job_cpu"), Some(2_000_000)),
        ];
        let (channels, rates): (Vec<_>, Vec<_>) = rates
            .into_iter()
            .filter_map(|(channel, rate)| Some((channel, rate?)))
            .unzip();
        let launch = json!({ "job": "7", "step": "0", "rank": 0, "cores": self.cores });
        let start = json!({ "id": self.host, "name": "job", "host": self.host, "unix_us": 1_800_000_000_000_000_u64, "launch": launch });
        let mut lines = vec![
            json!({ "schema": "sampler.journal/1" }),
            json!({ "start": start }),
            json!({ "channels": channels }),
        ];
        for second in 0..=self.seconds {
            let columns: Vec<_> = rates.iter().map(|rate| [rate * second]).collect();
            lines.push(json!({ "chunk": { "times": [second * 1_000_000], "columns": columns } }));
            lines.extend((second == 0).then(|| json!({ "joined": { "rank": null } })));
            lines.extend(
                self.windows
                    .iter()
                    .filter(|each| each.2 == second)
                    .map(|each| json!({ "end": each.0 })),
            );
            lines.extend(
                self.windows
                    .iter()
                    .filter(|each| each.1 == second)
                    .map(|each| json!({ "begin": each.0 })),
            );
        }
        if let Some(status) = self.status {
            let elapsed = self.seconds * 1_000_000;
            lines.push(json!({ "exit": { "status": status, "elapsed_us": elapsed, "cpu_us": elapsed * 2 } }));
            lines.push(json!({ "finished": {} }));
        }
        lines.iter().map(|line| format!("{line}\n")).collect()
    }
}
