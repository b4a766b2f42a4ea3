// Counts the NaNs and infinities that each operation makes, and says which to replace. See non_finite_layout.h.

// These test bits, since a build option may let the compiler delete `isnan`.
CLC_INLINE uint clc_class_of_uint(uint bits)
{
    return ~bits & 0x7f800000u ? 0 : bits << 9 ? CLC_NAN : bits >> 31 ? CLC_MINUS_INFINITY : CLC_PLUS_INFINITY;
}

CLC_INLINE uint clc_class_of_ulong(ulong bits)
{
    return ~bits & 0x7ff0000000000000UL ? 0 : bits << 12 ? CLC_NAN : bits >> 63 ? CLC_MINUS_INFINITY : CLC_PLUS_INFINITY;
}

CLC_INLINE float clc_stand_in(uint made, float large)
{
    return made == CLC_NAN ? CLC_NAN_STAND_IN : made == CLC_MINUS_INFINITY ? -large : large;
}

// `given` has the classes of all operands.
CLC_COLD bool clc_replaces_made(__global ulong *table, uint site, uint item, uint lane, uint made, uint given,
                                __private const ulong *operands)
{
    if (made == 0 || (given & CLC_NAN) || (given != 0 && made != CLC_NAN))
        return false;
    __global ulong *slot = table + CLC_ORIGINS_HEADER + (2 * site + (given != 0)) * CLC_ORIGIN_WORDS;
    const ulong launch = table[CLC_ORIGINS_LAUNCH_KEY];
    const ulong key = launch + ((ulong)item << CLC_KEY_ITEM_SHIFT) + lane;
    volatile __global uint *count = (volatile __global uint *)(slot + CLC_ORIGIN_COUNT);
    volatile __global uint *first = (volatile __global uint *)(slot + CLC_ORIGIN_FIRST_ITEM);
    // The count stops short of wrapping.
    if (*count >> 31 == 0)
        atomic_inc(count);
    if (slot[CLC_ORIGIN_FIRST_LAUNCH_KEY] >= launch && *first < ~item) {
        slot[CLC_ORIGIN_FIRST_LAUNCH_KEY] = launch;
        atomic_max(first, ~item);
    }
    const ulong watched = slot[CLC_ORIGIN_WATCHED];
    if (key >= watched && (key ^ watched) >> CLC_KEY_ITEM_SHIFT == 0 && slot[CLC_ORIGIN_CLASS] == 0) {
        slot[CLC_ORIGIN_CLASS] = made;
        for (uint index = 0; index < CLC_MOST_OPERANDS; index++)
            slot[CLC_ORIGIN_OPERANDS + index] = operands[index];
    }
    return key < slot[CLC_ORIGIN_KEPT_FROM] || key >= slot[CLC_ORIGIN_KEPT_UNTIL];
}

CLC_INLINE bool clc_replaces_constant(__global ulong *table, uint constant_class)
{
    if (constant_class != 0 && table[CLC_ORIGINS_MET_CONSTANT] == 0)
        table[CLC_ORIGINS_MET_CONSTANT] = 1;
    return constant_class != 0 && table[CLC_ORIGINS_REPLACES_CONSTANTS];
}
