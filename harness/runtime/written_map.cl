// Which bytes were ever written. A map has one tag per granule. Instantiated once per address space.
// `count` and `aligned` are constants after inlining: `aligned` says that the first entry is aligned to `count`.

#define CLC_WRITTEN_MAP(space)                                                                      \
    CLC_INLINE void clc_mark_##space(__##space uchar *map, size_t count, bool aligned)              \
    {                                                                                               \
        if (aligned && count == 2) {                                                                \
            *(__##space clc_map_pair *)map = 0x0101;                                                \
            return;                                                                                 \
        }                                                                                           \
        if (aligned && count == 4) {                                                                \
            *(__##space clc_map_word *)map = 0x01010101u;                                           \
            return;                                                                                 \
        }                                                                                           \
        if (aligned && count % 8 == 0) {                                                            \
            for (size_t i = 0; i < count / 8; i++)                                                  \
                ((__##space clc_map_long *)map)[i] = 0x0101010101010101UL;                          \
            return;                                                                                 \
        }                                                                                           \
        for (size_t i = 0; i < count; i++)                                                          \
            map[i] = 1;                                                                             \
    }                                                                                               \
                                                                                                    \
    CLC_INLINE bool clc_all_written_##space(const __##space uchar *map, size_t count, bool aligned) \
    {                                                                                               \
        if (aligned && count == 4)                                                                  \
            return *(const __##space clc_map_word *)map == 0x01010101u;                             \
        uchar others = 0;                                                                           \
        for (size_t i = 0; i < count; i++)                                                          \
            others |= map[i] ^ 1;                                                                   \
        return others == 0;                                                                         \
    }                                                                                               \
                                                                                                    \
    CLC_INLINE bool clc_any_written_##space(const __##space uchar *map, size_t count)               \
    {                                                                                               \
        for (size_t i = 0; i < count; i++)                                                          \
            if (map[i])                                                                             \
                return true;                                                                        \
        return false;                                                                               \
    }

typedef ushort __attribute__((may_alias)) clc_map_pair;
typedef uint __attribute__((may_alias)) clc_map_word;
typedef ulong __attribute__((may_alias)) clc_map_long;

CLC_WRITTEN_MAP(private)
CLC_WRITTEN_MAP(local)
CLC_WRITTEN_MAP(global)

// Private maps are whole 64-bit words.
CLC_INLINE void clc_forget(__private uchar *map, size_t words)
{
    for (size_t i = 0; i < words; i++)
        ((__private clc_map_long *)map)[i] = 0;
}

// With this loop in it a kernel may not be vectorised; see Quirk::SubGroupsFromVectoriser.
#if CLC_USES_SUB_GROUPS && !CLC_SUB_GROUPS_FROM_BARRIERS
CLC_COLD
#else
CLC_INLINE
#endif
void clc_clear_words(__local ulong *shadow, uint first, uint words, uint step)
{
    for (uint i = first; i < words; i += step)
        shadow[i] = 0;
}

CLC_INLINE void clc_clear_local_shadow(CLC_STATE, __local ulong *shadow, uint words)
{
    clc_clear_words(shadow, clc->local_item, words, clc->group_size);
    clc_barrier(clc);
}
