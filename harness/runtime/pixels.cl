// The number of the pixel at these coordinates, x fastest.

#define CLC_NO_PIXEL ((size_t)-1)

CLC_INLINE size_t clc_pixel_at(int4 extent, int x, int y, int z)
{
    const bool inside = (uint)x < (uint)extent.x && (uint)y < (uint)extent.y && (uint)z < (uint)extent.z;
    return inside ? x + (size_t)extent.x * (y + (size_t)extent.y * z) : CLC_NO_PIXEL;
}

CLC_INLINE bool clc_is_own_pixel(int x, int y, int z)
{
    return x == get_global_id(0) && y == get_global_id(1) && z == get_global_id(2);
}
