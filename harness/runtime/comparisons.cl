// The operands that a few work-items compare; see layout.h. Each has a log of its own, so the result repeats.

CLC_COLD __global ulong *clc_own_comparisons(__global ulong *log, uint sites)
{
    ulong item = 0;
    for (uint axis = 3; axis-- > 0;)
        item = item * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    for (uint watched = 0; watched < CLC_WATCHED_ITEMS; watched++)
        if (log[watched] == item)
            return log + CLC_WATCHED_ITEMS + watched * sites * CLC_COMPARISON_WORDS;
    return 0;
}

CLC_COLD void clc_compared(__global ulong *own, uint site, ulong left, ulong right)
{
    if (!own)
        return;
    __global ulong *entry = own + site * CLC_COMPARISON_WORDS;
    const ulong count = entry[0];
    if (count < CLC_COMPARED_PAIRS) {
        entry[0] = count + 1;
        entry[1 + 2 * count] = left;
        entry[2 + 2 * count] = right;
    }
}
