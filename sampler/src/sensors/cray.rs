//! The `pm_counters` of HPE Cray nodes, which any user may read.

use sampler_core::model::recording::{Channel, Part, Quantity, Role, Source};

use super::{Discovery, Finding, KernelFile, Roots, Sensor, Status, names_in};
use crate::clock::{self, SECOND};

const SOURCE: &str = "Cray pm_counters";
/// They are refreshed about ten times a second, so a set that stands for longer than this is stale.
const STALE: u64 = SECOND / 2;
const TRIES: usize = 3;

struct Counters {
    files: Vec<KernelFile>,
    freshness: KernelFile,
    startup: KernelFile,
    last_startup: Option<u64>,
    /// The last set with its freshness, and when it was first seen.
    last: (Vec<Option<u64>>, Option<u64>, u64),
}

impl Sensor for Counters {
    fn read(&mut self, _is_sample: bool, values: &mut [Option<u64>]) {
        let mut freshness = self.freshness.number();
        // A refresh in the middle would mix two sets.
        for _ in 0..TRIES {
            self.files
                .iter_mut()
                .zip(&mut *values)
                .for_each(|(file, value)| *value = file.number());
            if std::mem::replace(&mut freshness, self.freshness.number()) == freshness {
                break;
            }
        }
        if self.last.0 != values || self.last.1 != freshness {
            self.last = (values.to_vec(), freshness, clock::monotonic());
        } else if freshness.is_some() && clock::monotonic() - self.last.2 > STALE {
            values.fill(None);
        }
    }

    fn has_restarted(&mut self) -> bool {
        let Some(startup) = self.startup.number() else {
            return false;
        };
        self.last_startup
            .replace(startup)
            .is_some_and(|last| last != startup)
    }
}

pub(super) fn discover(roots: &Roots) -> Discovery {
    let folder = roots.sysfs.join("cray/pm_counters");
    let open = |name: &str| KernelFile::new(folder.join(name));
    let mut names = names_in(&folder);
    names.retain(|name| name == "energy" || name.ends_with("_energy"));
    let whole_node = |status, detail: String| Finding::new("Node energy", SOURCE, status, detail);
    let files: Vec<_> = names.iter().map(|name| open(name)).collect();
    if !files.iter().any(KernelFile::is_open) {
        let finding = match files.first().and_then(KernelFile::refusal) {
            Some(error) => whole_node(
                Status::Denied,
                format!("{} cannot be read: {error}", folder.display()),
            )
            .fixed_by(
                "ask for access",
                format!("chmod a+r {}/*", folder.display()),
            ),
            None => whole_node(Status::Absent, "this is not a Cray compute node".into()),
        };
        return Discovery {
            sensor: None,
            findings: vec![finding],
        };
    }
    let channels: Vec<_> = names
        .iter()
        .map(|name| Channel::new(Quantity::Energy, Source::Cray, Some(name)))
        .collect();
    let of_role = |role| {
        let own = channels
            .iter()
            .filter(|channel| channel.role() == role)
            .filter_map(|channel| channel.device.as_deref());
        Some(own.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
    };
    let parts = [
        (Part::Cpu, Role::Cpu),
        (Part::Dram, Role::Dram),
        (Part::Gpu, Role::Gpu),
    ];
    let parts = parts
        .into_iter()
        .filter_map(|(part, role)| Some(Finding::of(part, SOURCE, Status::Ready, of_role(role)?)));
    let findings = parts
        .chain(of_role(Role::Node).map(|names| whole_node(Status::Ready, names)))
        .collect();
    let (freshness, startup) = (open("freshness"), open("startup"));
    let counters = Counters {
        files,
        freshness,
        startup,
        last_startup: None,
        last: Default::default(),
    };
    Discovery {
        sensor: Some((channels, Box::new(counters))),
        findings,
    }
}
