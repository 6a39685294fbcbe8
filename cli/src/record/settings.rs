//! The flags of the energy models, for `record` and for every command that reads a recording.

use std::path::PathBuf;

use sampler::Roots;
use sampler_core::analysis::energy::{Disk, Settings};

const MODELS: &str = "Energy models";
const CONTAINERS: &str = "Containers";

#[derive(clap::Args)]
pub struct ModelArgs {
    /// Model the disk with typical values for this kind
    #[arg(long, value_enum, value_name = "KIND", help_heading = MODELS)]
    disk: Option<DiskKind>,
    /// The bytes that the disk moves in a second, as in 500000000 or 500MB
    #[arg(long, value_name = "BYTES", value_parser = bytes_a_second, help_heading = MODELS)]
    disk_speed: Option<f64>,
    /// What the disk draws while it moves them
    #[arg(long, value_name = "W", value_parser = at_least::<0>, help_heading = MODELS)]
    disk_active_watts: Option<f64>,
    /// What the disk draws otherwise
    #[arg(long, value_name = "W", value_parser = at_least::<0>, help_heading = MODELS)]
    disk_idle_watts: Option<f64>,
    /// What a busy core draws, where no CPU counter can be read [default: 4]
    #[arg(long, value_name = "W", value_parser = at_least::<0>, help_heading = MODELS)]
    cpu_watts: Option<f64>,
    /// Give only measured energy
    #[arg(long, help_heading = MODELS)]
    no_model: bool,
    /// Add emissions, at this many grams of CO2 equivalent for each kWh
    #[arg(long, value_name = "G", value_parser = at_least::<0>, help_heading = MODELS)]
    carbon_intensity: Option<f64>,
    /// The building's power usage effectiveness, which multiplies the emissions
    #[arg(long, value_name = "RATIO", value_parser = at_least::<1>, help_heading = MODELS)]
    pue: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiskKind {
    /// 2 GB/s, 8 W active, 2 W idle
    Nvme,
    /// 500 MB/s, 3 W active, 1 W idle
    Ssd,
    /// 180 MB/s, 8 W active, 5 W idle
    Hdd,
}

impl ModelArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.disk_speed = self.disk_speed;
        settings.disk_active_watts = self.disk_active_watts;
        settings.disk_idle_watts = self.disk_idle_watts;
        settings.cpu_watts = self.cpu_watts;
        settings.no_model = self.no_model;
        settings.carbon_intensity = self.carbon_intensity;
        settings.pue = self.pue;
        match self.disk {
            Some(DiskKind::Nvme) => settings.with_disk(Disk::Nvme),
            Some(DiskKind::Ssd) => settings.with_disk(Disk::Ssd),
            Some(DiskKind::Hdd) => settings.with_disk(Disk::Hdd),
            None => settings,
        }
    }
}

fn at_least<const LEAST: u8>(text: &str) -> Result<f64, String> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number| (f64::from(LEAST)..=1e9).contains(number));
    number.ok_or_else(|| format!("give a number from {LEAST} to 1e9"))
}

fn bytes_a_second(text: &str) -> Result<f64, String> {
    let text = text.trim_end_matches("/s").trim_end_matches('B');
    let (number, prefix) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let prefixes = [
        ("", 1.0),
        ("k", 1e3),
        ("K", 1e3),
        ("M", 1e6),
        ("G", 1e9),
        ("Ki", 1024.0),
        ("Mi", 1_048_576.0),
        ("Gi", 1_073_741_824.0),
    ];
    let factor = prefixes
        .iter()
        .find(|(name, _)| *name == prefix)
        .map(|(_, factor)| factor);
    let speed = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(factor)
        .map(|(number, factor)| number * factor);
    speed
        .filter(|speed| (1.0..=1e15).contains(speed))
        .ok_or_else(|| "give bytes a second, as in 500000000, 500MB or 2GB".into())
}

/// Where the kernel's trees are, for `record` and `doctor`.
#[derive(clap::Args)]
pub struct RootArgs {
    /// Where the host's /sys is mounted
    #[arg(long, value_name = "DIR", value_parser = folder, help_heading = CONTAINERS)]
    sysfs: Option<PathBuf>,
    /// Where the host's /proc is mounted
    #[arg(long, value_name = "DIR", value_parser = folder, help_heading = CONTAINERS)]
    procfs: Option<PathBuf>,
}

impl RootArgs {
    pub fn roots(self) -> Roots {
        let mut roots = Roots::default();
        roots.sysfs = self.sysfs.unwrap_or(roots.sysfs);
        roots.procfs = self.procfs.unwrap_or(roots.procfs);
        roots
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text))
        .filter(|path| path.is_dir())
        .ok_or("there is no such folder")
}
