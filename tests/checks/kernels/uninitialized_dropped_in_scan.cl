// Work-items past the end take part with whatever their element holds, and nobody looks at what they make of it.
__kernel void test(__global const int *a, __global int *out)
{
    __local int sums[8];
    int l = get_local_id(0), count = 5;
    if (l < count)
        sums[l] = a[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = sums[l];                          // warning: uninitialized/unused
    for (int step = 1; step < 8; step *= 2) {
        if (l >= step)
            sum += sums[l - step];              // warning: uninitialized/unused
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[l] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l < count)
        out[get_global_id(0)] = sums[l];
}
