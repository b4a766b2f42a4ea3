// A race cell on a device without 64-bit atomics. Its low half is a lock while the high half changes. The wait for it
// is short, since the holder may be a work-item in lockstep or a thread that sleeps. Then the access goes unrecorded.
// Like race_touch.h, this text is repeated for each address space.

CLC_INLINE ulong CLC_LOAD(volatile CLC_CELLS ulong *cell)
{
    volatile CLC_CELLS uint *halves = (volatile CLC_CELLS uint *)cell;
    uint low, high, tries = 256;
    bool is_whole;
    do {
        low = halves[0];
        high = halves[1];
        is_whole = low != CLC_LOCKED && halves[0] == low;
    } while (!is_whole && --tries != 0);
    return is_whole ? (ulong)high << 32 | low : CLC_LOCKED;
}

CLC_INLINE ulong CLC_REPLACE(volatile CLC_CELLS ulong *cell, ulong old, ulong next)
{
    volatile CLC_CELLS uint *halves = (volatile CLC_CELLS uint *)cell;
    bool is_replaced = false;
    if (atomic_cmpxchg(halves, (uint)old, CLC_LOCKED) == (uint)old) {
        is_replaced = atomic_cmpxchg(halves + 1, (uint)(old >> 32), (uint)(next >> 32)) == (uint)(old >> 32);
        CLC_PUBLISH;
        atomic_xchg(halves, (uint)(is_replaced ? next : old));
    }
    return is_replaced ? old : CLC_LOAD(cell);
}
