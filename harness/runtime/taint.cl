// Follows what was read from unwritten memory. A value's taint has a bit for each read that it came from, and one
// taint for each lane. In memory a taint shrinks to a tag; see layout.h.

#define CLC_ORIGINS (((clc_taint)1 << CLC_ORIGIN_BITS) - 1)
#define CLC_ORIGIN(number) ((clc_taint)1 << (number) % CLC_ORIGIN_BITS)
// Nothing has been computed with the value.
#define CLC_COPY ((clc_taint)1 << CLC_ORIGIN_BITS)
// It has only moved as a part of a whole vector, and leaves private and local memory as unwritten as it found it.
#define CLC_MOVED ((clc_taint)2 << CLC_ORIGIN_BITS)

// Each origin has two slots: for its use, and for the origin whose tag stands for it too.
CLC_COLD void clc_note_origins(CLC_LOG, clc_taint taint, uint slot, uint value)
{
    for (uint origin = 0; origin < CLC_ORIGIN_BITS; origin++)
        if (taint & CLC_ORIGIN(origin))
            clc_record(log, stripe, item, CLC_FIRST_ORIGIN_SITE + 2 * origin + slot, value, 0, 0);
}

CLC_CHECK void clc_use(CLC_STATE, clc_taint taint, uint site)
{
    if (CLC_UNLIKELY(taint))
        clc_note_origins(clc_log(clc), taint, 0, site);
}

CLC_INLINE clc_taint clc_taint_of(uint tag, clc_taint own)
{
    if (tag < CLC_FIRST_TAINT_TAG)
        return tag == CLC_UNWRITTEN ? own : 0;
    return CLC_ORIGIN((tag - CLC_FIRST_TAINT_TAG) / 2) | (tag % 2 ? CLC_COPY : 0);
}

// In global memory a computed value counts as written, since it is reported as it is stored.
CLC_INLINE uchar clc_tag_of(CLC_LOG, clc_taint taint, bool is_global)
{
    if (taint == 0 || (is_global && !(taint & CLC_COPY)))
        return CLC_WRITTEN;
    if (!is_global && (taint & CLC_MOVED))
        return CLC_UNWRITTEN;
    uint first = 0;
    while (first + 1 < CLC_ORIGIN_BITS && !(taint & CLC_ORIGIN(first)))
        first++;
    if (taint & CLC_ORIGINS & ~CLC_ORIGIN(first))
        clc_note_origins(log, stripe, item, taint & ~CLC_ORIGIN(first), 1, first);
    return CLC_FIRST_TAINT_TAG + 2 * first + ((taint & CLC_COPY) != 0);
}

// The site after `site` is that of the copy.
CLC_COLD void clc_note_store(CLC_LOG, clc_taint taint, uint site, uint parameter)
{
    if (taint & CLC_COPY)
        clc_record(log, stripe, item, site + 1, taint & CLC_ORIGINS, parameter, 0);
    else if (taint)
        clc_note_origins(log, stripe, item, taint, 0, site);
}

// A tag in global memory may be another launch's, so reading it starts a taint of its own.
#define CLC_TAINT_LANES(n, lanes)                                                                                 \
    CLC_INLINE clc_taint clc_any_lane##n(clc_taint##n taint)                                                      \
    {                                                                                                             \
        return CLC_ANY_LANE##n(taint);                                                                            \
    }                                                                                                             \
                                                                                                                  \
    CLC_COLD clc_taint##n clc_read_tags##n(CLC_LOG, uchar##n tags, clc_taint own, bool is_global, uint site,      \
                                           ulong offset, uint object)                                             \
    {                                                                                                             \
        clc_taint##n taint = 0;                                                                                   \
        uint missing = 0, copied = 0;                                                                             \
        for (uint lane = 0; lane < lanes; lane++) {                                                               \
            const uint tag = ((__private uchar *)&tags)[lane];                                                    \
            const bool is_copy = is_global && tag >= CLC_FIRST_TAINT_TAG;                                         \
            ((__private clc_taint_lane *)&taint)[lane] = clc_taint_of(tag, own) | (is_copy ? own & ~CLC_MOVED : 0); \
            missing |= (uint)(tag == CLC_UNWRITTEN || is_copy) << lane;                                           \
            copied |= (uint)is_copy << lane;                                                                      \
        }                                                                                                         \
        if (missing)                                                                                              \
            clc_record(log, stripe, item, site, offset, object, missing | copied << 16);                          \
        return taint;                                                                                             \
    }                                                                                                             \
                                                                                                                  \
    CLC_COLD uchar##n clc_tags_of##n(CLC_LOG, clc_taint##n taint, bool is_global)                                 \
    {                                                                                                             \
        uchar##n tags = 0;                                                                                        \
        for (uint lane = 0; lane < lanes; lane++)                                                                 \
            ((__private uchar *)&tags)[lane] =                                                                    \
                clc_tag_of(log, stripe, item, ((__private clc_taint_lane *)&taint)[lane], is_global);             \
        return tags;                                                                                              \
    }                                                                                                             \
                                                                                                                  \
    CLC_COLD void clc_export##n(CLC_LOG, clc_taint##n taint, uint site, uint parameter)                           \
    {                                                                                                             \
        clc_taint computed = 0, copied = 0;                                                                       \
        for (uint lane = 0; lane < lanes; lane++) {                                                               \
            const clc_taint own = ((__private clc_taint_lane *)&taint)[lane];                                     \
            computed |= own & CLC_COPY ? 0 : own;                                                                 \
            copied |= own & CLC_COPY ? own : 0;                                                                   \
        }                                                                                                         \
        clc_note_store(log, stripe, item, computed, site, parameter);                                             \
        clc_note_store(log, stripe, item, copied, site, parameter);                                               \
    }

typedef clc_taint __attribute__((may_alias)) clc_taint_lane;

#define CLC_ANY_LANE(taint) (taint)
#define CLC_ANY_LANE2(taint) ((taint).x | (taint).y)
#define CLC_ANY_LANE3(taint) ((taint).x | (taint).y | (taint).z)
#define CLC_ANY_LANE4(taint) CLC_ANY_LANE2((taint).lo | (taint).hi)
#define CLC_ANY_LANE8(taint) CLC_ANY_LANE4((taint).lo | (taint).hi)
#define CLC_ANY_LANE16(taint) CLC_ANY_LANE8((taint).lo | (taint).hi)

// All bits in each lane of a colour that an image of this order surely keeps.
CLC_INLINE clc_taint4 clc_channels_of(int order)
{
    const bool has_four = order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB;
    const bool has_three = has_four || order == CLK_RGB;
    return -(clc_taint4)(order != CLK_A, has_three || order == CLK_RG, has_three,
                         has_four || order == CLK_A || order == CLK_RA);
}

// A struct travels with a private array of tags. This readies them for global memory, where a part that is still
// unwritten has the store for its origin.
CLC_COLD void clc_export_tags(CLC_LOG, __private uchar *tags, size_t count, uint shift, clc_taint own, uint read_site,
                              uint site, uint parameter, ulong offset, uint object)
{
    for (size_t i = 0; i < count; i++) {
        if (tags[i] == CLC_WRITTEN)
            continue;
        if (tags[i] == CLC_UNWRITTEN)
            clc_record(log, stripe, item, read_site, offset + (i << shift), object, 1);
        const clc_taint taint = clc_taint_of(tags[i], own);
        clc_note_store(log, stripe, item, taint, site, parameter);
        tags[i] = clc_tag_of(log, stripe, item, taint, true);
    }
}

// A map's entries are never larger than those of a struct's tags: 2 to the power of `finer` make one of these.
#define CLC_TAG_MAP(space, is_global)                                                                             \
    CLC_INLINE uchar clc_tag_##space(const __##space uchar *map, size_t count)                                    \
    {                                                                                                             \
        uchar tag = map[0];                                                                                       \
        for (size_t i = 1; i < count; i++)                                                                        \
            tag = tag == CLC_WRITTEN ? map[i] : tag;                                                              \
        return tag;                                                                                               \
    }                                                                                                             \
                                                                                                                  \
    CLC_INLINE void clc_set_tag_##space(__##space uchar *map, size_t count, uchar tag)                            \
    {                                                                                                             \
        for (size_t i = 0; i < count; i++)                                                                        \
            map[i] = tag;                                                                                         \
    }                                                                                                             \
                                                                                                                  \
    CLC_INLINE void clc_load_tags_##space(__private uchar *tags, size_t count, const __##space uchar *map,        \
                                          uint finer)                                                             \
    {                                                                                                             \
        for (size_t i = 0; i < count; i++) {                                                                      \
            const uchar tag = clc_tag_##space(map + (i << finer), (size_t)1 << finer);                            \
            tags[i] = is_global && tag != CLC_WRITTEN ? CLC_UNWRITTEN : tag;                                      \
        }                                                                                                         \
    }                                                                                                             \
                                                                                                                  \
    CLC_INLINE void clc_store_tags_##space(const __private uchar *tags, size_t count, __##space uchar *map,       \
                                           uint finer)                                                            \
    {                                                                                                             \
        for (size_t i = 0; i < count << finer; i++)                                                               \
            map[i] = tags[i >> finer];                                                                            \
    }

CLC_TAG_MAP(private, false)
CLC_TAG_MAP(local, false)
CLC_TAG_MAP(global, true)
