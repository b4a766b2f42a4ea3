typedef struct { int a[2]; int b[2]; } Two;
typedef struct { int n; int tail[1]; } Flex;
int sum(const int *p, int n) { int s = 0; while (n--) s += *p++; return s; }  // error: out-of-bounds
__constant int table[3] = {1, 2, 3};
__kernel void test(__global int *a, __global Two *two, __global float4 *v, __global uchar *bytes, __constant int *c,
                   __global int *out, int n, int zero, __local int *t)
{
    int g = get_global_id(0), l = get_local_id(0), s = 0, own[3] = {0}, m[2][2] = {{0}};
    s += sum(own, 4);  // triggers: 3
    s += two[g].a[2 + zero];  // error: out-of-bounds
    s += m[0][2 + zero];  // error: out-of-bounds
    s += (&m[0][0])[3 + zero];
    s += table[l % 4];  // error: out-of-bounds
    s += c[g + 1];  // error: out-of-bounds
    s += ((__global Flex *)a)->tail[5 + zero];
    s += ((__global int4 *)a)[g / 3].x;  // error: out-of-bounds
    s += *(__global int *)(bytes + 1 + zero);  // error: misaligned
    s += ((__global float4 *)((__global float *)v + 1))->y;  // error: misaligned
    s += vload4(0, a + 1).x + vload3(4, a).x;
    s += vload3(5, a).x;  // error: out-of-bounds
    s += (g + 1)[a];  // error: out-of-bounds
    s += select(0, a[g - 1], g > 0);  // error: out-of-bounds
    s += g > 0 ? a[g - 1] : 0;
    s += g < 15 && a[g + 1];
    uint u = g - 1;
    s += a[u];  // error: out-of-bounds
    __global int *end = a + 16;
    s += end[-1] + (end - a);
    prefetch(a + 100, 4);
    t[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(t + l + 1, 1);  // error: out-of-bounds
    s += ((float *)&s)[zero + 1];  // error: out-of-bounds
    float4 q = 0;
    s += ((float *)&q)[3];
    s += q[4 + zero];  // error: out-of-bounds
    int *row = m[1];
    s += row[2 + zero];  // error: out-of-bounds
    a[g + 1];  // error: out-of-bounds
    out[g] = s;
}
