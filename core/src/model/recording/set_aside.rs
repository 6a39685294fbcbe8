//! The names of earlier recordings that `record` has moved aside.

/// What stands between a recording's name and a number once it has been moved aside.
pub const SET_ASIDE_MARK: &str = ".old-";

/// Whether a file or folder is an earlier recording that `record` moved aside, as `run.json.old-1766676118250` is.
pub fn is_set_aside(name: &str) -> bool {
    // A user's own `ice.log.old-2` has no such long number.
    let is_stamp =
        |digits: &str| digits.len() >= 13 && digits.bytes().all(|byte| byte.is_ascii_digit());
    name.strip_suffix(".gz")
        .unwrap_or(name)
        .rsplit_once(SET_ASIDE_MARK)
        .is_some_and(|(_, stamp)| is_stamp(stamp))
}
