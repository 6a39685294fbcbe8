//! The numbers of a row. Names hold blanks and digits, so rows are read from the right.

/// No time is this long, and sums of smaller ones cannot overflow.
const MAX_FIGURE: f64 = 1e15;

/// What is left of a row as words are taken from its end. Only ASCII blanks part words.
pub(crate) struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    pub fn word(&mut self) -> Option<&'a str> {
        let text = self.0.trim_ascii_end();
        let blank = text.bytes().rposition(|byte| byte <= b' ');
        let (rest, word) = text.split_at(blank.map_or(0, |at| at + 1));
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }

    pub fn decimal(&mut self) -> Option<f64> {
        self.word()
            .filter(|word| word.bytes().any(|byte| byte == b'.'))
            .and_then(decimal)
    }

    pub fn integer(&mut self) -> Option<u32> {
        self.word()?.parse().ok()
    }

    /// What stands in brackets at the end.
    pub fn bracketed(&mut self) -> Option<&'a str> {
        let (rest, inside) = self.0.trim_end().strip_suffix(')')?.rsplit_once('(')?;
        self.0 = rest;
        Some(inside.trim())
    }

    /// All that is left, if anything is.
    pub fn name(self) -> Option<&'a str> {
        Some(without_padding(self.0).trim_ascii()).filter(|name| !name.is_empty())
    }
}

/// Names are padded to a wide column, so blanks are first taken eight at a time.
fn without_padding(mut text: &str) -> &str {
    while let Some(rest) = text.strip_suffix("        ") {
        text = rest;
    }
    text
}

/// A number in any notation, but not `nan` or `inf`.
pub(crate) fn decimal(word: &str) -> Option<f64> {
    word.trim_ascii()
        .parse()
        .ok()
        .filter(|value: &f64| value.abs() < MAX_FIGURE)
}

/// A count, which GPTL prints as a rounded float once it is large.
pub(crate) fn count(word: &str) -> Option<u64> {
    if let Ok(small) = word.parse::<u32>() {
        return Some(small.into());
    }
    decimal(word)
        .filter(|value| *value >= 0.0)
        .map(|value| libm::round(value) as u64)
}

/// Whether the text seems to have been a row of times with this many decimals, rather than a model's diagnostics.
pub(crate) fn resembles_row(text: &str, decimals: usize) -> bool {
    let is_time = |word: &&str| {
        word.split_once('.')
            .is_some_and(|(_, digits)| digits.len() == decimals && digits.parse::<u32>().is_ok())
    };
    let is_word = |word: &&str| word.starts_with(char::is_alphabetic);
    let figures = text.split_whitespace().skip_while(|word| !is_time(word));
    // Words after the first time are figures too, but for one that is damaged.
    let is_damaged = figures.clone().filter(is_time).nth(1).is_some()
        && figures.filter(is_word).nth(1).is_none()
        && !text.contains('=');
    // Another rank's line may have been written onto the end of a row, which has three times or more.
    let own_part = text.split('=').next().unwrap_or_default();
    let own_figures = own_part
        .split_whitespace()
        .skip_while(|word| !is_time(word));
    let own_times = own_figures
        .take_while(|word| !is_word(word))
        .filter(is_time);
    (is_damaged || own_times.count() >= 3) && text.trim().contains("  ")
}

/// The whole number that follows a label, after any blanks.
pub(crate) fn number_after<T: core::str::FromStr>(text: &str, label: &str) -> Option<T> {
    let rest = text.split_once(label)?.1.trim_start();
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// The number that follows `stem` in a file's name, as in `ESMF_Profile.012`.
pub(crate) fn number_in_name(file_name: &str, stem: &str) -> Option<u32> {
    file_name
        .rsplit_once(stem)?
        .1
        .split('.')
        .next()?
        .parse()
        .ok()
}
