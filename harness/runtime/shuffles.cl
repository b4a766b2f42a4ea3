// The mark on a value from a shuffle is 0 if the value is defined. Otherwise it has the shuffle's site, whether that is
// one up or down, how much of its effect is left, and in the low bits the work-item that was named. The next site is
// the shuffle's warning.

#define CLC_MARK_IS_RELATIVE 0x1000u
#define CLC_MARK_IS_NARROWED 0x2000u
#define CLC_MARK_IS_DOUBTED 0x4000u
#define CLC_MARK_SITE_SHIFT 15
// What a work-item that predication has switched off offers to a shuffle. It names no site.
#define CLC_MARK_IS_OFF 1u

#define CLC_SHUFFLED_IS_OUTPUT 0
#define CLC_SHUFFLED_DECIDES 1
// It goes where marks do not follow it, and may yet be dropped.
#define CLC_SHUFFLED_IS_KEPT 2

CLC_INLINE uint clc_lane(void)
{
    return get_sub_group_local_id();
}

// A cluster of 0 is the whole sub-group.
CLC_INLINE uint clc_rotated_lane(int delta, uint cluster)
{
    const int size = cluster != 0 ? cluster : get_max_sub_group_size(), lane = clc_lane();
    return lane / size * size + (lane + delta % size + size) % size;
}

CLC_INLINE uint clc_folded_lane(uint lane, bool is_up)
{
    const uint size = get_max_sub_group_size(), folded = is_up ? lane + size : lane - size;
    return folded < size ? folded : lane;
}

// `offered` is the mark that came with the value, through a shuffle of its own.
CLC_INLINE uint clc_shuffle_mark(uint site, bool is_relative, uint source, uint offered)
{
    bool is_defined = source < get_sub_group_size() && offered != CLC_MARK_IS_OFF;
    // With Quirk::SubGroupsFromBarriers a shuffle is predicated instead.
#if defined(cl_khr_subgroup_ballot) && !CLC_SUB_GROUPS_FROM_BARRIERS
    const uint4 active = sub_group_ballot(1);
    const uint word = source < 64 ? (source < 32 ? active.x : active.y) : (source < 96 ? active.z : active.w);
    is_defined &= word >> (source & 31) & 1;
#endif
    const uint named = (uint)clamp((int)source, -2048, 2047) & (CLC_MARK_IS_RELATIVE - 1);
    return is_defined ? offered : (site + 1) << CLC_MARK_SITE_SHIFT | (is_relative ? CLC_MARK_IS_RELATIVE : 0) | named;
}

CLC_INLINE uint clc_doubted_mark(uint mark)
{
    return mark != 0 ? mark | CLC_MARK_IS_DOUBTED : 0;
}

CLC_INLINE uint clc_narrowed_mark(uint mark)
{
    return mark & CLC_MARK_IS_NARROWED ? mark | CLC_MARK_IS_DOUBTED : mark != 0 ? mark | CLC_MARK_IS_NARROWED : 0;
}

// A value that meets itself may cancel out.
CLC_INLINE uint clc_either_mark(uint one, uint other)
{
    if (((one ^ other) & ~(CLC_MARK_IS_NARROWED | CLC_MARK_IS_DOUBTED)) == 0)
        return clc_doubted_mark(one);
    return other != 0 && (one == 0 || !(other & CLC_MARK_IS_DOUBTED)) ? other : one;
}

CLC_INLINE void clc_use_shuffled(CLC_STATE, uint mark, uint use)
{
    const bool is_warning = use == CLC_SHUFFLED_IS_KEPT || (mark & CLC_MARK_IS_DOUBTED);
    (void)clc_require(clc, mark == 0 || (use != CLC_SHUFFLED_IS_OUTPUT && (mark & CLC_MARK_IS_RELATIVE)),
                      (mark >> CLC_MARK_SITE_SHIFT) - 1 + is_warning, (int)(mark << 20) >> 20,
                      get_sub_group_size(), 0);
}
