// One word of a granule's cell has a bit for each party that has touched it, and its top bit for a write.

// Gives the other parties, if this access brings any news to granules that are written.
CLC_CHECK uint clc_join_parties(__global ulong *word, uint words, size_t count, uint own)
{
    uint others = 0;
    for (size_t i = 0; i < count; i++) {
        const uint old = atomic_or((volatile __global uint *)(word + i * words), own);
        others |= (old | own) != old && (old | own) >> 31 ? old & ~own & 0x7fffffffu : 0;
    }
    return others;
}
