// The events of async copies. They count up from 1, alike in all work-items of a group, and a bit for each of the
// last CLC_EVENTS says whether it still has to be waited for.

#define CLC_EVENTS 64
#define CLC_EVENT_BIT(event) (1UL << (event) % CLC_EVENTS)

CLC_INLINE bool clc_is_pending(CLC_STATE, uint event)
{
    return clc->events - event < CLC_EVENTS && (clc->pending & CLC_EVENT_BIT(event)) != 0;
}

// A copy joins the event that it is given, or starts one.
CLC_INLINE int clc_start_copy(CLC_STATE, uint given, uint site)
{
    if (given != 0 && clc_is_pending(clc, given))
        return clc->copy_event = given;
    clc->copy_event = ++clc->events;
    clc->pending |= CLC_EVENT_BIT(clc->events);
    if (!CLC_SCREEN)
        clc->copy_sites[clc->events % CLC_EVENTS] = site;
    return clc->events;
}

CLC_INLINE uint clc_fold_events(const int *events, int count)
{
    uint folded = 0;
    for (int i = 0; i < count && i < CLC_EVENTS; i++)
        folded = folded * 0x9e3779b1u + events[i];
    return folded;
}

// The site after `site` is for an event that was waited for before. A list may name one event twice.
CLC_INLINE void clc_wait(CLC_STATE, const int *events, int count, uint site)
{
    ulong ended = 0;
    for (int i = 0; i < count && i < CLC_EVENTS; i++) {
        const uint event = events[i];
        if (event == 0 || event > clc->events)
            clc_report(clc, site, i, 0, 0);
        else if (clc_is_pending(clc, event))
            ended |= CLC_EVENT_BIT(event);
        else if (clc->events - event < CLC_EVENTS)
            clc_report(clc, site + 1, i, 0, 0);
    }
    clc->pending &= ~ended;
}

CLC_INLINE void clc_require_no_copies(CLC_STATE)
{
    if (CLC_UNLIKELY(clc->pending != 0 && clc->local_item == 0))
        for (uint event = 0; event < CLC_EVENTS; event++)
            if (clc->pending & CLC_EVENT_BIT(event))
                clc_report(clc, clc->copy_sites[event], 0, 0, 0);
}
