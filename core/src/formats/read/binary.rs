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

/// The program that unpacks the file, if it is compressed in a way that Sampler does not read.
pub(super) fn other_compression(head: &[u8]) -> Option<&'static str> {
    match head {
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some("xz"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Some("bzip2"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some("zstd"),
        _ => None,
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
