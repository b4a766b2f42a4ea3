// A work-item's latest store of an undefined value, which it may yet replace. See shuffles.cl for the marks.

// What was read may have gone anywhere, and what is partly replaced may be gone, so both are in doubt.
CLC_INLINE void clc_touch_shuffled(CLC_STATE, uint object, ulong offset, uint size, bool writes)
{
    const ulong end = offset + size, stray_end = clc->stray_offset + clc->stray_size;
    const bool overlaps = object == clc->stray_object && offset < stray_end && clc->stray_offset < end;
    const bool replaces = writes && offset <= clc->stray_offset && stray_end <= end;
    clc_use_shuffled(clc, overlaps && !replaces ? clc_doubted_mark(clc->stray_store) : 0, CLC_SHUFFLED_IS_OUTPUT);
    clc->stray_store = overlaps ? 0 : clc->stray_store;
    if (writes) {
        clc->stored_object = object;
        clc->stored_offset = offset;
        clc->stored_size = size;
    }
}

// Follows the store. An earlier one is forgotten, and with it whether it will be replaced.
CLC_INLINE void clc_remember_shuffled(CLC_STATE, uint mark)
{
    clc_use_shuffled(clc, mark != 0 ? clc_doubted_mark(clc->stray_store) : 0, CLC_SHUFFLED_IS_OUTPUT);
    if (mark != 0) {
        clc->stray_store = mark;
        clc->stray_object = clc->stored_object;
        clc->stray_offset = clc->stored_offset;
        clc->stray_size = clc->stored_size;
    }
}
