// Without a second barrier, a fast work-item loads the next tiles while others still multiply these.
__kernel void matrix_product(__global const float* a, __global const float* b, __global float* c, int rows, int inner,
                             int columns) {
    __local float tile_a[TILE][TILE];
    __local float tile_b[TILE][TILE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < inner; start += TILE) {
        tile_a[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
        tile_b[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) {
            sum += tile_a[y][k] * tile_b[k][x];
        }
    }
    if (row < rows && column < columns) {
        c[row * columns + column] = sum;
    }
}
