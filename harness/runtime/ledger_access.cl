// One access to all of its ledgers. The parameters are as in race_access.cl, and this text is repeated like that.

CLC_INLINE void CLC_ENTER(CLC_STATE, uint memory, uint scope, volatile CLC_CELLS ulong *cells, uint words, uint shift,
                          uint object, size_t offset, size_t bytes, uint kinds, uint site, bool is_copy,
                          const __private uchar *value, size_t step, size_t width, uint lanes)
{
    for (size_t i = 0; i < bytes >> shift; i++) {
        const size_t granule = (offset >> shift) + i;
        const uint hash = kinds == CLC_WRITE ? clc_hash(value + i * step, width, lanes) : 0;
        const uint what =
            kinds | scope << CLC_WHAT_SCOPE_SHIFT | hash << CLC_WHAT_HASH_SHIFT | site << CLC_WHAT_SITE_SHIFT;
        const bool races = CLC_TOUCH_LEDGER(clc_log(clc), clc->order, cells + granule * words, words / CLC_ENTRY_WORDS,
                                            memory, what, is_copy, CLC_WHERE(object, granule << shift));
        clc_suspect_race(clc, CLC_SCREEN && races);
    }
}
