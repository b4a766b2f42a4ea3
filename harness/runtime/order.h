// The order of accesses where the barriers of groups are not all: also those of sub-groups, and handshakes. Both
// OpenCL C and the test that compares it with an oracle read this file.

// Where a work-item stands. It counts the barriers of its group in rounds, and those of its sub-group in steps.
typedef struct clc_order {
    uint item;
    uint first;  // As in a clock.
    uint span;
    uint sub_group;
    uint round;
    uint step;
    // For each kind of memory, the round and the step that began with its last fence.
    uint fenced_round[CLC_MEMORIES];
    uint fenced_step[CLC_MEMORIES];
#if CLC_HANDSHAKES
    volatile __global uint *board;
    uint fence_tickets[CLC_SCOPE_DEVICE];  // Of its last release fence of at least each scope.
    uint known[CLC_CLOCK_SLOTS];
    uint seen[CLC_SCOPE_DEVICE][CLC_CLOCK_SLOTS];  // What an acquire fence of each scope would add to that.
#endif
} clc_order;

// One access, as a ledger keeps it.
typedef struct {
    uint item;
    uint what;  // See layout.h. It is 0 in an empty entry.
    uint round;
    uint step;
    uint stamp;  // How many releases the launch had made before it.
    uint sub_group;
} clc_entry;

#define CLC_KINDS_IN(what) ((what) & CLC_KINDS)
#define CLC_SCOPE_IN(what) ((what) >> CLC_WHAT_SCOPE_SHIFT & 3)
#define CLC_SITE_IN(what) ((what) >> CLC_WHAT_SITE_SHIFT)
// Whether two accesses are of one kind, with one scope and one value.
#define CLC_ARE_ALIKE(one, other) ((((one) ^ (other)) & ((1u << CLC_WHAT_SITE_SHIFT) - 1)) == 0)

// `fences` has a bit for each kind of memory.
CLC_INLINE void clc_count_barrier(__private clc_order *order, bool is_of_group, uint fences)
{
    order->round += is_of_group;
    order->step += !is_of_group;
    for (uint memory = 0; memory < CLC_MEMORIES; memory++) {
        if (is_of_group && (fences >> memory & 1))
            order->fenced_round[memory] = order->round;
        else if (fences >> memory & 1)
            order->fenced_step[memory] = order->step;
    }
}
