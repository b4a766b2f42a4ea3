// Races. Each granule of written memory has a cell that sums up its accesses; see layout.h.

#define CLC_ITEM_SHIFT (CLC_SITE_SHIFT + CLC_SITE_BITS)
#define CLC_REPORTED (CLC_REPORTED_ERROR | CLC_REPORTED_WARNING)
#define CLC_DETAIL(cell) ((uint)(cell) >> CLC_DETAIL_SHIFT & CLC_DETAIL_MASK)
// The hash of a write that depends on a read, as in x += 1: it agrees with no other.
#define CLC_UNIQUE CLC_DETAIL_MASK
#define CLC_SITE_OF(cell) ((uint)((cell) >> CLC_SITE_SHIFT) & ((1u << CLC_SITE_BITS) - 1))

CLC_INLINE clc_clock clc_new_clock(CLC_STATE, uint first, uint item_bits)
{
    clc_clock clock;
    clock.now = 0;
    clock.fenced = 0;
    clock.tick = 1UL << (CLC_ITEM_SHIFT + item_bits);
    clock.me = first + clc->local_item;
    clock.first = first;
    clock.span = clc->group_size;
    clock.item_mask = (1UL << item_bits) - 1;
    return clock;
}

CLC_INLINE void clc_start_clocks(CLC_STATE, uint item_bits)
{
    clc->global_clock = clc_new_clock(clc, clc_group_number() * (clc->group_size + 1), item_bits);
    clc->local_clock = clc_new_clock(clc, 0, CLC_LOCAL_ITEM_BITS);
    if (!CLC_SCREEN && clc->item == 0)
        for (uint axis = 0; axis < 3; axis++)
            clc->log[CLC_LOG_GROUP_SIZE + axis] = get_local_size(axis);
}

// The clock of an async copy, which no work-item is ordered with until the wait.
CLC_INLINE clc_clock clc_copier(clc_clock clock)
{
    clock.me = clock.first + clock.span;
    return clock;
}

CLC_INLINE uint clc_hash(uint value)
{
    return min(value * 0x9e3779b1u >> 20, CLC_UNIQUE - 1u);
}

CLC_INLINE uint clc_fold(ulong value)
{
    return (uint)value + (uint)(value >> 32) * 0x85ebca6bu;
}

// Gives the cell after the access `mine`, and sets *conflict when the two accesses race.
CLC_INLINE ulong clc_next_cell(ulong old, ulong mine, uint kind, clc_clock clock, bool is_local,
                               __private uint *conflict)
{
    const uint was = old & CLC_KIND_MASK;
    if (was == 0)
        return mine;
    const uint who = (uint)(old >> CLC_ITEM_SHIFT) & clock.item_mask;
    const bool own_group = is_local || (who - clock.first <= clock.span && !(old & CLC_MANY_GROUPS));
    const bool only_me = who == clock.me && !(old & (CLC_MANY_ITEMS | CLC_MANY_GROUPS));
    const bool agree = was == kind && 
                       (kind != CLC_WRITE || (CLC_DETAIL(old) == CLC_DETAIL(mine) && CLC_DETAIL(mine) != CLC_UNIQUE));

    if (own_group && (old < clock.now || old < clock.fenced)) {
        if (!is_local && old >= clock.fenced && !only_me && !agree)
            *conflict = CLC_RACE_LOCAL_FENCE;
        const bool wrote = !is_local && kind != CLC_WRITE && (was == CLC_WRITE || (old & CLC_GROUP_WROTE));
        return mine | (wrote ? CLC_GROUP_WROTE : 0);
    }
    if (only_me)
        return kind == CLC_WRITE ? mine : was == CLC_READ ? mine | (old & CLC_GROUP_WROTE) : old;
    if (!agree) {
        *conflict = own_group ? CLC_RACE_UNORDERED : CLC_RACE_ACROSS_GROUPS;
        return kind == CLC_WRITE ? mine | (old & CLC_REPORTED) : old;
    }
    if (!own_group) {
        if (old & CLC_GROUP_WROTE)
            *conflict = CLC_RACE_ACROSS_GROUPS;
        return old | CLC_MANY_GROUPS;
    }
    if (kind == CLC_WRITE || (old & CLC_MANY_ITEMS))
        return old | CLC_MANY_ITEMS;
    return old | CLC_MANY_ITEMS | ((clock.me - clock.first) & CLC_DETAIL_MASK) << CLC_DETAIL_SHIFT;
}

CLC_INLINE ulong clc_access_word(clc_clock clock, uint kind, uint site, uint hash)
{
    return clock.now | (ulong)clock.me << CLC_ITEM_SHIFT | (ulong)site << CLC_SITE_SHIFT |
           hash << CLC_DETAIL_SHIFT | kind;
}

#if CLC_SERIAL
#define CLC_STORE_CELL(cell, old, next) (*(cell) = (next), (old))
#define CLC_REPLACE_local CLC_STORE_CELL
#else
#define CLC_REPLACE_local atom_cmpxchg
#endif

// Screening on a CPU does without atomics. It can miss two accesses that are nanoseconds apart, and invents nothing.
#if CLC_SERIAL && CLC_SCREEN
#define CLC_REPLACE_global CLC_STORE_CELL
#else
#define CLC_REPLACE_global atom_cmpxchg
#endif

#if CLC_SCREEN

#define CLC_RACE_CHECK(space, is_local)                                                                    \
    CLC_INLINE void clc_touch_##space(CLC_STATE, clc_clock clock, volatile __##space ulong *cells, uint words, \
                                      uint shift, uint object, size_t offset, size_t bytes, uint kind,     \
                                      uint site, uint hash)                                                \
    {                                                                                                      \
        const ulong mine = clc_access_word(clock, kind, 0, hash);                                          \
        for (size_t i = 0; i < bytes >> shift; i++) {                                                      \
            volatile __##space ulong *cell = cells + ((offset >> shift) + i) * words;                      \
            ulong old, seen = *cell;                                                                       \
            do {                                                                                           \
                uint conflict = 0;                                                                         \
                old = seen;                                                                                \
                const ulong next = clc_next_cell(old, mine, kind, clock, is_local, &conflict);             \
                if (CLC_UNLIKELY(conflict))                                                                \
                    clc->may_race = true;                                                                  \
                else if (next != old)                                                                      \
                    seen = CLC_REPLACE_##space(cell, old, next);                                           \
            } while (seen != old);                                                                         \
        }                                                                                                  \
    }

#else

// Some conflicts have a form that correct code also uses.
CLC_INLINE uint clc_classify(uint conflict, ulong other, ulong mine)
{
    const uint was = other & CLC_KIND_MASK, kind = mine & CLC_KIND_MASK;
    const uint others_traits = clc_race_traits(CLC_SITE_OF(other)), traits = clc_race_traits(CLC_SITE_OF(mine));
    if (conflict >= CLC_RACE_FIRST_WARNING)
        return conflict;
    if (was != CLC_WRITE && kind != CLC_WRITE)
        return CLC_RACE_ATOMIC_READ;
    if (traits & others_traits & 0x10000)
        return CLC_RACE_TEST_AND_SET;
    if (kind == CLC_READ && (other & (CLC_MANY_ITEMS | CLC_MANY_GROUPS)))
        return CLC_RACE_SAME_VALUE;
    if ((traits & 0xffff) && (others_traits & 0xffff) && !(traits & others_traits & 0xffff))
        return CLC_RACE_OTHER_LANES;
    return CLC_HANDSHAKE ? CLC_RACE_HANDSHAKE : conflict;
}

// A race is counted at its write, whichever access came first, and once per cell, so that results repeat.
CLC_INLINE void clc_record_race(__global ulong *log, uint stripe, uint item, clc_clock clock, uint conflict,
                                uint object, size_t offset, ulong other, ulong mine)
{
    const uint was = other & CLC_KIND_MASK, kind = mine & CLC_KIND_MASK;
    const uint site = was == kind                            ? max(CLC_SITE_OF(other), CLC_SITE_OF(mine))
                      : was == CLC_WRITE || kind == CLC_READ ? CLC_SITE_OF(other)
                                                             : CLC_SITE_OF(mine);
    // A record that can name both work-items ranks before one that cannot.
    const bool unnamed = ((uint)(other >> CLC_ITEM_SHIFT) & clock.item_mask) == clock.me;
    clc_record(log, stripe, item | (unnamed ? 0x80000000u : 0),
               CLC_FIRST_RACE_SLOT + 2 * site + (conflict >= CLC_RACE_FIRST_WARNING),
               offset | (ulong)object << 44 | (ulong)conflict << 60, other, mine);
}

// A cell's second word, where it has one, keeps the write behind CLC_GROUP_WROTE.
#define CLC_RACE_CHECK(space, is_local)                                                                    \
    CLC_COLD void clc_touch_cells_##space(__global ulong *log, uint stripe, uint item, clc_clock clock,    \
                                          volatile __##space ulong *cells, uint words, uint shift,         \
                                          uint object, size_t offset, size_t bytes, ulong mine)            \
    {                                                                                                      \
        const uint kind = mine & CLC_KIND_MASK;                                                            \
        for (size_t granule = offset >> shift; granule < (offset >> shift) + (bytes >> shift); granule++) { \
            volatile __##space ulong *cell = cells + granule * words;                                      \
            ulong old, other, seen = *cell;                                                                \
            uint conflict;                                                                                 \
            do {                                                                                           \
                conflict = 0;                                                                              \
                other = old = seen;                                                                        \
                ulong next = clc_next_cell(old, mine, kind, clock, is_local, &conflict);                   \
                if (words == 2 && (next & CLC_GROUP_WROTE) && (old & CLC_KIND_MASK) == CLC_WRITE) {        \
                    cell[1] = old;                                                                         \
                    mem_fence(CLK_GLOBAL_MEM_FENCE);                                                       \
                }                                                                                          \
                if (conflict) {                                                                            \
                    if (words == 2 && conflict == CLC_RACE_ACROSS_GROUPS && (old & CLC_GROUP_WROTE) && cell[1]) \
                        other = cell[1];                                                                   \
                    conflict = clc_classify(conflict, other, mine);                                        \
                    const uint mark = conflict >= CLC_RACE_FIRST_WARNING ? CLC_REPORTED_WARNING : CLC_REPORTED_ERROR; \
                    if (old & mark)                                                                        \
                        conflict = 0;                                                                      \
                    next |= mark;                                                                          \
                }                                                                                          \
                if (next != old)                                                                           \
                    seen = CLC_REPLACE_##space(cell, old, next);                                           \
            } while (seen != old);                                                                         \
            if (conflict)                                                                                  \
                clc_record_race(log, stripe, item, clock, conflict, object, granule << shift, other, mine); \
        }                                                                                                  \
    }                                                                                                      \
                                                                                                           \
    CLC_INLINE void clc_touch_##space(CLC_STATE, clc_clock clock, volatile __##space ulong *cells, uint words, \
                                      uint shift, uint object, size_t offset, size_t bytes, uint kind,     \
                                      uint site, uint hash)                                                \
    {                                                                                                      \
        clc_touch_cells_##space(clc->log, clc->stripe, clc->item, clock, cells, words, shift, object, offset, \
                                bytes, clc_access_word(clock, kind, site, hash));                          \
    }

#endif

CLC_RACE_CHECK(local, true)
CLC_RACE_CHECK(global, false)

// When the cell has no room for another barrier, everything in the group counts as ordered.
CLC_INLINE void clc_advance(CLC_STATE, __private clc_clock *clock, bool fences, uint full_site)
{
    if (CLC_UNLIKELY(clock->now + clock->tick < clock->now)) {
        if (clock->fenced != ULONG_MAX)
            clc_report(clc, full_site, 0, 0, 0);
        clc->may_race |= CLC_SCREEN;
        clock->fenced = ULONG_MAX;
        return;
    }
    clock->now += clock->tick;
    if (fences)
        clock->fenced = clock->now;
}
