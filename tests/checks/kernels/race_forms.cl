__kernel void test(__global int *a, __global int *b, __global int *c, __global int *d, __global int4 *e, __global uchar *f,
                   __global int *h, __global int *i2, __global int *out, int n, __local int *t, __local int *u)
{
    int g = get_global_id(0), l = get_local_id(0), s = 0;
    __local int one, flag, total;
    a[0] = 5;
    b[0] = g;  // error: race
    c[g / 2] += 1;  // error: race
    if (!d[0]) d[0] = 1;  // warning: race
    if (g & 1) e[g / 2].x = g; else e[g / 2].y = g;  // warning: race
    f[g] = g;
    atomic_inc(h);  // error: race
    s += h[0];
    i2[g] = g;  // warning: race
    one = 1;
    if (l == 0) flag = 0, total = 0;
    t[l] = l;
    u[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    s += i2[g ^ 1] + one + t[7 - l];
    atomic_add(&total, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    s += total;
    u[l] = l;  // error: race
    mem_fence(CLK_LOCAL_MEM_FENCE);
    s += u[l ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    t[l] = g;  // error: race
    barrier(CLK_GLOBAL_MEM_FENCE);
    s += t[l ^ 1];
    out[g] = s;
}
