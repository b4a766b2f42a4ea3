// Barriers. Where it is not certain that a group stays together, every work-item runs through every barrier,
// switched off where the source would not take it there, and the group votes.

// With Quirk::FirstItemDecidesBranches, work-item 0 decides a branch that stands right after a barrier, and the driver
// adds barriers of its own where a branch or loop holds one.
// A check whose condition was computed earlier is such a branch, so this goes in between. It
// makes no code and, unlike a volatile access, leaves the work-item loop vectorisable.
//
// It also ends each block that holds a barrier. The driver copies the rest of the kernel for every edge that leaves such a
// block, and work-item 0 then picks the copy for all. The optimiser neither drops nor duplicates the spacer, so a last
// branch that work-items take differently joins again before that edge.
#if CLC_FIRST_ITEM_DECIDES
__attribute__((nomerge)) void clc_spacer(void) __asm("llvm.sideeffect");
#else
#define clc_spacer() ((void)0)
#endif

// Every barrier must fence the shadows too, wherever they are.
#define CLC_SHADOW_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

CLC_INLINE void clc_barrier(CLC_STATE)
{
    barrier(CLC_SHADOW_FENCES);
    clc_spacer();
}

// Ends each round of a loop that holds a barrier. The driver puts one on every way back to the loop's start, and hangs when
// the optimiser has made two of these ways out of a branch that work-items take differently.
#if CLC_FIRST_ITEM_DECIDES
#define clc_end_round(clc) clc_barrier(clc)
#else
#define clc_end_round(clc) ((void)0)
#endif

// Ballots alternate between two boxes and are told apart by their number, so one barrier before the count is enough.
CLC_INLINE void clc_cast_vote(CLC_STATE, bool yes)
{
    const uint ballot = ++clc->ballot;
    if (yes)
        clc->votes[ballot & 1] = ballot;
}

#define clc_any_voted(clc) ((clc)->votes[(clc)->ballot & 1] == (clc)->ballot)

// Says whether any work-item of the group votes yes.
CLC_INLINE bool clc_vote(CLC_STATE, bool yes)
{
    clc_cast_vote(clc, yes);
    clc_barrier(clc);
    return clc_any_voted(clc);
}

// After the barrier of a vote on who arrives: says whether any did.
CLC_INLINE bool clc_count_arrivals(CLC_STATE, bool arrives, uint site)
{
    const bool reached = clc_any_voted(clc);
    if (CLC_UNLIKELY(reached && !arrives))
        clc_report(clc, site, 0, 0, 0);
    return reached;
}

CLC_INLINE bool clc_voted_barrier(CLC_STATE, bool arrives, uint site)
{
    clc_vote(clc, arrives);
    return clc_count_arrivals(clc, arrives, site);
}

// The same for a sub-group. It is a macro, since not every device has the function.
#define CLC_SUB_GROUP_VOTE                                                    \
    CLC_INLINE bool clc_sub_group_arrives(CLC_STATE, bool arrives, uint site) \
    {                                                                         \
        const bool reached = sub_group_reduce_max((uint)arrives);             \
        clc_spacer();                                                         \
        if (CLC_UNLIKELY(reached && !arrives))                                \
            clc_report(clc, site, 0, 0, 0);                                   \
        return reached;                                                       \
    }
