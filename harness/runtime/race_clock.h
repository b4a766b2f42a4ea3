// Where a work-item stands among the barriers. The 64-bit fields are shifted as in a race cell.
typedef struct {
    ulong now;
    ulong fenced;  // Earlier accesses of the group are ordered before this work-item's.
    ulong tick;
    uint me;
    uint first;  // The group's work-items are first to first + span; the last stands for its async copies.
    uint span;
    uint item_mask;
} clc_clock;
