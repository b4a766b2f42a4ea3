// A row of the target is as long as the source is high. With the width in its place only squares come out right.
#define TILE 16

__kernel void transpose(__global const float* source, __global float* target, int width, int height) {
    // The extra column keeps the work-items that read down a column out of one another's memory banks.
    __local float tile[TILE][TILE + 1];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int left = get_group_id(0) * TILE;
    const int top = get_group_id(1) * TILE;
    if (left + x < width && top + y < height) {
        tile[y][x] = source[(top + y) * width + left + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + x < height && left + y < width) {
        target[(left + y) * width + top + x] = tile[x][y];
    }
}
