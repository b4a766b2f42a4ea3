// Which lines ran, or how often; see layout.h.

// A work-item gathers its flags in registers. Only the few that are first to reach a line write.
CLC_INLINE void clc_publish_marks(CLC_STATE, uint word, uint marks)
{
#if CLC_FLAG_ROWS
#pragma unroll
    for (uint row = CLC_FIRST_MARK_ROW; row < CLC_FLAG_ROWS; row++)
        clc_raise_in_row(clc, row, marks >> (row - CLC_FIRST_MARK_ROW) & 1);
#else
    __global uint *seen = (__global uint *)(clc->log + CLC_LOG_MARKS) + word;
    if (CLC_UNLIKELY(marks & ~*seen))
        atomic_or(seen, marks);
#endif
}

// In two halves, since not every device has 64-bit atomics.
CLC_COLD void clc_count_mark(__global ulong *count)
{
    volatile __global uint *halves = (volatile __global uint *)count;
    if (atomic_inc(halves) == 0xffffffffu)
        atomic_inc(halves + 1);
}
