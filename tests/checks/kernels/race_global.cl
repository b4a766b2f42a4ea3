__kernel void test(__global int *a, __global int *b, __global int *c, __global int2 *v, __global int *same,
                   __global int *total, __global uchar *bytes, __global int *out)
{
    int g = get_global_id(0), value = 0;
    a[g / 2] = g;                   // error: race "no barrier"
    b[g] = g;                       // error: race "barriers do not reach across groups"
    c[g] = g;                       // warning: race "only a local fence"
    if (g == 0)
        *total = 0;                 // error: race "different groups"
    if (g == 0)
        v[0].x = 1;
    if (g == 1)
        v[0].y = 2;                 // warning: race "different lanes"
    *same = 7;
    bytes[g] = (uchar)g;
    barrier(CLK_LOCAL_MEM_FENCE);
    value += c[g ^ 1];
    barrier(CLK_GLOBAL_MEM_FENCE);
    value += b[g ^ 1] + b[g ^ 8] + c[g ^ 2];
    atomic_add(total, 1);
    out[g] = value;
}
