// Which bytes and pixels a launch really touches; see layout.h.

CLC_INLINE void clc_step_on(__global uchar *footprint, size_t size, bool writes, size_t first, size_t count, uchar mark)
{
    __global uchar *marks = footprint + CLC_FOOTPRINT_HEADER + (writes ? size : 0) + first;
    // Many work-items read one element, and should not all write its mark.
    for (size_t i = 0; i < count; i++)
        if (marks[i] == 0)
            marks[i] = mark;
}

CLC_INLINE void clc_step_on_pixel(__global uchar *footprint, uchar mark, int x, int y, int z, bool writes)
{
    const __global ulong *sizes = (const __global ulong *)footprint;
    if (footprint != 0 && (uint)x < sizes[0] && (uint)y < sizes[1] && (uint)z < sizes[2])
        clc_step_on(footprint, sizes[0] * sizes[1] * sizes[2], writes, x + sizes[0] * (y + sizes[1] * z), 1, mark);
}

// The first and the last pixel along one side that a sampler reads for certain. Devices keep a filter's weights in
// 8 bits, so a smaller one may count as none.
CLC_INLINE int2 clc_sampled_range(float at, int size, bool normalized, bool linear, bool to_edge, bool repeats)
{
    // Outside the image it would matter whether the repetition is mirrored.
    if (at != at || (repeats && (at < 0 || at >= 1)))
        return (int2)(0, -1);
    const float position = normalized ? at * size : at;
    const float reach = linear ? 0.5f - 1.0f / 256 : 0;
    const int2 range = convert_int2_sat_rtn((float2)(position - reach, position + reach));
    return to_edge ? clamp(range, 0, size - 1) : (int2)(max(range.x, 0), min(range.y, size - 1));
}

// The coordinate after the sides names a layer, which every sampler rounds and clamps.
CLC_INLINE void clc_step_on_sample(__global uchar *footprint, uchar mark, float x, float y, float z, int sides,
                                   bool normalized, bool linear, bool to_edge, bool repeats)
{
    if (footprint == 0)
        return;
    const __global ulong *sizes = (const __global ulong *)footprint;
    const float at[3] = {x, y, z};
    int2 ranges[3];
    for (int axis = 0; axis < 3; axis++) {
        const int size = (int)sizes[axis];
        ranges[axis] = axis < sides ? clc_sampled_range(at[axis], size, normalized, linear, to_edge, repeats)
                                    : (int2)(clamp(convert_int_sat_rte(at[axis]), 0, size - 1));
    }
    for (int k = ranges[2].x; k <= ranges[2].y; k++)
        for (int j = ranges[1].x; j <= ranges[1].y; j++)
            for (int i = ranges[0].x; i <= ranges[0].y; i++)
                clc_step_on_pixel(footprint, mark, i, j, k, false);
}
