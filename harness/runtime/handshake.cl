// Follows releases and acquires with vector clocks. A clock cannot have a slot for each work-item, so they share
// slots, and each release takes a ticket from one counter. Everything on the board is found by a hash and only grows,
// so what is shared by chance can hide a race and never invent one.

#if __OPENCL_C_VERSION__ == 200 || (defined(__opencl_c_atomic_scope_device) && defined(__opencl_c_atomic_order_acq_rel))
#define CLC_BOARD_FENCE atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#else
#define CLC_BOARD_FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

// Half of the slots are for what a work-item releases of its own, and half for what it releases of its group's.
#define CLC_ITEM_SLOT(item) ((item) % (CLC_CLOCK_SLOTS / 2))
#define CLC_GROUP_SLOT(order, item) (CLC_CLOCK_SLOTS / 2 + (item) / ((order)->span + 1) % (CLC_CLOCK_SLOTS / 2))

CLC_INLINE uint clc_mix(uint hash, uint word)
{
    hash = (hash ^ word) * 0x9e3779b1u;
    return (hash ^ hash >> 15) * 0x85ebca6bu;
}

// A hash of the party of this scope that a work-item belongs to.
CLC_INLINE uint clc_party(const __private clc_order *order, uint scope, uint item, uint sub_group)
{
    const uint number = scope == CLC_SCOPE_ITEM ? item : scope == CLC_SCOPE_DEVICE ? 0 : item / (order->span + 1);
    return clc_mix(clc_mix(0x2545f491u, scope == CLC_SCOPE_SUB_GROUP ? 4 + sub_group : scope), number);
}

// Up to when a party's accesses to one kind of memory were released. A weak release may not cover that memory.
CLC_INLINE volatile __global uint *clc_mark_of(const __private clc_order *order, uint party, uint memory, bool is_weak)
{
    return order->board + CLC_BOARD_MARKS + (clc_mix(party, 2 * memory + is_weak) >> (32 - CLC_BOARD_MARK_BITS));
}

#define CLC_CLOCK_INDEX(hash) ((hash) >> (32 - CLC_BOARD_CLOCK_BITS))

// The clock that the work-item's party of this scope keeps for an atomic variable or for a barrier. The two
// kinds take turns on the board, so that they never share one.
CLC_INLINE volatile __global uint *clc_clock_of(const __private clc_order *order, uint scope, uint subject,
                                                bool is_barrier)
{
    const uint party = CLC_CLOCK_INDEX(clc_party(order, scope, order->item, order->sub_group));
    const uint index = 2 * (party + subject) + is_barrier;
    return order->board + CLC_BOARD_CLOCKS + index % (1 << CLC_BOARD_CLOCK_BITS) * CLC_CLOCK_SLOTS;
}

// Only the page is hashed, so that where a buffer happens to lie does not decide whether neighbours share a clock.
CLC_INLINE uint clc_global_variable(ulong address)
{
    return CLC_CLOCK_INDEX(clc_mix(clc_mix(2, (uint)(address >> 32)), (uint)address / 4096)) + (uint)address % 4096 / 4;
}

CLC_INLINE uint clc_local_variable(uint object, uint offset)
{
    return CLC_CLOCK_INDEX(clc_mix(clc_mix(3, object), offset));
}

CLC_COLD bool clc_was_handed_over(const __private clc_order *order, uint item, uint sub_group, uint round, uint step,
                                  uint stamp, uint memory, bool is_weak)
{
    if (order->known[CLC_ITEM_SLOT(item)] > stamp &&
        *clc_mark_of(order, clc_party(order, CLC_SCOPE_ITEM, item, 0), memory, is_weak) > stamp)
        return true;
    return order->known[CLC_GROUP_SLOT(order, item)] > stamp &&
           (*clc_mark_of(order, clc_party(order, CLC_SCOPE_GROUP, item, 0), memory, is_weak) > round ||
            *clc_mark_of(order, clc_party(order, CLC_SCOPE_SUB_GROUP, item, sub_group), memory, is_weak) > step);
}

CLC_INLINE void clc_raise(volatile __global uint *word, uint value)
{
    if (*word < value)
        atomic_max(word, value);
}

// Covers the work-item's own accesses, and those that barriers have ordered before them. Gives its ticket.
CLC_COLD uint clc_release(const __private clc_order *order, uint memories, uint weak_memories)
{
    const uint ticket = atomic_inc(order->board + CLC_BOARD_TICKETS) + 1;
    const uint item = clc_party(order, CLC_SCOPE_ITEM, order->item, 0);
    const uint sub_group = clc_party(order, CLC_SCOPE_SUB_GROUP, order->item, order->sub_group);
    const uint group = clc_party(order, CLC_SCOPE_GROUP, order->item, 0);
    for (uint index = 0; index < 2 * CLC_MEMORIES; index++) {
        const uint memory = index / 2;
        const bool is_weak = index % 2;
        if ((is_weak ? weak_memories : memories) >> memory & 1) {
            clc_raise(clc_mark_of(order, item, memory, is_weak), ticket);
            clc_raise(clc_mark_of(order, sub_group, memory, is_weak),
                      is_weak ? order->step : order->fenced_step[memory]);
            clc_raise(clc_mark_of(order, group, memory, is_weak), is_weak ? order->round : order->fenced_round[memory]);
        }
    }
    return ticket;
}

// Before an atomic write: leaves its release with the variable, for all within the scope. A relaxed one has the ticket
// 0, and carries the fence before it.
CLC_COLD void clc_publish(const __private clc_order *order, uint variable, uint widest, uint own_ticket)
{
    for (uint scope = CLC_SCOPE_SUB_GROUP; scope <= widest; scope++) {
        const uint ticket = max(own_ticket, order->fence_tickets[scope - 1]);
        volatile __global uint *clock = clc_clock_of(order, scope, variable, false);
        for (uint slot = 0; ticket != 0 && slot < CLC_CLOCK_SLOTS; slot++) {
            const bool is_own = slot == CLC_ITEM_SLOT(order->item) || slot == CLC_GROUP_SLOT(order, order->item);
            clc_raise(clock + slot, max(order->known[slot], is_own ? ticket : 0));
        }
    }
    CLC_BOARD_FENCE;
}

// What a work-item learns, the others of its sub-group and group know after their next barrier. Barriers alternate
// between two clocks, since one work-item may be past a barrier while another has yet to read.
CLC_INLINE void clc_learn(__private clc_order *order, uint slot, uint ticket)
{
    if (ticket > order->known[slot]) {
        order->known[slot] = ticket;
        clc_raise(clc_clock_of(order, CLC_SCOPE_GROUP, order->round % 2, true) + slot, ticket);
        clc_raise(clc_clock_of(order, CLC_SCOPE_SUB_GROUP, order->step % 2, true) + slot, ticket);
    }
}

// After an atomic read.
CLC_COLD void clc_observe(__private clc_order *order, uint variable, uint widest, bool acquires)
{
    CLC_BOARD_FENCE;
    for (uint scope = CLC_SCOPE_SUB_GROUP; scope <= widest; scope++) {
        volatile __global uint *clock = clc_clock_of(order, scope, variable, false);
        for (uint slot = 0; slot < CLC_CLOCK_SLOTS; slot++) {
            const uint ticket = clock[slot];
            order->seen[scope - 1][slot] = max(order->seen[scope - 1][slot], ticket);
            if (acquires)
                clc_learn(order, slot, ticket);
        }
    }
}

CLC_COLD void clc_acquire_by_fence(__private clc_order *order, uint widest)
{
    for (uint scope = CLC_SCOPE_SUB_GROUP; scope <= widest; scope++)
        for (uint slot = 0; slot < CLC_CLOCK_SLOTS; slot++)
            clc_learn(order, slot, order->seen[scope - 1][slot]);
}

CLC_INLINE void clc_release_by_fence(__private clc_order *order, uint widest, uint memories)
{
    const uint ticket = clc_release(order, memories, memories);
    for (uint scope = CLC_SCOPE_SUB_GROUP; scope <= widest; scope++)
        order->fence_tickets[scope - 1] = ticket;
}

// After a barrier, and before it is counted.
CLC_COLD void clc_pool_knowledge(__private clc_order *order, bool is_of_group)
{
    volatile __global uint *clock = is_of_group ? clc_clock_of(order, CLC_SCOPE_GROUP, order->round % 2, true)
                                                : clc_clock_of(order, CLC_SCOPE_SUB_GROUP, order->step % 2, true);
    for (uint slot = 0; slot < CLC_CLOCK_SLOTS; slot++)
        order->known[slot] = max(order->known[slot], clock[slot]);
}
