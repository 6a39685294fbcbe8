//! The variables by which a process is given some of a node's devices.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde::{Deserialize, Serialize};

/// How every vendor's variable ends, as in `CUDA_VISIBLE_DEVICES` and `ROCR_VISIBLE_DEVICES`.
const ENDING: &str = "_VISIBLE_DEVICES";

/// A process's lists of devices, by variable. The rest of its environment is never kept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DeviceLists(BTreeMap<String, String>);

impl DeviceLists {
    pub(crate) fn of_this_process() -> Self {
        let mut lists = Self::default();
        for (name, value) in std::env::vars_os() {
            lists.add(&name, &value);
        }
        lists
    }

    /// Those that a process was started with; none if it has ended or is closed to us.
    pub(crate) fn of_process(pid: u32) -> Option<Self> {
        let environment = std::fs::read(format!("/proc/{pid}/environ")).ok()?;
        // A process that is starting or ending has none to show.
        if environment.is_empty() {
            return None;
        }
        let mut lists = Self::default();
        for variable in environment.split(|&byte| byte == 0) {
            let mut halves = variable
                .splitn(2, |&byte| byte == b'=')
                .map(OsStr::from_bytes);
            if let (Some(name), Some(value)) = (halves.next(), halves.next()) {
                lists.add(name, value);
            }
        }
        Some(lists)
    }

    fn add(&mut self, name: &OsStr, value: &OsStr) {
        if let Some(name) = name.to_str().filter(|name| name.ends_with(ENDING)) {
            self.0
                .insert(name.to_owned(), value.to_string_lossy().trim().to_owned());
        }
    }

    /// The entries of its list of the GPUs that have a sensor, if it has one.
    pub(crate) fn gpus(&self) -> Option<Vec<String>> {
        let entries = self.get(super::nvml::VISIBLE_DEVICES)?.split(',');
        Some(entries.map(|entry| entry.trim().to_owned()).collect())
    }

    /// The list in one variable. None means all devices, and an empty list means none.
    pub(super) fn get(&self, variable: &str) -> Option<&str> {
        self.0.get(variable).map(String::as_str)
    }
}
