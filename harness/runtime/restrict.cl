// One word of a granule's cell has a bit for each party that has touched it, and 16 places higher one for each that has
// written it.

// Gives those bits of the other parties.
CLC_CHECK uint clc_join_parties(__global ulong *word, uint words, size_t count, uint party, int writes)
{
    uint all = 0;
    for (size_t i = 0; i < count; i++) {
        all |= atomic_or((volatile __global uint *)(word + i * words), (writes ? 0x10001u : 1u) << party);
    }
    return all & ~(0x10001u << party);
}
