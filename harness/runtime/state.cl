// What a work-item carries through the checked kernel, and how it reports a fault.

#if __OPENCL_C_VERSION__ >= 120
#define CLC_STATIC static
#define CLC_INLINE static inline __attribute__((always_inline))
#else
#define CLC_STATIC
#define CLC_INLINE __attribute__((always_inline))
#endif
#define CLC_COLD CLC_STATIC __attribute__((noinline))
// For a function that may be given a kernel's local array. It is not static; see Quirk::CopiesLocalArray.
#define CLC_APART __attribute__((noinline))
#define CLC_UNOPTIMISED __attribute__((noinline, optnone))
// A check that has branches, which the quick form keeps out of the kernel's own code.
#if CLC_OUTLINED
#define CLC_CHECK CLC_COLD
#else
#define CLC_CHECK CLC_INLINE
#endif
#define CLC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#if CLC_LONG_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// An object whose address went into memory or into an integer.
typedef struct {
    size_t base, size;
    size_t stray_low, stray_high;  // Covers the escaped addresses that lay outside the object.
    uint object, space, age;
} clc_known;

typedef struct {
    __global ulong *log;
    uint stripe;
    uint own_stripe;
    uint item;
    uint local_item;
    uint group_size;
    bool fault;
    bool may_race;
    uint misses;
    volatile __local uint *votes;
    uint ballot;
    __private clc_known *known;
    uint escapes;
    size_t result_offset;
    uint result_object;
    uint gave_no_result;  // The number of the helper that last ended without `return`.
    CLC_OBJECT_FIELDS
} clc_state;

#define CLC_STATE __private clc_state *clc
// What a function that is not inlined takes instead, so that the state can stay in registers.
#define CLC_LOG __global ulong *log, uint stripe, uint item
#define clc_log(clc) (clc)->log, (clc)->stripe, (clc)->item

CLC_INLINE void clc_raise_in_row(CLC_STATE, uint row, bool raises)
{
    const size_t group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    const size_t rows_before = group / CLC_GROUPS_PER_ROW_COPY % CLC_ROW_COPIES * CLC_FLAG_ROWS + row;
    __global uint *flag = (__global uint *)(clc->log + CLC_LOG_ROWS) + rows_before * CLC_ROW_LENGTH + get_local_id(0);
    if (raises && *flag == 0)
        *flag = 1;
}

CLC_INLINE void clc_finish(CLC_STATE)
{
    if (CLC_FLAG_ROWS) {
        clc_raise_in_row(clc, CLC_LOG_DIRTY, clc->fault);
        clc_raise_in_row(clc, CLC_LOG_MAY_RACE, clc->may_race);
    } else if (CLC_UNLIKELY(clc->fault | clc->may_race)) {
        // When every work-item faults, they must not all write one word.
        __global ulong *flag = clc->log + (clc->may_race ? CLC_LOG_MAY_RACE : CLC_LOG_DIRTY);
        if (*flag == 0)
            *flag = 1;
    }
}

// A CPU driver saves and restores a work-item's variables at each barrier, so there a flag goes straight to the log.
CLC_INLINE void clc_raise_flag(CLC_STATE, __private bool *own, uint word, bool raises)
{
    if (!(CLC_SCREEN && CLC_SERIAL_GROUPS && CLC_HAS_BARRIERS))
        *own |= raises;
    else if (CLC_UNLIKELY(raises) && clc->log[word] == 0)
        clc->log[word] = 1;
}

#define clc_suspect_race(clc, condition) clc_raise_flag(clc, &(clc)->may_race, CLC_LOG_MAY_RACE, condition)

#if CLC_SCREEN

#define clc_report(clc, site, a, b, c) clc_raise_flag(clc, &(clc)->fault, CLC_LOG_DIRTY, true)

#else

#if CLC_SERIAL_GROUPS
// A thread claims a stripe of its own and then needs no atomics. No two threads share a page of stack.
CLC_INLINE uint clc_claim_stripe(__global ulong *log, uint stripes)
{
    volatile uint on_stack = 0;
    const uint page = (uint)((size_t)&on_stack >> 12) | 0x80000000u;
    for (uint probe = 0; probe < stripes; probe++) {
        const uint stripe = ((page * 0x9e3779b1u >> 16) + probe) & (stripes - 1);
        volatile __global uint *owner = (volatile __global uint *)(log + CLC_LOG_OWNERS + stripe);
        if (*owner == page || (stripe != 0 && *owner == 0 && atomic_cmpxchg(owner, 0, page) == 0))
            return stripe;
    }
    return 0;
}
#endif

CLC_INLINE void clc_count(volatile __global ulong *count)
{
#if CLC_LONG_ATOMICS
    atom_inc(count);
#else
    if (atomic_inc((volatile __global uint *)count) == UINT_MAX)
        atomic_inc((volatile __global uint *)count + 1);
#endif
}

CLC_INLINE void clc_record_in_place(CLC_LOG, uint site, ulong a, ulong b, ulong c)
{
#if CLC_SERIAL_GROUPS
    stripe = clc_claim_stripe(log, stripe);
#endif
    volatile __global ulong *slot = log + CLC_LOG_SLOTS + ((size_t)stripe * CLC_SLOTS + site) * CLC_SLOT_WORDS;
    const bool shared = !(CLC_SERIAL_GROUPS && stripe != 0);
    if (shared)
        clc_count(slot);
    else
        slot[0] += 1;
    const ulong rank = (ulong)~item << 32;
    if (slot[1] >= rank)
        return;
    log[CLC_LOG_DIRTY] = 1;
#if !CLC_LONG_ATOMICS
    volatile __global uint *highest = (volatile __global uint *)(slot + CLC_SLOT_RANK);
    if (atomic_max(highest, ~item) >= ~item || *highest != ~item)
        return;
#endif
    for (uint half_index = 0; half_index < 6; half_index++) {
        const ulong value = half_index < 2 ? a : half_index < 4 ? b : c;
        const ulong word = rank | (uint)(value >> (half_index % 2 * 32));
#if CLC_LONG_ATOMICS
        if (shared)
            atom_max(slot + 1 + half_index, word);
        else
#endif
            slot[1 + half_index] = word;
    }
}

CLC_COLD void clc_record(CLC_LOG, uint site, ulong a, ulong b, ulong c)
{
    clc_record_in_place(log, stripe, item, site, a, b, c);
}

// Counting in place is faster than a call and slower to compile, so it is for launches that are known to fault.
CLC_INLINE bool clc_count_in_place(CLC_STATE, uint site)
{
    __global ulong *slot = clc->log + CLC_LOG_SLOTS + ((size_t)clc->own_stripe * CLC_SLOTS + site) * CLC_SLOT_WORDS;
    if ((CLC_SERIAL_GROUPS && clc->own_stripe == 0) || slot[1] < (ulong)~clc->item << 32)
        return false;
#if CLC_SERIAL_GROUPS
    ++*(volatile __global ulong *)slot;
#else
    clc_count(slot);
#endif
    return true;
}

#define clc_report(clc, site, a, b, c)                                                \
    (CLC_KNOWN_TO_FAULT && clc_count_in_place(clc, site)                              \
         ? (void)0                                                                    \
         : clc_record((clc)->log, (clc)->stripe, (clc)->item, site, (ulong)(a), (ulong)(b), (ulong)(c)))

#endif

// True when the condition holds; otherwise reports the site.
#define clc_require_in_place(clc, condition, site, a, b, c) \
    (!CLC_UNLIKELY(!(condition)) || (clc_report(clc, site, a, b, c), false))

#if CLC_OUTLINED
CLC_COLD bool clc_require_by_call(CLC_STATE, bool holds, uint site, ulong a, ulong b, ulong c)
{
    return clc_require_in_place(clc, holds, site, a, b, c);
}

#define clc_require(clc, condition, site, a, b, c) \
    clc_require_by_call(clc, !!(condition), site, (ulong)(a), (ulong)(b), (ulong)(c))
#else
#define clc_require clc_require_in_place
#endif

// A read out of bounds gives 0, so a search that runs off its buffer would never end, and its finding would be lost.
#define clc_count_miss(clc, inside) ((inside) || ((clc)->misses++, false))
#define clc_has_patience(clc) ((clc)->misses < 65536)

#define clc_inside(offset, bytes, size) (((size) >= (bytes)) & ((offset) <= (size) - (bytes)))

CLC_INLINE uint clc_group_number(void)
{
    return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
}

// The last groups of a launch can be short. Work-items are numbered as if they were full.
#if CLC_SHORT_GROUPS && __OPENCL_C_VERSION__ >= 200
#define clc_full_size get_enqueued_local_size
#else
#define clc_full_size get_local_size
#endif

CLC_INLINE uint clc_full_group_size(void)
{
    return clc_full_size(0) * clc_full_size(1) * clc_full_size(2);
}

CLC_INLINE uint clc_place_in_group(void)
{
    return (get_local_id(2) * clc_full_size(1) + get_local_id(1)) * clc_full_size(0) + get_local_id(0);
}

CLC_INLINE void clc_start(CLC_STATE, __global ulong *log, uint stripes)
{
    clc->log = log;
    clc->stripe = CLC_SERIAL_GROUPS ? stripes : clc_group_number() & (stripes - 1);
#if CLC_SERIAL_GROUPS && CLC_KNOWN_TO_FAULT
    clc->own_stripe = clc_claim_stripe(log, stripes);
#else
    clc->own_stripe = clc->stripe;
#endif
    clc->item = ((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + get_global_id(1) -
                 get_global_offset(1)) * get_global_size(0) + get_global_id(0) - get_global_offset(0);
    clc->local_item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    // If the optimiser thinks that a loop may step by 0, it emits an endless one; see Quirk::DropsEndlessKernel.
    const uint group_size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    clc->group_size = group_size > 1 ? group_size : 1;
    clc->misses = 0;
    clc->fault = false;
    clc->may_race = false;
    clc->ballot = 0;
    clc->escapes = 0;
    if (!CLC_SCREEN && clc->item == 0)
        for (uint axis = 0; axis < 3; axis++)
            log[CLC_LOG_GROUP_SIZE + axis] = clc_full_size(axis);
}

CLC_INLINE uint clc_at_most(size_t value, uint limit)
{
    return value < limit ? value : limit;
}
