// The usual guard, in a kernel with barriers: those who leave neither load their part of a tile nor wait.
__kernel void matrix_product(__global const float* a, __global const float* b, __global float* c, int rows, int inner,
                             int columns) {
    __local float tile_a[TILE][TILE];
    __local float tile_b[TILE][TILE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (row >= rows || column >= columns) {
        return;
    }
    float sum = 0;
    for (int start = 0; start < inner; start += TILE) {
        tile_a[y][x] = start + x < inner ? a[row * inner + start + x] : 0;
        tile_b[y][x] = start + y < inner ? b[(start + y) * columns + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) {
            sum += tile_a[y][k] * tile_b[k][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * columns + column] = sum;
}
