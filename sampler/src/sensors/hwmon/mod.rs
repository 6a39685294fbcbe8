//! The meters of `/sys/class/hwmon`, as the kernel's `Documentation/ABI/testing/sysfs-class-hwmon` describes them.
//!
//! A chip is known by its name and its labels, never by its number.

mod amd_energy;
mod amd_gpus;
mod power_meter;

use std::io::ErrorKind;
use std::path::Path;

use sampler_core::model::recording::{Channel, EnergyCounter, Owner, Quantity, Role};

use super::kernel_file::{KernelFile, line, names_in};
use super::{DeviceLists, Finding, Reading, Roots, Sensor, Status};

const CLASS: &str = "class/hwmon";

/// One file of microjoules, or of microwatts.
struct Meter {
    title: &'static str,
    /// A counter, and after it the power that stands in for it, if that is what the file holds.
    channels: Vec<Channel>,
    file: KernelFile,
}

impl Meter {
    fn of_power(
        title: &'static str,
        source: &str,
        device: &str,
        counter: EnergyCounter,
        file: KernelFile,
    ) -> Self {
        let channels = Channel::of_power(source, device, counter).into();
        Self {
            title,
            channels,
            file,
        }
    }

    fn counter(&mut self) -> Option<&mut EnergyCounter> {
        self.channels.first_mut()?.energy.as_mut()
    }

    fn role(&self) -> Option<Role> {
        Some(self.channels.first()?.energy.as_ref()?.covers.role)
    }
}

struct Hwmon {
    meters: Vec<Meter>,
    gpus: amd_gpus::Gpus,
    findings: Vec<Finding>,
}

pub(super) fn discover(roots: &Roots) -> Box<dyn Sensor> {
    let class = roots.sysfs.join(CLASS);
    let mut meters = Vec::new();
    let mut gpu_chips = Vec::new();
    for chip in names_in(&class).iter().map(|name| class.join(name)) {
        // The ACPI meter's driver keeps its files one level down.
        let name = line(chip.join("name")).or_else(|| line(chip.join("device/name")));
        match name.as_deref() {
            Some("amd_energy") => meters.extend(amd_energy::sockets(&chip)),
            Some("amdgpu") => gpu_chips.push(chip),
            Some("power_meter") | None => meters.extend(power_meter::meter(&chip)),
            Some(_) => {}
        }
    }
    let gpus = amd_gpus::Gpus::new(&gpu_chips, &mut meters);
    let findings = findings(&meters, &class)
        .into_iter()
        .map(|finding| finding.under(roots, CLASS))
        .collect();
    if meters.iter().all(|meter| meter.file.refusal().is_some()) {
        meters.clear();
    }
    Box::new(Hwmon {
        meters,
        gpus,
        findings,
    })
}

impl Sensor for Hwmon {
    fn channels(&self) -> Vec<Channel> {
        self.meters
            .iter()
            .flat_map(|meter| meter.channels.clone())
            .collect()
    }

    fn findings(&self) -> Vec<Finding> {
        self.findings.clone()
    }

    fn read(&mut self, reading: &mut Reading<'_>) {
        let mut values = reading.values.iter_mut();
        for Meter { channels, file, .. } in &mut self.meters {
            let raw = file.number();
            for (channel, value) in channels.iter().zip(&mut values) {
                *value = match channel.quantity {
                    Quantity::Power => raw.map(|microwatts| microwatts / 1000),
                    _ => raw.filter(|_| channels.len() == 1),
                };
            }
        }
    }

    fn claim(&mut self, lists: &DeviceLists) {
        self.gpus.claim(lists, &mut self.meters);
        // A module's meter does not say whose its GPU is, so all count unless every rank was given none.
        if lists.get(super::nvml::VISIBLE_DEVICES) != Some("") {
            let modules = self
                .meters
                .iter_mut()
                .filter(|meter| meter.title == power_meter::GRACE);
            for counter in modules.filter_map(Meter::counter) {
                counter.owner = Owner::Node;
            }
        }
    }

    fn survey(&mut self, pids: &[u32]) {
        self.gpus.survey(pids, &mut self.meters);
    }
}

/// One for each kind of chip and what it measures. A host without such a chip has none.
fn findings(meters: &[Meter], class: &Path) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for meter in meters {
        let Some(role) = meter.role().filter(|&role| role != Role::Zone) else {
            continue;
        };
        let finding = |status, detail: String| Finding::of_role(role, meter.title, status, detail);
        let path = meter.file.path().display();
        let new = match meter.file.refusal() {
            None => finding(
                Status::Ready,
                meter.channels[0].device.clone().unwrap_or_default(),
            ),
            Some(error) if error.kind() == ErrorKind::PermissionDenied => {
                let chmod = format!("chmod a+r {}/hwmon*/energy*_input", class.display());
                let advice = format!("an administrator can run `{chmod}`");
                finding(
                    Status::Denied,
                    format!("permission to read {path} is denied"),
                )
                .fixed_by(&advice, chmod)
            }
            Some(error) => finding(Status::Broken, format!("{path} cannot be opened: {error}")),
        };
        let is_alike = |known: &&mut Finding| {
            (known.what, known.source, known.status) == (new.what, new.source, new.status)
        };
        match findings.iter_mut().find(is_alike) {
            Some(known) if known.status == Status::Ready => {
                known.detail += &format!(", {}", new.detail)
            }
            Some(_) => {}
            None => findings.push(new),
        }
    }
    findings
}
