// Races on the device: clocks, hashes and reports. race_cell.h has the cell, and layout.h the bits.

CLC_INLINE clc_clock clc_new_clock(CLC_STATE, uint first, uint item_bits)
{
    clc_clock clock;
    clock.now = 0;
    clock.fenced = 0;
    clock.tick = 1UL << (CLC_ITEM_SHIFT + item_bits);
    clock.me = first + clc_place_in_group();
    clock.first = first;
    clock.span = clc_full_group_size();
    clock.item_mask = (1UL << item_bits) - 1;
    return clock;
}

CLC_INLINE void clc_start_clocks(CLC_STATE, uint item_bits)
{
    clc->global_clock = clc_new_clock(clc, clc_group_number() * (clc_full_group_size() + 1), item_bits);
    clc->local_clock = clc_new_clock(clc, 0, CLC_LOCAL_ITEM_BITS);
}

// When the cell has no room for another barrier, everything in the group counts as ordered.
CLC_CHECK void clc_advance(CLC_STATE, __private clc_clock *clock, bool fences, uint full_site)
{
    const bool is_full = clock->now + clock->tick < clock->now;
    if (CLC_SCREEN) {
        clc_suspect_race(clc, is_full);
    } else if (CLC_UNLIKELY(is_full)) {
        if (clock->fenced != ULONG_MAX)
            clc_report(clc, full_site, 0, 0, 0);
        clock->fenced = ULONG_MAX;
        return;
    }
    clock->now += clock->tick;
    if (fences)
        clock->fenced = clock->now;
}

// Any work-item may do any part of an async copy.
CLC_INLINE clc_clock clc_copier(clc_clock clock)
{
    if (clock.span > 1)
        clock.me = clock.first + clock.span;
    return clock;
}

typedef uint __attribute__((may_alias, aligned(1))) clc_loose_word;

CLC_INLINE uint clc_stir(uint hash, const __private uchar *value, size_t at, size_t step)
{
    const uint piece = step == 4 ? *(const __private clc_loose_word *)(value + at) : value[at];
    return ((hash << 15 | hash >> 17) ^ piece) * 0x9e3779b1u;
}

// The loop would not be unrolled, which keeps a vector in memory, and a hint runs into Quirk::AbortsOnLoopHints.
CLC_INLINE uint clc_hash(const __private uchar *value, size_t bytes, uint hash)
{
    const size_t step = bytes % 4 == 0 ? 4 : 1;
    size_t at = 0;
    for (; at + 4 * step <= bytes; at += 4 * step) {
        hash = clc_stir(clc_stir(hash, value, at, step), value, at + step, step);
        hash = clc_stir(clc_stir(hash, value, at + 2 * step, step), value, at + 3 * step, step);
    }
    for (; at < bytes; at += step)
        hash = clc_stir(hash, value, at, step);
    return hash >> 20;
}

#if !CLC_SCREEN

// Some conflicts have a form that correct code also uses, which only the two sites can tell.
CLC_INLINE uint clc_classify(uint found, uint others_site, uint site)
{
    const uint conflict = found & ((1u << CLC_CLASH_SHIFT) - 1), clash = found >> CLC_CLASH_SHIFT;
    const uint theirs = clc_race_traits(others_site), mine = clc_race_traits(site);
    const bool may_be_handed_over = (theirs & CLC_BEFORE_RELEASE) && (mine & CLC_AFTER_ACQUIRE);
    const bool spoils_output = ((mine | theirs) & CLC_REACHES_OUTPUT) && !may_be_handed_over;
    if (spoils_output && (conflict == CLC_RACE_ATOMIC_READ || conflict == CLC_RACE_SAME_VALUE))
        return conflict == CLC_RACE_ATOMIC_READ ? CLC_RACE_USED_ATOMIC_READ : CLC_RACE_USED_SAME_VALUE;
    if (conflict >= CLC_RACE_FIRST_WARNING)
        return conflict;
    if (mine & theirs & CLC_TEST_AND_SET)
        return spoils_output ? CLC_RACE_USED_SAME_VALUE : CLC_RACE_TEST_AND_SET;
    // Once a vector has had several writes, the last one does not show which lanes the others named.
    const bool may_differ = !(mine & theirs & CLC_LANES) || (clash == CLC_MIXED && CLC_KINDS_OF(mine) == CLC_WRITE &&
                                                             CLC_KINDS_OF(theirs) == CLC_WRITE);
    if ((mine & CLC_LANES) && (theirs & CLC_LANES) && may_differ)
        return CLC_RACE_OTHER_LANES;
    return may_be_handed_over ? CLC_RACE_HANDSHAKE : conflict;
}

// A race is counted at its write, whichever access came first, and once per cell, so that results repeat.
CLC_INLINE void clc_record_race_in_place(CLC_LOG, uint conflict, ulong where, uint others_site, uint other, uint site,
                                         uint me)
{
    const uint was = CLC_KINDS_OF(clc_race_traits(others_site)), kinds = CLC_KINDS_OF(clc_race_traits(site));
    const uint rank = kinds & CLC_WRITE ? 2 : kinds != CLC_READ, others_rank = was & CLC_WRITE ? 2 : was != CLC_READ;
    const uint counted = rank > others_rank || (rank == others_rank && site > others_site) ? site : others_site;
    // A record that cannot name both work-items ranks last, as does one whose remedy may not fix the others.
    const bool says_less = other == me || other == CLC_UNKNOWN_ITEM || conflict == CLC_RACE_IN_SUB_GROUP;
    clc_record_in_place(log, stripe, item | (says_less ? 0x80000000u : 0),
                        CLC_FIRST_RACE_SLOT + 2 * counted + (conflict >= CLC_RACE_FIRST_WARNING),
                        where | (ulong)conflict << 60, (ulong)other << 32 | others_site, (ulong)me << 32 | site);
}

CLC_COLD void clc_record_race(CLC_LOG, uint conflict, ulong where, uint others_site, uint other, uint site, uint me)
{
    clc_record_race_in_place(log, stripe, item, conflict, where, others_site, other, site, me);
}

#endif

#define CLC_STORE_CELL(cell, old, next) (*(cell) = (next), (old))
#define CLC_SWAP(old, word, value) ((old) = *(word), *(word) = (value))
#define CLC_ATOMIC_SWAP(old, word, value) ((old) = atomic_xchg(word, value))
#define CLC_WHERE(object, offset) ((offset) | (ulong)(object) << 44)
