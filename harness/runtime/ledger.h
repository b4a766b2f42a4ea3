// A ledger takes the place of a race cell where a summary is not enough. It keeps two accesses of each kind: the last,
// and of the earlier ones that which is least ordered with it. Each new access is judged against them pair by pair.

#if CLC_HANDSHAKES
#define CLC_HANDED_OVER(order, entry, memory, is_weak) \
    clc_was_handed_over(order, (entry).item, (entry).sub_group, (entry).round, (entry).step, (entry).stamp, \
                        memory, is_weak)
#define CLC_STAMP(order) ((order)->board[CLC_BOARD_TICKETS])
#else
#define CLC_HANDED_OVER(order, entry, memory, is_weak) false
#define CLC_STAMP(order) 0
#endif

#define CLC_NO_SUB_GROUP 0x3fff
#define CLC_SUB_GROUP_SHIFT 18

CLC_INLINE clc_entry clc_new_entry(const __private clc_order *order, uint what, bool is_copy)
{
    const bool is_anyone = is_copy && order->span > 1;
    const clc_entry entry = {is_anyone ? order->first + order->span : order->item,
                             what,
                             order->round,
                             order->step,
                             CLC_STAMP(order),
                             is_anyone ? CLC_NO_SUB_GROUP : order->sub_group};
    return entry;
}

// Entries are written without a lock. The last word tells a whole one from one that two writers have mixed.
CLC_INLINE uint clc_seal(clc_entry entry)
{
    uint sum = (entry.item * 0x9e3779b1u ^ entry.what) * 0x85ebca6bu;
    sum = (((sum ^ entry.round) * 0xc2b2ae35u ^ entry.step) * 0x27d4eb2fu ^ entry.stamp) * 0x9e3779b1u;
    return entry.sub_group << CLC_SUB_GROUP_SHIFT | (sum + entry.sub_group * 0x85ebca6bu) >> (32 - CLC_SUB_GROUP_SHIFT);
}

// The narrowest scope that holds both.
CLC_INLINE uint clc_distance(const __private clc_order *order, clc_entry earlier, clc_entry own)
{
    if (earlier.item - order->first > order->span)
        return CLC_SCOPE_DEVICE;
    return earlier.item == own.item ? CLC_SCOPE_ITEM
                                    : earlier.sub_group == own.sub_group ? CLC_SCOPE_SUB_GROUP : CLC_SCOPE_GROUP;
}

// Gives 0 if the earlier access is ordered before this one, and otherwise what a race between them would be.
CLC_INLINE uint clc_gap(const __private clc_order *order, clc_entry earlier, uint distance, uint memory)
{
    const bool in_group = distance <= CLC_SCOPE_GROUP, in_sub_group = distance == CLC_SCOPE_SUB_GROUP;
    // An async copy is ordered by its event.
    if (earlier.what == 0 || distance == CLC_SCOPE_ITEM || earlier.item == order->first + order->span ||
        (in_group && earlier.round < order->fenced_round[memory]) ||
        (in_sub_group && earlier.step < order->fenced_step[memory]) || CLC_HANDED_OVER(order, earlier, memory, false))
        return 0;
    if (memory == CLC_GLOBAL_MEMORY &&
        ((in_group && earlier.round < order->round) || (in_sub_group && earlier.step < order->step)))
        return CLC_RACE_LOCAL_FENCE;
    if (CLC_HANDED_OVER(order, earlier, memory, true))
        return CLC_RACE_HANDSHAKE;
    return in_sub_group ? CLC_RACE_IN_SUB_GROUP : in_group ? CLC_RACE_UNORDERED : CLC_RACE_ACROSS_GROUPS;
}

// The pair of entries for an access: writes, reads, atomics, and atomics whose scope is less than their memory's.
CLC_INLINE uint clc_pair_of(uint what, uint memory)
{
    if (CLC_KINDS_IN(what) != CLC_ATOMIC)
        return CLC_KINDS_IN(what) == CLC_READ;
    return 2 + (CLC_SCOPE_IN(what) < (memory == CLC_LOCAL_MEMORY ? CLC_SCOPE_GROUP : CLC_SCOPE_DEVICE));
}

// How much is lost if an entry goes in favour of a new one of its kind.
CLC_INLINE uint clc_worth(uint earlier, uint what, uint distance, uint gap)
{
    if (earlier == 0)
        return 0;
    if (gap == 0)
        return !CLC_ARE_ALIKE(earlier, what);
    return gap >= CLC_RACE_FIRST_WARNING ? 2 : 2 + distance;
}

CLC_INLINE bool clc_repeats(clc_entry write, clc_entry other)
{
    return CLC_KINDS_IN(write.what) == CLC_WRITE && CLC_ARE_ALIKE(write.what, other.what) &&
           write.round == other.round && write.step == other.step;
}

// Why two accesses with such a gap conflict, or 0. `is_repeated` says that several work-items wrote the one value.
CLC_INLINE uint clc_judge(uint earlier, uint what, uint distance, uint gap, bool is_repeated)
{
    const uint theirs = CLC_KINDS_IN(earlier), mine = CLC_KINDS_IN(what);
    if (gap == 0 || (theirs == CLC_READ && mine == CLC_READ) || (mine == CLC_WRITE && CLC_ARE_ALIKE(earlier, what)))
        return 0;
    if (theirs == CLC_ATOMIC && mine == CLC_ATOMIC) {
        const bool reaches = distance <= CLC_SCOPE_IN(earlier) && distance <= CLC_SCOPE_IN(what);
        return reaches ? 0 : gap < CLC_RACE_FIRST_WARNING ? CLC_RACE_SCOPE : gap;
    }
    if (gap >= CLC_RACE_FIRST_WARNING)
        return gap;
    if ((theirs | mine) == (CLC_READ | CLC_ATOMIC))
        return CLC_RACE_ATOMIC_READ;
    return is_repeated && (theirs | mine) == (CLC_READ | CLC_WRITE) ? CLC_RACE_SAME_VALUE : gap;
}

// Of several conflicts the gravest is reported. One that a sub-group barrier would fix must not hide one that it
// would not.
CLC_INLINE uint clc_gravity(uint conflict)
{
    return conflict == 0 ? 0 : conflict >= CLC_RACE_FIRST_WARNING ? 1 : conflict == CLC_RACE_IN_SUB_GROUP ? 2 : 3;
}
