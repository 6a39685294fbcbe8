//! Tells text from binary data.

/// Whether the file starts as NetCDF, HDF5, GRIB or a program does. Their headers can be mostly text.
pub(super) fn has_binary_signature(head: &[u8]) -> bool {
    const SIGNATURES: [&[u8]; 7] = [
        b"CDF\x01",
        b"CDF\x02",
        b"CDF\x05",
        b"\x89HDF",
        b"GRIB\0",
        b"\x7fELF",
        b"SQLite format 3\0",
    ];
    SIGNATURES
        .iter()
        .any(|signature| head.starts_with(signature))
}

/// A way of packing other than gzip and tar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Compression {
    Bzip2,
    Xz,
    Zip,
    Zstd,
}

impl Compression {
    /// That of a file, by its first bytes. PyTorch's and NumPy's files are zips too, so another ending rules that out.
    pub(crate) fn of(head: &[u8], path: &str) -> Option<Self> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let may_be_zip = name
            .rsplit_once('.')
            .is_none_or(|(_, ending)| ending.eq_ignore_ascii_case("zip"));
        match head {
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'P', b'K', 3, 4, ..] if may_be_zip => Some(Self::Zip),
            // pzstd begins with a frame that is to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// The command that unpacks it.
    pub(super) fn command(self) -> &'static str {
        match self {
            Self::Bzip2 => "bzip2 -d",
            Self::Xz => "xz -d",
            Self::Zip => "unzip",
            Self::Zstd => "zstd -d",
        }
    }
}

/// Logs have stray control bytes, and runs of NULs where two writers shared a file, so one is no proof.
pub(super) fn looks_binary(head: &[u8]) -> bool {
    let nuls = memchr::memchr_iter(0, head).count();
    let controls = head
        .iter()
        .filter(|&&byte| matches!(byte, 1..=6 | 14..=25 | 28..=31))
        .count();
    let others = head.len() - nuls;
    let starts_with_a_line = head
        .iter()
        .take_while(|&&byte| byte != 0)
        .any(|&byte| byte == b'\n');
    controls * 50 > others || nuls > others * 200 && !starts_with_a_line
}
