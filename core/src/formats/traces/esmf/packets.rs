//! The packets of an ESMF stream, and the events in them.
//!
//! The layout is that of the trace's `metadata` file, version 0.6, which has not changed since ESMF 8.0. Numbers are
//! little-endian. Each is aligned to its size, and each record to its widest number, counting from the packet's start.

pub(super) const MAGIC: [u8; 4] = 0xC1FC_1FC1_u32.to_le_bytes();
pub(super) const UUID: [u8; 16] = 0x21c4e078_a5c7_11e8_8529_34f39aeaad30_u128.to_be_bytes();
/// The part of a packet that comes before the host's name.
pub(super) const FIXED_BYTES: usize = 48;
/// ESMF's packets have 1,024 or 4,096 bytes.
const LARGEST_BYTES: usize = 1 << 20;

/// What is needed of an event.
pub(super) enum Event<'a> {
    Define {
        id: u16,
        name: &'a [u8],
    },
    Enter(u16),
    Exit(u16),
    /// ESMF's own account of a region, written when it is finalised.
    Total {
        id: u16,
        parent: u16,
        nanoseconds: u64,
        calls: u32,
    },
    Other,
}

/// How many bytes the packet that begins so has, and how many of them are used. None if no packet begins so.
pub(super) fn sizes(start: &[u8]) -> Option<(usize, usize)> {
    if !start.starts_with(&MAGIC) || start.get(4..20)? != UUID {
        return None;
    }
    let mut cursor = Cursor {
        bytes: start,
        at: 40,
    };
    let size = cursor.u32()? as usize / 8;
    let used = cursor.u32()? as usize / 8;
    (FIXED_BYTES < used && used <= size && size <= LARGEST_BYTES).then_some((size, used))
}

/// A place in one packet. A reading gives none where the packet ends too soon.
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    /// The packet's host and PET, and a cursor at its first event.
    pub(super) fn open(packet: &'a [u8]) -> Option<(&'a [u8], u32, Self)> {
        let mut cursor = Self {
            bytes: packet,
            at: FIXED_BYTES,
        };
        Some((cursor.text()?, cursor.u32()?, cursor))
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.at >= self.bytes.len()
    }

    /// The next event and its time. Events have no length, so nothing can be read after one that is unknown.
    pub(super) fn event(&mut self) -> Option<(u64, Event<'a>)> {
        self.align(8);
        let [kind] = self.number()?;
        let time = self.u64()?;
        let event = match kind {
            6 => {
                let id = self.u16()?;
                self.number::<1>()?;
                self.phase()?;
                let name = self.text()?;
                Event::Define { id, name }
            }
            7 => Event::Enter(self.u16()?),
            8 => Event::Exit(self.u16()?),
            13 => self.total()?,
            other => {
                self.skip_fields(other)?;
                Event::Other
            }
        };
        Some((time, event))
    }

    fn total(&mut self) -> Option<Event<'a>> {
        let (id, parent) = (self.u16()?, self.u16()?);
        let (nanoseconds, _own) = (self.u64()?, self.u64()?);
        let calls = self.u32()?;
        for _statistic in ["max", "min", "mean", "deviation"] {
            self.u64()?;
        }
        Some(Event::Total {
            id,
            parent,
            nanoseconds,
            calls,
        })
    }

    fn skip_fields(&mut self, kind: u8) -> Option<()> {
        match kind {
            // The edges of phases, which the compliance checker adds.
            0..=3 => self.phase()?,
            // Regions by name.
            4 | 5 => {
                self.text()?;
            }
            // A component, with its name and the labels of its phases.
            9 => {
                self.skip(4)?;
                for _ in 0..4 {
                    self.text()?;
                }
            }
            // Memory.
            10 => self.skip(8)?,
            // The model's date.
            11 => self.skip(7)?,
            // Time in MPI.
            12 => self.skip(16)?,
            _ => return None,
        }
        Some(())
    }

    fn phase(&mut self) -> Option<()> {
        self.align(2);
        self.skip(6)
    }

    fn align(&mut self, size: usize) {
        self.at = self.at.next_multiple_of(size);
    }

    fn skip(&mut self, bytes: usize) -> Option<()> {
        self.at += bytes;
        self.bytes.get(..self.at)?;
        Some(())
    }

    fn number<const SIZE: usize>(&mut self) -> Option<[u8; SIZE]> {
        self.align(SIZE);
        let bytes = *self.bytes.get(self.at..)?.first_chunk()?;
        self.at += SIZE;
        Some(bytes)
    }

    fn u16(&mut self) -> Option<u16> {
        self.number().map(u16::from_le_bytes)
    }

    fn u32(&mut self) -> Option<u32> {
        self.number().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.number().map(u64::from_le_bytes)
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.at..)?;
        let length = memchr::memchr(0, rest)?;
        self.at += length + 1;
        Some(&rest[..length])
    }
}
