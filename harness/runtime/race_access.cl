// One access to all of its cells. Like race_touch.h, this text is repeated for each address space.

// A written value is hashed granule by granule: `step` bytes on for each, and `width` bytes of it.
CLC_INLINE void CLC_TOUCH(CLC_STATE, clc_clock clock, volatile CLC_CELLS ulong *cells, uint words, uint shift,
                          uint object, size_t offset, size_t bytes, uint kinds, uint site, bool is_copy,
                          const __private uchar *value, size_t step, size_t width, uint lanes)
{
    for (size_t i = 0; i < bytes >> shift; i++) {
        const size_t granule = (offset >> shift) + i;
        const uint hash = kinds == CLC_WRITE ? clc_hash(value + i * step, width, lanes) : 0;
#if CLC_SCREEN
        if (CLC_TOUCH_CELL(clock, cells + granule * words, kinds, hash, is_copy))
            clc_suspect_race(clc, true);
#else
        CLC_TOUCH_CELL(clc_log(clc), clock, cells + granule * words, kinds, hash, is_copy, site,
                       CLC_WHERE(object, granule << shift));
#endif
        if (kinds == CLC_WRITE && CLC_UNLIKELY((cells[granule * words] & CLC_SHARED_LEVELS) != 0))
            clc->log[CLC_LOG_SHARED_WRITE] = 1;
    }
}

#ifdef CLC_EVENTS

// Where async copies reach, a cell's last word has the event and site of the last copy that wrote it, and of the last
// that read it. Only a wait for that event orders the copy.
CLC_INLINE void CLC_TOUCH_COPIES(CLC_STATE, clc_clock clock, volatile CLC_CELLS ulong *cells, uint words, uint shift,
                                 uint object, size_t offset, size_t bytes, uint kinds, uint site, bool is_copy)
{
    for (size_t granule = offset >> shift; granule < (offset >> shift) + (bytes >> shift); granule++) {
        volatile CLC_CELLS uint *marks = (volatile CLC_CELLS uint *)(cells + granule * words + words - 1);
        // Other groups' events mean nothing here, and their races are found without them.
        const bool is_shared = !CLC_IS_LOCAL && (cells[granule * words] & CLC_MANY << CLC_LAUNCH);
        for (uint side = 0; side < (kinds == CLC_READ ? 1 : 2); side++) {
            const uint mark = marks[side];
            // The mark has only the low bits of its event, which is not newer than the last one.
            const uint age = (clc->events - (mark >> CLC_SITE_BITS)) & 0xffffffffu >> CLC_SITE_BITS;
            if (CLC_UNLIKELY(mark != 0 && !is_shared && clc_is_pending(clc, clc->events - age))) {
#if CLC_SCREEN
                clc_suspect_race(clc, true);
#else
                clc_record_race(clc_log(clc), CLC_RACE_COPY_PENDING, CLC_WHERE(object, granule << shift),
                                CLC_SITE_OF(mark), clock.first + clock.span, site, clock.me);
#endif
            }
        }
        if (is_copy)
            marks[kinds == CLC_READ] = CLC_WITNESS(site, clc->copy_event);
    }
}

#endif
