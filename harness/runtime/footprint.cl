// Which bytes and pixels a launch really touches; see layout.h.

CLC_INLINE void clc_step_on(__global uchar *footprint, size_t size, bool writes, size_t first, size_t count, uchar mark)
{
    __global uchar *marks = footprint + CLC_FOOTPRINT_HEADER + (writes ? size : 0) + first;
    // Many work-items read one element, and should not all write its mark.
    for (size_t i = 0; i < count; i++)
        if (marks[i] == 0)
            marks[i] = mark;
}

CLC_INLINE void clc_step_on_pixel(__global uchar *footprint, bool writes, int x, int y, int z, uchar mark)
{
    const __global ulong *sizes = (const __global ulong *)footprint;
    if ((uint)x < sizes[0] && (uint)y < sizes[1] && (uint)z < sizes[2])
        clc_step_on(footprint, sizes[0] * sizes[1] * sizes[2], writes, x + sizes[0] * (y + sizes[1] * z), 1, mark);
}
