// Barriers. Where it is not certain that a group stays together, every work-item runs through every barrier,
// switched off where the source would not take it there, and the group votes.

// PoCL lets work-item 0 decide a branch that stands right after a barrier, and adds barriers of its own where a branch
// or loop holds one. A check whose condition was computed earlier is such a branch, so this goes in between. It
// makes no code and, unlike a volatile access, leaves the work-item loop vectorisable.
#if CLC_SERIAL
__attribute__((nomerge)) void clc_spacer(void) __asm("llvm.sideeffect");
#else
#define clc_spacer() ((void)0)
#endif

CLC_INLINE void clc_barrier(CLC_STATE)
{
    // The shadows must be fenced too, wherever they are.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    clc_spacer();
}

// Ends each round of a loop that holds a barrier. PoCL puts one on every way back to the loop's start, and hangs when
// the optimiser has made two of these ways out of a branch that work-items take differently.
#if CLC_SERIAL
#define clc_end_round(clc) clc_barrier(clc)
#else
#define clc_end_round(clc) ((void)0)
#endif

// Says whether any work-item of the group votes yes. Ballots alternate between two boxes and are told apart by
// their number, so one barrier is enough.
CLC_INLINE bool clc_vote(CLC_STATE, bool yes)
{
    const uint ballot = ++clc->ballot;
    if (yes)
        clc->votes[ballot & 1] = ballot;
    clc_barrier(clc);
    return clc->votes[ballot & 1] == ballot;
}

CLC_INLINE bool clc_voted_barrier(CLC_STATE, bool arrives, uint site)
{
    const bool reached = clc_vote(clc, arrives);
    if (CLC_UNLIKELY(reached && !arrives))
        clc_report(clc, site, 0, 0, 0);
    return reached;
}
