// One access to one cell. This text is repeated for each address space, with CLC_TOUCH_CELL for the function's name,
// CLC_CELL_CHECK for whether it is inlined, CLC_CELLS for the space of the cells, CLC_IS_LOCAL, CLC_PUBLISH,
// CLC_RECORD_RACE, and CLC_LOAD, CLC_REPLACE and CLC_EXCHANGE for the atomics.

#if CLC_SCREEN

CLC_INLINE bool CLC_TOUCH_CELL(clc_clock clock, volatile CLC_CELLS ulong *cell, uint kinds, uint hash, bool is_copy)
{
    ulong old, seen = CLC_LOAD(cell);
    do {
        uint conflict = 0;
        if (!CLC_LONG_ATOMICS && seen == CLC_LOCKED)
            break;
        old = seen;
        const ulong next = clc_next_cell(old, kinds, hash, clock, CLC_IS_LOCAL, is_copy, &conflict);
        if (CLC_UNLIKELY(conflict))
            return true;
        if (next != old)
            seen = CLC_REPLACE(cell, old, next);
    } while (seen != old);
    return false;
}

#else

// The words after the cell hold witnesses, which name the other side of a race: the last access of each kind that
// changed the cell, and the last one that another work-item's took the place of.
CLC_CELL_CHECK void CLC_TOUCH_CELL(CLC_LOG, clc_clock clock, volatile CLC_CELLS ulong *cell, uint kinds, uint hash,
                                   bool is_copy, uint site, ulong where)
{
    volatile CLC_CELLS uint *witnesses = (volatile CLC_CELLS uint *)(cell + 1);
    const uint own = clc_witness_of_kinds(kinds);
    uint conflict, other, previous = 0, displaced = 0;
    bool has_signed = false;
    ulong old, seen = CLC_LOAD(cell);
    do {
        conflict = other = 0;
        if (!CLC_LONG_ATOMICS && seen == CLC_LOCKED)
            return;
        old = seen;
        ulong next = clc_next_cell(old, kinds, hash, clock, CLC_IS_LOCAL, is_copy, &conflict);
        if (next & CLC_REPORTED_ERROR)
            conflict = 0;
        if (conflict) {
            const bool across_groups = !CLC_IS_LOCAL && (next & CLC_MANY << CLC_LAUNCH);
            const uint theirs = clc_witness_of_kinds(conflict >> CLC_CLASH_SHIFT);
            other = witnesses[theirs];
            if (!clc_is_stranger(other, clock, across_groups) && theirs == own && previous != 0)
                other = previous;
            if (!clc_is_stranger(other, clock, across_groups))
                other = has_signed && displaced != 0 ? displaced : witnesses[CLC_DISPLACED];
            other = other != 0 ? other : CLC_WITNESS(site, clock.me);
            conflict = clc_classify(conflict, CLC_SITE_OF(other), site);
            const uint mark = conflict >= CLC_RACE_FIRST_WARNING ? CLC_REPORTED_WARNING : CLC_REPORTED_ERROR;
            conflict = next & mark ? 0 : conflict;
            // The levels that outlast a barrier still hold an error's accesses, and must not warn of them.
            next |= mark | CLC_REPORTED_WARNING;
        }
        if (next == old)
            break;
        if (!has_signed) {
            has_signed = true;
            displaced = witnesses[CLC_DISPLACED];
            CLC_EXCHANGE(previous, witnesses + own, CLC_WITNESS(site, clock.me));
            if (clc_is_stranger(previous, clock, false))
                witnesses[CLC_DISPLACED] = previous;
            CLC_PUBLISH;
        }
        seen = CLC_REPLACE(cell, old, next);
    } while (seen != old);
    if (conflict)
        CLC_RECORD_RACE(log, stripe, item, conflict, where, CLC_SITE_OF(other),
                        clc_item_of(other, CLC_OWNER_OF(old, clock), clock), site, clock.me);
}

#endif
