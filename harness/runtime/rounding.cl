// The run in double from which tolerances are derived; see rounding_layout.h.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// From -1 to 1. Equal values get equal noise, as they get equal rounding errors.
CLC_INLINE double clc_noise(double value, uint seed)
{
    ulong bits = (as_uint((float)value) + ((ulong)seed << 32) + 1) * 0x9e3779b97f4a7c15UL;
    bits = (bits ^ bits >> 32) * 0xbf58476d1ce4e5b9UL;
    return (int)(bits >> 32) * 0x1p-31;
}

CLC_COLD double clc_perturbed(double value, uint seed)
{
    return value * (1 + CLC_SHIFT * (2 + clc_noise(value, 0)) + CLC_PERTURBATION * clc_noise(value, seed));
}

CLC_INLINE uint clc_bits_for(uint count) { return count < 2 ? 0 : 32 - clz(count - 1); }
CLC_INLINE uint clc_earlier(uint tag) { return tag >> CLC_EARLIER_SHIFT & CLC_EARLIER_MASK; }

CLC_COLD uint clc_tag_of_sum(uint probe, uint left, uint right)
{
    if (probe == CLC_PROBE_DEPTHS)
        return min(max(left, right) + 1, CLC_TAG_MASK);
    uint terms = 0, earlier = 0;
    for (int side = 0; side < 2; side++) {
        uint tag = side ? right : left, own = tag >> CLC_TERMS_SHIFT;
        terms += tag & CLC_SUM_ENDED ? min(own, 1u) : own;
        earlier = max(earlier, max(clc_earlier(tag), tag & CLC_SUM_ENDED ? clc_bits_for(own) : 0));
    }
    return min(terms, CLC_TAG_MASK >> CLC_TERMS_SHIFT) << CLC_TERMS_SHIFT | earlier << CLC_EARLIER_SHIFT;
}

// For an operation that is no sum, and whose error is worth so many roundings.
CLC_COLD uint clc_tag_of_step(uint probe, uint left, uint right, uint roundings)
{
    if (probe == CLC_PROBE_DEPTHS)
        return min(max(left, right) + roundings, CLC_TAG_MASK);
    return max(left, right) >> CLC_TERMS_SHIFT << CLC_TERMS_SHIFT |
           max(clc_earlier(left), clc_earlier(right)) << CLC_EARLIER_SHIFT | CLC_SUM_ENDED;
}

// For the sum of so many values with one tag, in an order that is not known.
CLC_COLD uint clc_tag_of_sums(uint probe, uint tag, uint count)
{
    if (probe == CLC_PROBE_DEPTHS)
        return min(tag + count - 1, CLC_TAG_MASK);
    uint sum = 0;
    for (; count != 0; count /= 2, tag = clc_tag_of_sum(probe, tag, tag))
        sum = count & 1 ? clc_tag_of_sum(probe, sum, tag) : sum;
    return sum;
}

CLC_INLINE double clc_bare(CLC_STATE, double value) { return as_double(as_ulong(value) & ~clc->tag_mask); }

// An input is one term, unless it is the 0 that a sum starts from.
CLC_INLINE uint clc_tag_in(CLC_STATE, double value)
{
    uint tag = (uint)as_ulong(value) & CLC_TAG_MASK;
    return tag == 0 && value != 0 && clc->probe == CLC_PROBE_TERMS ? 1u << CLC_TERMS_SHIFT : tag;
}

CLC_INLINE double clc_tagged(CLC_STATE, double value, uint tag)
{
    ulong bits = as_ulong(value), rounded = (bits + clc->tag_mask / 2) & ~clc->tag_mask;
    return (bits >> 52 & 0x7ff) == 0x7ff ? value : as_double(rounded | tag);
}

// An integer that has become a float is data, like an input.
CLC_INLINE double clc_converted(CLC_STATE, double value)
{
    return clc->seed != 0 ? clc_perturbed(value, clc->seed) : clc_bare(clc, value);
}

// So is a constant that a float cannot hold. Were the 1 of `1 - cos(x)` data too, it would excuse the lost digits.
CLC_INLINE double clc_constant(CLC_STATE, double value)
{
    return (float)value == value ? value : clc_converted(clc, value);
}

// The lanes of a vector mostly have one history, so they all get the tag of the longest.
#define CLC_ROUNDING_OF_VECTOR(n, low, high, first, rest)                                             \
    CLC_INLINE uint clc_tag_in##n(CLC_STATE, double##n v)                                                \
    {                                                                                                 \
        return max(clc_tag_in##low(clc, v.first), clc_tag_in##high(clc, v.rest));                           \
    }                                                                                                 \
    CLC_INLINE double##n clc_tagged##n(CLC_STATE, double##n v, uint tag)                              \
    {                                                                                                 \
        return (double##n)(clc_tagged##low(clc, v.first, tag), clc_tagged##high(clc, v.rest, tag));   \
    }                                                                                                 \
    CLC_IN_PARTS(clc_bare, n, low, high, first, rest)                                                 \
    CLC_IN_PARTS(clc_converted, n, low, high, first, rest)                                            \
    CLC_IN_PARTS(clc_constant, n, low, high, first, rest)
#define CLC_IN_PARTS(name, n, low, high, first, rest)                                                 \
    CLC_INLINE double##n name##n(CLC_STATE, double##n v)                                              \
    {                                                                                                 \
        return (double##n)(name##low(clc, v.first), name##high(clc, v.rest));                         \
    }
CLC_ROUNDING_OF_VECTOR(2, , , x, y)
CLC_ROUNDING_OF_VECTOR(3, 2, , xy, z)
CLC_ROUNDING_OF_VECTOR(4, 2, 2, lo, hi)
CLC_ROUNDING_OF_VECTOR(8, 4, 4, lo, hi)
CLC_ROUNDING_OF_VECTOR(16, 8, 8, lo, hi)
