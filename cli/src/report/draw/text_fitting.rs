//! Users' names made to fit the room that there is. Plotters neither wraps nor shortens text.

use sampler_core::present::text::printable;

use super::font::Font;

/// No more of a name could fit across a chart, and some C++ symbols run to many thousands.
const MAX_CHARACTERS: usize = 600;
/// With fewer characters than this, nothing is written.
const MIN_CHARACTERS: usize = 3;
/// The part of the room that a shortened name's beginning gets.
const HEAD_SHARE: f64 = 0.65;
/// In less room than this many ems, both ends of a name would be too short to read.
const EMS_FOR_BOTH_ENDS: f64 = 12.0;

/// A user's text without the characters that XML forbids or that steer a line.
pub fn drawable(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// How many of these characters fit in `room`.
fn fitting<'a>(characters: impl IntoIterator<Item = &'a char>, font: Font, room: f64) -> usize {
    let characters: Vec<_> = characters.into_iter().take(MAX_CHARACTERS).collect();
    let lengths: Vec<_> = (1..=characters.len()).collect();
    lengths.partition_point(|&length| {
        font.width(&String::from_iter(characters[..length].iter().copied())) <= room
    })
}

/// Cuts the middle out of a name that is too long, since both ends tend to matter.
pub fn shorten(text: &str, font: Font, room: f64) -> String {
    let characters: Vec<_> = drawable(text).chars().collect();
    if fitting(&characters, font, room) == characters.len() {
        return String::from_iter(characters);
    }
    let room = room - font.width("…");
    let (head, rest) = characters.split_at(fitting(&characters, font, room * HEAD_SHARE));
    if head.len() < MIN_CHARACTERS {
        return String::new();
    }
    let tail = &rest[rest.len() - fitting(rest.iter().rev(), font, room * (1.0 - HEAD_SHARE))..];
    format!("{}…{}", String::from_iter(head), String::from_iter(tail))
}

/// Like [`shorten`], but in little room keeps only the beginning of the name, or of a symbol's function.
pub fn abbreviate(text: &str, font: Font, room: f64) -> String {
    let shortened = shorten(text, font, room);
    if room > font.size * EMS_FOR_BOTH_ENDS || shortened == drawable(text) {
        return shortened;
    }
    let name = match function_name(text) {
        Some(function) => format!("…{function}"),
        None => text.to_owned(),
    };
    let characters: Vec<_> = drawable(&name).chars().collect();
    if fitting(&characters, font, room) == characters.len() {
        return String::from_iter(characters);
    }
    let kept = fitting(&characters, font, room - font.width("…"));
    if kept <= MIN_CHARACTERS {
        return String::new();
    }
    format!("{}…", String::from_iter(&characters[..kept]))
}

/// `read` for `io::read(int)` and for `io::read::{{closure}}`. None for a name without a path.
fn function_name(symbol: &str) -> Option<&str> {
    let path = symbol
        .split('(')
        .next()
        .filter(|path| path.contains("::"))?;
    path.rsplit("::").find(|part| !part.starts_with('{'))
}

/// Breaks text after spaces or punctuation, and shortens the last line if there is still too much.
pub fn wrap(text: &str, font: Font, room: f64, max_lines: usize) -> Vec<String> {
    let characters: Vec<_> = drawable(text).chars().collect();
    let mut rest = &characters[..];
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let fits = fitting(rest, font, room).max(1);
        if fits >= rest.len() || lines.len() + 1 >= max_lines {
            lines.push(shorten(&String::from_iter(rest), font, room));
            break;
        }
        // A break in the first third would leave the line too short.
        let last_of = |breaks: &str| {
            let found = rest[..fits].iter().rposition(|&each| breaks.contains(each));
            found.filter(|&at| at > fits / 3)
        };
        let length = last_of(" ")
            .or_else(|| last_of(":/_-.,"))
            .map_or(fits, |at| at + 1);
        lines.push(String::from_iter(&rest[..length]).trim_end().to_owned());
        rest = &rest[length..];
    }
    lines
}
