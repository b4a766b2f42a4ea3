// The mark on a value from a shuffle is 0 if the value is defined. Otherwise it has the shuffle's site, whether that is
// one up or down, and in the low bits the work-item that was named. The next site is the shuffle's warning.

#define CLC_MARK_IS_RELATIVE 0x1000u
#define CLC_MARK_SITE_SHIFT 13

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

CLC_INLINE uint clc_shuffle_mark(uint site, bool is_relative, uint source, bool is_on)
{
    bool is_defined = source < get_sub_group_size();
    // PoCL makes a ballot out of barriers of the whole group.
#if defined(cl_khr_subgroup_ballot) && !CLC_SERIAL
    const uint4 active = sub_group_ballot(is_on);
    const uint word = source < 64 ? (source < 32 ? active.x : active.y) : (source < 96 ? active.z : active.w);
    is_defined &= word >> (source & 31) & 1;
#endif
    const uint named = (uint)clamp((int)source, -2048, 2047) & (CLC_MARK_IS_RELATIVE - 1);
    return is_defined ? 0 : (site + 1) << CLC_MARK_SITE_SHIFT | (is_relative ? CLC_MARK_IS_RELATIVE : 0) | named;
}

CLC_INLINE uint clc_either_mark(uint one, uint other)
{
    return other != 0 ? other : one;
}

CLC_INLINE void clc_use_shuffled(CLC_STATE, uint mark, uint use)
{
    (void)clc_require(clc, mark == 0 || (use != CLC_SHUFFLED_IS_OUTPUT && (mark & CLC_MARK_IS_RELATIVE)),
                      (mark >> CLC_MARK_SITE_SHIFT) - 1 + (use == CLC_SHUFFLED_IS_KEPT), (int)(mark << 20) >> 20,
                      get_sub_group_size(), 0);
}
