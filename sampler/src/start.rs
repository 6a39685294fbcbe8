//! What any recording says of its node at its start.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::SystemTime;

use sampler_core::model::recording::Start;

use crate::sensors::is_network_folder;
use crate::{Error, Roots, Settings, clock};

/// The start of a recording that begins now.
pub(crate) fn now(name: String, settings: &Settings, roots: &Roots) -> Result<Start, Error> {
    let mut start = Start::default();
    start.id = random_id().map_err(Error::system("get a random id"))?;
    start.name = name;
    start.host = host_name();
    start.cpu_model = cpu_model(roots);
    start.boot = clock::boot();
    start.network_folder = is_network_folder(Path::new("."));
    start.settings = settings.clone();
    start.unix_us = clock::unix(SystemTime::now());
    start.monotonic_us = clock::monotonic();
    Ok(start)
}

/// 128 bits from the kernel, in hexadecimal.
pub(crate) fn random_id() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}

pub(crate) fn host_name() -> String {
    let system = rustix::system::uname();
    system.nodename().to_string_lossy().into_owned()
}

/// x86 has a `model name` and POWER a `cpu`; Arm has only numbers. The whole file is slow to read on a large node.
fn cpu_model(roots: &Roots) -> Option<String> {
    let file = File::open(roots.procfs.join("cpuinfo")).ok()?;
    let lines = BufReader::new(file).lines().map_while(Result::ok);
    let mut of_first_cpu = lines.take_while(|line| !line.is_empty());
    of_first_cpu.find_map(|line| {
        let (key, value) = line.split_once(':')?;
        let words: Vec<_> = value.split_whitespace().collect();
        (matches!(key.trim(), "model name" | "cpu") && !words.is_empty()).then(|| words.join(" "))
    })
}
