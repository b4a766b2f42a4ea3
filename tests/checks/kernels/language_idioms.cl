// needs: cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct Ray { float3 o, d; struct { int id; uchar tag[2]; } info; } Ray;
typedef enum { RED, GREEN = 4 } Colour;
typedef float Mat[2][2];
typedef struct __attribute__((packed)) { char c; int i; } Packed;
__constant sampler_t smp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__constant float3 up = (float3)(0, 1, 0);
__attribute__((overloadable)) int twice(int v) { return 2 * v; }
__attribute__((overloadable)) float twice(float v) { return 2 * v; }
inline uint rng(uint *state) { return *state = *state * 1664525u + 1013904223u; }
static void swap(int *x, int *y) { *x ^= *y; *y ^= *x; *x ^= *y; }
Ray bounce(Ray r) { r.d = -r.d; r.info.id++; return r; }
float det(Mat m) { return m[0][0] * m[1][1] - m[0][1] * m[1][0]; }
float4 fetch(read_only image2d_t im, sampler_t s, int2 at) { return read_imagef(im, s, at); }
void add_float(volatile __global float *p, float v)
{
    union { uint u; float f; } old, next;
    do { old.f = *p; next.f = old.f + v; } while (atomic_cmpxchg((volatile __global uint *)p, old.u, next.u) != old.u);  // warning: race
}
__kernel void test(__global int *a, __global float *f, __global uchar *bytes, read_only image2d_t im, __global int *out, int n)
{
    size_t g = get_global_id(0);
    uint seed = g;
    int x = g, y = 3, min = 2, step = 1, clc = 4;
    swap(&x, &y);
    Ray r = {.o = up, .d = (float3)(1.f), .info = {1, {2, 3}}}, rs[2] = {r, r};
    rs[g & 1] = bounce(rs[1]);
    Mat m = {{1, 2}, {3, 4}};
    Colour c = g & 1 ? RED : GREEN;
    int8 v = (int8)((int4)(x), (int2)(y), 1, 2);
    v.even.hi = v.lo.zx;
    v.s07 += 1;
    v = v > 2 ? v : -v;
    uchar lo = rng(&seed) & 0xff, hi = seed >> 24;
    int w = ({ int q = x; q * 2; });
    double dd = 0.1 * n;
    int i = n, k = 0;
    while (i --> 0) k += i % 3 ? : 7;
    for (int j = 0, *p = &k; j < 2; ++j, ++*p) ;
    switch (x) { default: k++; case 1 ... 2: k++; break; case 9: { int z = 1; k += z; } }
    char sgn = x < y ? -1 : 1;
    ushort px = bytes[g] << 8 | bytes[15 - g];
    float e; int ex; e = frexp(8.f, &ex);
    add_float(f, 1);  // triggers: 19
    out[g] = min + step + clc + twice(x) + twice(1.f) + rs[0].info.id + rs[1].d.x + det(m) + c + v.s4 + lo + hi + w + dd + k + sgn + px + e + ex +
             ((__global Packed *)bytes)[1].i % 7 + fetch(im, smp, (int2)(-3, 9)).x + sizeof(Ray) + 'a' + (x, y) + !!a + as_int2(7L).x + shuffle((int4)(x), (uint2)(0, 1)).y;
}
