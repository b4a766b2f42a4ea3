// Three forms of the softmax of each row. Each macro that starts with FAULT_ plants a mistake at the tail of a row.

kernel void naive(global const float* x, global float* y, int columns) {
    global const float* in = x + get_global_id(0) * columns;
    global float* out = y + get_global_id(0) * columns;
    float largest = -INFINITY;
    for (int i = 0; i < columns; ++i) {
        largest = fmax(largest, in[i]);
    }
    float sum = 0;
    for (int i = 0; i < columns; ++i) {
        sum += exp(in[i] - largest);
    }
    for (int i = 0; i < columns; ++i) {
        out[i] = exp(in[i] - largest) / sum;
    }
}

#define GROUP 16

#ifdef FAULT_ZERO_PADDING
#define PADDING 0.0f
#else
#define PADDING -INFINITY
#endif

// One group takes a row, a tile at a time.
kernel void tiled(global const float* x, global float* y, int columns) {
    local float parts[GROUP];
    global const float* in = x + get_group_id(0) * columns;
    global float* out = y + get_group_id(0) * columns;
    const int lane = get_local_id(0);

    float largest = -INFINITY;
    for (int i = lane; i < columns; i += GROUP) {
        largest = fmax(largest, in[i]);
    }
    parts[lane] = largest;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < GROUP; ++i) {
        largest = fmax(largest, parts[i]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int start = 0; start < columns; start += GROUP) {
        sum += exp((start + lane < columns ? in[start + lane] : PADDING) - largest);
    }
    parts[lane] = sum;
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < gap) {
            parts[lane] += parts[lane + gap];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = lane; i < columns; i += GROUP) {
        out[i] = exp(in[i] - largest) / parts[0];
    }
}

kernel void vectorised(global const float* x, global float* y, int columns) {
    global const float* in = x + get_global_id(0) * columns;
    global float* out = y + get_global_id(0) * columns;
    const int quads = columns / 4;
    float largest = -INFINITY;
    for (int i = 0; i < columns; ++i) {
        largest = fmax(largest, in[i]);
    }
    float4 sums = 0;
    for (int i = 0; i < quads; ++i) {
        sums += exp(vload4(i, in) - largest);
    }
    float sum = (sums.x + sums.y) + (sums.z + sums.w);
#ifndef FAULT_NO_TAIL
    for (int i = 4 * quads; i < columns; ++i) {
        sum += exp(in[i] - largest);
    }
#endif
    const float scale = 1 / sum;
    for (int i = 0; i < quads; ++i) {
        vstore4(exp(vload4(i, in) - largest) * scale, i, out);
    }
    for (int i = 4 * quads; i < columns; ++i) {
        out[i] = exp(in[i] - largest) * scale;
    }
}
