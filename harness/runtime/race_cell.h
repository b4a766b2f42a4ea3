// The race cell. Both OpenCL C and the test that compares it with an oracle read this file.
//
// Two accesses are ordered if one work-item makes both, or if they are of one group and a barrier that fences their
// address space lies between them. Two that are not ordered race, unless both read, both are atomic, or both write
// one value.
//
// A cell sums up the accesses to a granule at three levels, each of which includes the one before: the owner's group
// since its last barrier, the same since its last global fence, and the whole launch. Until there is a race, a level
// holds either any accesses of one party, or accesses of one kind by many. So its kinds and one bit say all about it.

#define CLC_AT(bits, level) ((bits) >> (level) & (CLC_KINDS | CLC_MANY))
#define CLC_SHARED_LEVELS (CLC_MANY << CLC_LAUNCH | CLC_MANY << CLC_FENCE | CLC_MANY << CLC_ROUND)
#define CLC_HASH_OF(cell) ((uint)(cell) >> CLC_HASH_SHIFT & CLC_HASH_MASK)
#define CLC_OWNER_OF(cell, clock) ((uint)((cell) >> CLC_ITEM_SHIFT) & (clock).item_mask)

// The kinds in a level that an access races with, if many share the level.
CLC_INLINE uint clc_clash(uint level, uint kinds, bool same_value)
{
    const uint agreeing = kinds == CLC_READ || kinds == CLC_ATOMIC || same_value ? kinds : 0;
    const uint clash = level & CLC_MANY ? level & CLC_KINDS & ~agreeing : 0;
    // Beside a write, the atomic bit may stand for a write of another value.
    return clash & CLC_ATOMIC ? clash | (level & CLC_WRITE) : clash;
}

// Some conflicts have a form that correct code also uses. `before` is the level as the access found it.
CLC_INLINE uint clc_soften(uint conflict, uint clash, uint before, uint kinds)
{
    const bool one_value = (before & CLC_MIXED) == CLC_WRITE;
    if ((clash | kinds) == (CLC_READ | CLC_ATOMIC))
        return CLC_RACE_ATOMIC_READ;
    if (one_value && (kinds == CLC_READ ? (before & CLC_MANY) != 0 : kinds == CLC_WRITE && clash == CLC_READ))
        return CLC_RACE_SAME_VALUE;
    return conflict;
}

// Gives why the access races and, from CLC_CLASH_SHIFT on, with which kinds; or 0.
CLC_INLINE uint clc_conflict(uint old, uint bits, uint kinds, bool same_value, bool is_local)
{
    uint clash = is_local ? 0 : clc_clash(CLC_AT(bits, CLC_LAUNCH), kinds, same_value);
    if (clash) {
        const bool many_wrote = (old & (CLC_MANY | CLC_WRITE)) == (CLC_MANY | CLC_WRITE);
        const uint before = CLC_AT(old, CLC_LAUNCH) | (many_wrote ? CLC_MANY : 0);
        return clc_soften(CLC_RACE_ACROSS_GROUPS, clash, before, kinds) | clash << CLC_CLASH_SHIFT;
    }
    clash = clc_clash(CLC_AT(bits, CLC_ROUND), kinds, same_value);
    if (clash)
        return clc_soften(CLC_RACE_UNORDERED, clash, CLC_AT(old, CLC_ROUND), kinds) | clash << CLC_CLASH_SHIFT;
    clash = is_local ? 0 : clc_clash(CLC_AT(bits, CLC_FENCE), kinds, same_value);
    return clash ? CLC_RACE_LOCAL_FENCE | clash << CLC_CLASH_SHIFT : 0;
}

// Gives the cell after an access. An async copy is ordered by its event, so it only leaves a trace for other groups.
CLC_INLINE ulong clc_next_cell(ulong old, uint kinds, uint hash, clc_clock clock, bool is_local, bool is_copy,
                               __private uint *conflict)
{
    const uint levels = (is_local ? 0 : 1 << CLC_LAUNCH) | (is_copy ? 0 : 1 << CLC_ROUND) |
                        (is_local || is_copy ? 0 : 1 << CLC_FENCE);
    ulong owner = clock.now | (ulong)clock.me << CLC_ITEM_SHIFT;
    // Nothing in local memory outlasts a fence.
    if (old == 0 || (is_local && !is_copy && old < clock.fenced))
        return levels == 0 ? 0 : owner | hash << CLC_HASH_SHIFT | kinds * levels;

    const uint who = CLC_OWNER_OF(old, clock);
    const uint old_bits = (uint)old & ((1u << CLC_HASH_SHIFT) - 1);
    const ulong old_owner = old >> CLC_ITEM_SHIFT << CLC_ITEM_SHIFT;
    uint bits = old_bits;
    if (!is_local && ((bits & CLC_MANY << CLC_LAUNCH) || who - clock.first > clock.span)) {
        bits |= CLC_MANY << CLC_LAUNCH;
        owner = old_owner;
    } else {
        if (old < clock.fenced)
            bits &= is_local ? 0 : 15 << CLC_LAUNCH;
        else if (!is_local && old < clock.now)
            bits &= 15 << CLC_LAUNCH | 15 << CLC_FENCE | CLC_REPORTED_WARNING;
        if (CLC_AT(bits, CLC_ROUND)) {
            owner = old_owner;
            bits |= who != clock.me ? CLC_MANY << CLC_ROUND : 0;
        }
        if (!is_local && CLC_AT(bits, CLC_FENCE))
            bits |= who != clock.me ? CLC_MANY << CLC_FENCE : 0;
    }
    const bool same_value = kinds == CLC_WRITE && hash == CLC_HASH_OF(old);
    *conflict = clc_conflict(old_bits, bits, kinds, same_value, is_local);
    if (is_copy) {
        bits = old_bits | (bits & CLC_MANY << CLC_LAUNCH);
        owner = old_owner;
    }
    if ((kinds & CLC_WRITE) && !same_value)
        bits |= (bits & CLC_WRITE * levels) * (CLC_ATOMIC / CLC_WRITE);
    const bool keeps_hash = !(kinds & CLC_WRITE) || levels == 0;
    return owner | (keeps_hash ? CLC_HASH_OF(old) : hash) << CLC_HASH_SHIFT | bits | kinds * levels;
}

// A witness is the site of an access, counted from 1, below as much of its work-item's number as fits.
#define CLC_WITNESS(site, item) ((uint)(item) << CLC_SITE_BITS | ((site) + 1))
#define CLC_SITE_OF(witness) (((witness) & ((1u << CLC_SITE_BITS) - 1)) - 1)
#define CLC_DISTANCE(witness, item) (((witness) - ((uint)(item) << CLC_SITE_BITS)) >> CLC_SITE_BITS)

CLC_INLINE uint clc_witness_of_kinds(uint kinds)
{
    return kinds & CLC_WRITE ? CLC_LAST_WRITE : kinds & CLC_READ ? CLC_LAST_READ : CLC_LAST_ATOMIC;
}

CLC_INLINE bool clc_is_stranger(uint witness, clc_clock clock, bool across_groups)
{
    return witness != 0 &&
           (across_groups ? CLC_DISTANCE(witness, clock.first) > clock.span : CLC_DISTANCE(witness, clock.me) != 0);
}

// In a large launch the missing bits of the number are those of the owner's group or of this one, or are lost.
CLC_INLINE uint clc_item_of(uint witness, uint owner, clc_clock clock)
{
    const uint owners_first = owner - owner % (clock.span + 1);
    if (clock.item_mask <= 0xffffffffu >> CLC_SITE_BITS)
        return witness >> CLC_SITE_BITS;
    if (CLC_DISTANCE(witness, owners_first) <= clock.span)
        return owners_first + CLC_DISTANCE(witness, owners_first);
    return CLC_DISTANCE(witness, clock.first) <= clock.span ? clock.first + CLC_DISTANCE(witness, clock.first)
                                                            : CLC_UNKNOWN_ITEM;
}
