// no findings
int rotated(__local int *t, int value)
{
    int l = get_local_id(0);
    t[l] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = t[(l + 1) % 8];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l & 1)
        return value + 1;
    return value;
}

__kernel void test(__global int *a, __global int *out, __local int *t)
{
    // The same for the whole group, which cannot be seen from the source.
    int g = get_global_id(0), group = g / 8, value = g, rounds = 0;
    const int size = 2;
    int pair[size];
    pair[0] = pair[1] = g;
    while (rounds++ <= group) {
        value = rotated(t, value) + rotated(t, pair[1]);
        if (group == 7)
            break;
    }
again:
    value += rotated(t, rounds);
    if (++rounds < 5 + group)
        goto again;
    do {
        int both[2] = {value, a[g]};
        value = group ? rotated(t, both[0]) : both[1];
    } while (rounds-- > 4);
    out[g] = value;
}
