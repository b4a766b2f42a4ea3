// Barriers. Where it is not certain that a group stays together, every work-item runs through every barrier,
// switched off where the source would not take it there, and the group votes.

CLC_INLINE void clc_barrier(CLC_STATE)
{
    // The shadows must be fenced too, wherever they are.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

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
