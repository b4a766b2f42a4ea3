// Three forms of c = a * b. Each macro that starts with FAULT_ plants a mistake at the tail of a size.

kernel void naive(global const float* a, global const float* b, global float* c, int rows, int inner, int columns) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < inner; ++k) {
        sum += a[row * inner + k] * b[k * columns + column];
    }
    c[row * columns + column] = sum;
}

#define TILE 8

kernel void tiled(global const float* a, global const float* b, global float* c, int rows, int inner, int columns) {
    local float tile_of_a[TILE][TILE];
    local float tile_of_b[TILE][TILE];
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    const int x = get_local_id(0);
    const int y = get_local_id(1);
#ifdef FAULT_WHOLE_TILES
    const int tiles = inner / TILE;
#else
    const int tiles = (inner + TILE - 1) / TILE;
#endif
    float sum = 0;
    for (int start = 0; start < tiles * TILE; start += TILE) {
        tile_of_a[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0;
        tile_of_b[y][x] = column < columns && start + y < inner ? b[(start + y) * columns + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        float part = 0;
        for (int k = 0; k < TILE; ++k) {
            part += tile_of_a[y][k] * tile_of_b[k][x];
        }
        sum += part;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns) {
        c[row * columns + column] = sum;
    }
}

kernel void vectorised(global const float* a, global const float* b, global float* c, int rows, int inner,
                       int columns) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float4 sums = 0;
    int k = 0;
    for (; k + 4 <= inner; k += 4) {
        global const float* top = b + k * columns + column;
        sums += vload4(0, a + row * inner + k) * (float4)(top[0], top[columns], top[2 * columns], top[3 * columns]);
    }
    float sum = (sums.x + sums.y) + (sums.z + sums.w);
#ifndef FAULT_NO_TAIL
    for (; k < inner; ++k) {
        sum += a[row * inner + k] * b[k * columns + column];
    }
#endif
    c[row * columns + column] = sum;
}
