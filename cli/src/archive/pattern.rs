//! Patterns that match a path from the right, as Python's `PurePath.match` does.

use std::path::Path;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

/// A glob for each of a path's last names. One that starts with `/` must match the whole path.
#[derive(Clone)]
pub struct Pattern {
    names: Vec<GlobMatcher>,
    whole: bool,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let glob = |name: &str| {
            let glob = GlobBuilder::new(&literal_braces(name))
                .backslash_escape(false)
                .allow_unclosed_class(true)
                .build();
            glob.map(|glob| glob.compile_matcher())
                .map_err(|error| error.kind().to_string())
        };
        let names = text
            .split('/')
            .filter(|name| !matches!(*name, "" | "."))
            .map(glob)
            .collect::<Result<Vec<_>, _>>()?;
        if names.is_empty() {
            return Err("give a pattern such as 'restart*' or 'ocean/*.nc'".into());
        }
        Ok(Self {
            names,
            whole: text.starts_with('/'),
        })
    }
}

/// Python has no `{a,b}`.
fn literal_braces(name: &str) -> String {
    name.chars()
        .map(|c| {
            if matches!(c, '{' | '}') {
                format!("[{c}]")
            } else {
                c.to_string()
            }
        })
        .collect()
}

impl Pattern {
    /// `path` is absolute.
    pub fn matches(&self, path: &Path) -> bool {
        let mut names = path.iter().rev().filter(|name| *name != "/");
        let ends_so = self
            .names
            .iter()
            .rev()
            .all(|glob| names.next().is_some_and(|name| glob.is_match(name)));
        ends_so && (!self.whole || names.next().is_none())
    }
}
