//! The commands' errors as exceptions, with keywords in place of flags.

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::{PyErr, create_exception};
use sampler_cli::library::UnknownFlag;

create_exception!(
    sampler,
    Error,
    PyException,
    "Input that cannot be read, or a question that it cannot answer."
);

pub fn raise(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = with_keywords(&format!("{error:#}"));
    if error.is::<UnknownFlag>() {
        PyTypeError::new_err(message)
    } else {
        Error::new_err(message)
    }
}

/// `--fail-over` becomes `fail_over=`. A command that is quoted in backticks stays as it is.
fn with_keywords(message: &str) -> String {
    let mut pieces = Vec::new();
    for (index, piece) in message.split('`').enumerate() {
        let is_quoted = index % 2 == 1;
        pieces.push(match is_quoted {
            true => piece.to_owned(),
            false => piece.split_inclusive([' ', '\'']).map(keyword).collect(),
        });
    }
    pieces.join("`")
}

fn keyword(word: &str) -> String {
    let Some(rest) = word.strip_prefix("--") else {
        return word.to_owned();
    };
    let end = rest.find(|c: char| !c.is_ascii_lowercase() && c != '-');
    match rest.split_at(end.unwrap_or(rest.len())) {
        ("", _) => word.to_owned(),
        (name, after) => format!("{}={after}", name.replace('-', "_")),
    }
}
