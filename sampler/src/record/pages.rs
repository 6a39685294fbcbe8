//! Keeps the sampler's resident size down.

use std::ffi::{c_int, c_void};

/// Unmaps the program's code and constants, which the kernel maps again from its cache as they are needed.
///
/// They are nearly all of the resident size, since each fault maps a large neighbourhood. Starting, writing the bundle
/// and summarising use different parts, so releasing between them makes the peak the greatest of these and not their sum.
pub(super) fn release_program() {
    extern "C" fn release(
        object: *mut libc::dl_phdr_info,
        _size: usize,
        _data: *mut c_void,
    ) -> c_int {
        let page = rustix::param::page_size();
        // SAFETY: the loader passes a valid description with that many headers. Only whole pages of segments that
        // cannot be written are dropped, so what is read back from the file is what they held.
        unsafe {
            let object = &*object;
            let segments = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
            for segment in segments
                .iter()
                .filter(|each| each.p_type == libc::PT_LOAD && each.p_flags & libc::PF_W == 0)
            {
                let start = (object.dlpi_addr + segment.p_vaddr) as usize;
                let (first, end) = (
                    start.next_multiple_of(page),
                    (start + segment.p_filesz as usize) / page * page,
                );
                libc::madvise(
                    first as *mut c_void,
                    end.saturating_sub(first),
                    libc::MADV_DONTNEED,
                );
            }
        }
        // The program comes first. Libraries are left alone, since a driver may have patched its own code.
        1
    }
    // SAFETY: the callback ignores its data.
    unsafe { libc::dl_iterate_phdr(Some(release), std::ptr::null_mut()) };
}
