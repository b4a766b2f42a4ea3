// One access to one ledger. This text is repeated for each address space, with the macros of race_touch.h, and with
// CLC_TOUCH_LEDGER, CLC_LOAD_ENTRY and CLC_STORE_ENTRY for the functions' names.

CLC_INLINE clc_entry CLC_LOAD_ENTRY(volatile CLC_CELLS uint *words)
{
    const uint seal = words[5];
    clc_entry entry = {words[0], words[1], words[2], words[3], words[4], seal >> CLC_SUB_GROUP_SHIFT};
    entry.what = clc_seal(entry) == seal ? entry.what : 0;
    return entry;
}

CLC_INLINE void CLC_STORE_ENTRY(volatile CLC_CELLS uint *words, clc_entry entry)
{
    words[0] = entry.item;
    words[1] = entry.what;
    words[2] = entry.round;
    words[3] = entry.step;
    words[4] = entry.stamp;
    words[5] = clc_seal(entry);
}

// A ledger is a word of flags, then as many pairs of entries as its memory needs. Says whether the access races.
CLC_COLD bool CLC_TOUCH_LEDGER(CLC_LOG, const __private clc_order *order, volatile CLC_CELLS ulong *ledger, uint pairs,
                               uint memory, uint what, bool is_copy, ulong where)
{
    volatile CLC_CELLS uint *flags = (volatile CLC_CELLS uint *)ledger;
    volatile CLC_CELLS uint *entries = flags + 2;
    const uint kinds = CLC_KINDS_IN(what), own_pair = clc_pair_of(what, memory);
    volatile CLC_CELLS uint *last = entries + 2 * own_pair * CLC_ENTRY_WORDS;
    const clc_entry own = clc_new_entry(order, what, is_copy);
    const clc_entry before_last = CLC_LOAD_ENTRY(last + CLC_ENTRY_WORDS), displaced = CLC_LOAD_ENTRY(last);
    CLC_STORE_ENTRY(last, own);
    CLC_PUBLISH;

    // Work-items in lockstep have all found the same entries, and only now see the one of them that prevailed.
    const clc_entry write = CLC_LOAD_ENTRY(entries), other_write = CLC_LOAD_ENTRY(entries + CLC_ENTRY_WORDS);
    const bool is_repeated = kinds == CLC_READ ? clc_repeats(write, other_write) && write.item != other_write.item
                                               : clc_repeats(own, displaced);
    clc_entry kept = before_last, conflicting = own;
    uint most_worth = 0, conflict = 0;
    bool replaces = false;
    for (uint index = 0; index < 2 * pairs + 1; index++) {
        const bool is_own_pair = index / 2 == own_pair, is_second_look = index == 2 * pairs;
        const clc_entry earlier =
            is_own_pair ? (index % 2 ? displaced : before_last)
                        : CLC_LOAD_ENTRY(is_second_look ? last : entries + index * CLC_ENTRY_WORDS);
        const uint distance = clc_distance(order, earlier, own);
        const uint gap = clc_gap(order, earlier, distance, memory);
        const uint worth = clc_worth(earlier.what, what, distance, gap);
        if ((is_own_pair || is_second_look) && worth != 0 && worth >= most_worth) {
            most_worth = worth;
            kept = is_second_look ? own : earlier;
            replaces = is_second_look || index % 2;
        }
        if (distance == CLC_SCOPE_DEVICE && earlier.what != 0 && !(*flags & CLC_MANY << CLC_LAUNCH))
            CLC_SET_BITS(flags, CLC_MANY << CLC_LAUNCH);
        uint found = clc_judge(earlier.what, what, distance, gap, is_repeated);
#if !CLC_SCREEN
        if (found)
            found = clc_classify(found | CLC_KINDS_IN(earlier.what) << CLC_CLASH_SHIFT, CLC_SITE_IN(earlier.what),
                                 CLC_SITE_IN(what));
#endif
        if (clc_gravity(found) > clc_gravity(conflict)) {
            conflict = found;
            conflicting = earlier;
        }
    }
    if (replaces)
        CLC_STORE_ENTRY(last + CLC_ENTRY_WORDS, kept);
#if !CLC_SCREEN
    // The low bits say which gravities have been reported, each of which covers those below it.
    const uint reported = (1u << clc_gravity(conflict)) - 1, first = CLC_IS_LOCAL ? order->first : 0;
    if ((*flags & reported) != reported && (CLC_SET_BITS(flags, reported) & reported) != reported)
        clc_record_race(log, stripe, item, conflict, where, CLC_SITE_IN(conflicting.what), conflicting.item - first,
                        CLC_SITE_IN(what), own.item - first);
#endif
    return conflict != 0;
}
