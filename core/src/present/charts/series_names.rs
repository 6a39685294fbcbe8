//! What people call each series, and the order in which series are shown.

use super::{Colour, Mark, Style};
use crate::analysis::energy::Energy;
use crate::model::SeriesKey;
use crate::prelude::*;

/// In the order of their charts. Any other series follows under its own name.
const TITLES: [(&str, &str); 17] = [
    ("node_power", "Node power"),
    ("cpu_power", "CPU power"),
    ("cpu_power_modelled", "CPU power, modelled"),
    ("dram_power", "DRAM power"),
    ("gpu_power", "GPU power"),
    ("job_cpu_util", "CPU use of the job, relative to one core"),
    ("cpu_util_simple", "CPU use of the node"),
    ("gpu_util", "GPU use"),
    ("gpu_free_memory", "Free GPU memory"),
    ("job_memory", "Memory of the job"),
    ("memory_free", "Free memory"),
    ("disk_throughput_read", "Disk reads"),
    ("disk_throughput_write", "Disk writes"),
    ("disk_iops", "Disk operations"),
    ("disk_util", "Disk space used"),
    ("net_throughput_recv", "Network, received"),
    ("net_throughput_sent", "Network, sent"),
];

/// A series of a whole node's power, as a chart of all of them shows it.
pub(super) struct PowerPart {
    pub name: &'static str,
    pub label: &'static str,
    pub mark: Mark,
}

/// The colours are those of the same components in the chart of energy.
pub(super) static POWER_PARTS: [PowerPart; 5] = [
    power_part("node_power", "Node meter", Style::Line, Colour::Ink),
    power_part("cpu_power", "CPU", Style::Line, Colour::Series(0)),
    power_part(
        "cpu_power_modelled",
        "CPU, modelled",
        Style::Dashed,
        Colour::Series(0),
    ),
    power_part("dram_power", "DRAM", Style::Line, Colour::Series(1)),
    power_part("gpu_power", "GPU", Style::Line, Colour::Series(2)),
];

const fn power_part(
    name: &'static str,
    label: &'static str,
    style: Style,
    colour: Colour,
) -> PowerPart {
    let mark = style.of(colour);
    PowerPart { name, label, mark }
}

pub(super) fn is_power(key: &SeriesKey) -> bool {
    key.group.as_deref() == Some("power")
}

/// Whether it is the power of one of a node's components, over all that component's devices.
pub(super) fn is_node_power(key: &SeriesKey) -> bool {
    power_part_of(key).is_some()
}

fn power_part_of(key: &SeriesKey) -> Option<&'static PowerPart> {
    if !is_power(key) || key.device.is_some() {
        return None;
    }
    POWER_PARTS.iter().find(|part| part.name == key.name)
}

/// Dashed if the series is modelled.
pub(super) fn line_style(key: &SeriesKey) -> Style {
    power_part_of(key).map_or(Style::Line, |part| part.mark.style)
}

/// A node's power is the sum of its devices', and has the same name.
fn is_device_power(key: &SeriesKey) -> bool {
    is_power(key) && key.device.is_some()
}

/// Its place among the known quantities. A series whose unit is unknown only has the name of one.
fn known_place(key: &SeriesKey) -> Option<usize> {
    if key.unit.is_empty() {
        return None;
    }
    TITLES.iter().position(|(name, _)| *name == key.name)
}

/// What people call the quantity that a series measures.
pub fn title(key: &SeriesKey) -> String {
    let title = known_place(key).map_or(key.name.as_str(), |place| TITLES[place].1);
    if is_device_power(key) {
        format!("{title} by device")
    } else {
        title.into()
    }
}

/// A key that sorts series as their charts are: power first, then use, then devices' power and unknown quantities.
pub fn order(key: &SeriesKey) -> (bool, usize) {
    let place = known_place(key).unwrap_or(TITLES.len());
    (is_device_power(key) || place == TITLES.len(), place)
}

/// Series, or things that hold one, grouped under the title of their quantity and in the order of their charts.
pub(super) fn by_quantity<T>(
    items: Vec<T>,
    key_of: impl Fn(&T) -> &SeriesKey,
) -> Vec<(String, Vec<T>)> {
    let mut groups: BTreeMap<_, Vec<T>> = BTreeMap::new();
    for item in items {
        let key = key_of(&item);
        let quantity = (order(key), title(key), key.unit.clone());
        groups.entry(quantity).or_default().push(item);
    }
    let titled = groups
        .into_iter()
        .map(|((_, title, _), items)| (title, items));
    titled.collect()
}

/// A label for each series of one chart: what differs between them, and the component if it is a node's power.
/// Any other lone series goes by its device or host.
pub(super) fn labels(keys: &[&SeriesKey], names: &DeviceNames<'_>) -> Vec<String> {
    let Some(first) = keys.first() else {
        return Vec::new();
    };
    let trials_differ = keys.iter().any(|key| key.trial != first.trial);
    let hosts_differ = keys.iter().any(|key| key.host != first.host);
    let devices_differ = keys.iter().any(|key| key.device != first.device);

    let mut labels = Vec::new();
    for key in keys {
        let host = key.host.as_deref().map(short_id);
        let device = key.device.as_deref().map(|device| names.name(device));
        let trial = key.trial.map(|trial| format!("trial {trial}"));
        let parts = [
            trial.as_deref().filter(|_| trials_differ),
            host.filter(|_| hosts_differ),
            power_part_of(key).map(|part| part.label),
            device.filter(|_| devices_differ),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() {
            labels.push(device.or(host).unwrap_or(&key.name).into());
        } else {
            labels.push(parts.join(" "));
        }
    }
    labels
}

/// What each device is called in every table and chart.
pub struct DeviceNames<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> DeviceNames<'a> {
    /// Those of a run's devices that have a name beside their id.
    pub fn of(energy: Option<&'a Energy>) -> Self {
        let devices = energy.iter().flat_map(|energy| &energy.devices);
        let named = devices.filter_map(|each| Some((each.device.as_str(), each.label.as_deref()?)));
        Self(named.collect())
    }

    /// Its name, or else its id in short.
    pub fn name<'b>(&'b self, device: &'b str) -> &'b str {
        self.0.get(device).copied().unwrap_or(short_id(device))
    }
}

/// A UUID, such as a GPU's or an agent's, cut after its first eight digits. Any other name stays whole.
pub fn short_id(name: &str) -> &str {
    /// What follows the first eight digits; `x` is a hexadecimal digit.
    const TAIL: &[u8] = b"-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    let fits = |(byte, &wanted): (u8, &u8)| match wanted {
        b'x' => byte.is_ascii_hexdigit(),
        _ => byte == wanted,
    };
    match name.split_at_checked(name.len().saturating_sub(TAIL.len())) {
        Some((head, tail)) if head.len() >= 8 && tail.bytes().zip(TAIL).all(fits) => head,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str, unit: &str, host: &str, device: Option<&str>) -> SeriesKey {
        SeriesKey {
            host: Some(host.into()),
            device: device.map(Into::into),
            ..SeriesKey::new(if unit == "W" { "power" } else { "gpu" }, name, unit)
        }
    }

    #[test]
    fn a_devices_power_and_a_name_without_a_unit_get_charts_of_their_own() {
        let keys = vec![
            key("gpu_util", "", "a", None),
            key("gpu_power", "W", "a", Some("GPU-0")),
            key("gpu_util", "%", "a", None),
            key("gpu_util", "%", "b", None),
            key("gpu_power", "W", "a", None),
        ];
        let groups = by_quantity(keys, |key| key);
        let sizes: Vec<_> = groups
            .iter()
            .map(|(title, keys)| (&**title, keys.len()))
            .collect();
        let wanted = [
            ("GPU power", 1),
            ("GPU use", 2),
            ("GPU power by device", 1),
            ("gpu_util", 1),
        ];
        assert_eq!(sizes, wanted);
    }

    #[test]
    fn labels_hold_what_differs_and_cut_only_uuids() {
        let uuid = "GPU-5ca1ab1e-0000-4000-8000-0123456789ab";
        let long = "a-host-name-that-is-long-but-is-no-uuid-at-all";
        let keys = [
            key("gpu_util", "%", "a", Some(uuid)),
            key("gpu_util", "%", long, Some("1")),
        ];
        assert_eq!(
            labels(&[&keys[0], &keys[1]], &DeviceNames::of(None)),
            ["a GPU-5ca1ab1e".into(), format!("{long} 1")]
        );
        assert_eq!(
            labels(&[&keys[0]], &DeviceNames::of(None)),
            ["GPU-5ca1ab1e"]
        );
    }
}
