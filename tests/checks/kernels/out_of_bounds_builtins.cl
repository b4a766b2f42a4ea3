__kernel void test(__global float *a, __global float *b, __global int *counts, __global half *h, __global float *out)
{
    __local float tile[8];
    int g = get_global_id(0);
    float own[2] = {0}, sum = 0;
    sum += vload4(g, a).x;                  // error: out-of-bounds "`vload4` read elements 16 to 19"
    vstore3((float3)(1), g, b);             // error: out-of-bounds "elements 15 to 17"
    sum += vloada_half3(g, h).x;            // error: out-of-bounds
    atomic_inc(counts + g + 1);             // error: out-of-bounds "`atomic_inc` updated element 16"
    sum += sincos(1.0f, own + g);           // error: out-of-bounds "element 2 of `own`"
    prefetch(a + 100, 4);
    event_t e = async_work_group_strided_copy(tile, a, 8, 3, 0);  // error: out-of-bounds "element 18 of `a`"
    wait_group_events(1, &e);  // with: 12
    sum += tile[0];  // with: 12
    out[g] = sum;
}
