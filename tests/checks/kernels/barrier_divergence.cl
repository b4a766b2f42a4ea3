int sync(int value)
{
    barrier(CLK_LOCAL_MEM_FENCE);           // error: barrier-divergence
    return value;
}

__kernel void test(__global int *out, int n)
{
    int l = get_local_id(0), sum = 0;
    if (l < 4)
        barrier(CLK_LOCAL_MEM_FENCE);       // error: barrier-divergence
    else
        barrier(CLK_LOCAL_MEM_FENCE);       // error: barrier-divergence
    for (int i = l; i < 12; i += 8)
        barrier(CLK_LOCAL_MEM_FENCE);       // error: barrier-divergence
    for (int i = 0; i < 2; i++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l == i)
            continue;
        barrier(CLK_LOCAL_MEM_FENCE);       // error: barrier-divergence
    }
    sum += l > 2 && sync(l);                // triggers: 3
    switch (l) {
    case 1:
        barrier(CLK_LOCAL_MEM_FENCE);       // error: barrier-divergence
        break;
    default:
        sum++;
    }
    if (l == 3)
        goto skip;
    barrier(CLK_LOCAL_MEM_FENCE);           // error: barrier-divergence
skip:
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = sum;
    if (get_global_id(0) >= n - 2)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);           // error: barrier-divergence
}
