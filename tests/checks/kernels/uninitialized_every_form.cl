// no findings
// needs: cl_khr_fp64
// All that is read from local memory might be unwritten, so each of these forms carries a taint.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef enum { Low, High } Level;
typedef union { uint bits; float value; uchar bytes[4]; } Word;
typedef struct __attribute__((packed)) { char tag; int count; } Packed;
typedef struct { int2 corner; Word words[2]; struct { short depth; } inner; __local const int *from; bool flag; } Box;

Box moved(Box box, int by) { box.corner += by; return box; }
__local const int *pick(__local const int *p, int i) { return i > 3 ? p + i : p; }
bool is_set(Level level) { return level; }
int after_barrier(int v) { barrier(CLK_LOCAL_MEM_FENCE); return v; }
void add_to(int *to, char v) { *to += v; }

__kernel void test(__global int *out, __global float *out_halves, __global int *counts, int4 given, int n)
{
    __local int t[8], total;
    __local float4 v[8];
    __local Packed packed[8];
    int l = get_local_id(0), i, j;
    t[l] = l;
    total = 0;
    v[l] = (float4)(l, 1, 2, 3);
    packed[l] = (Packed){1, l};
    barrier(CLK_LOCAL_MEM_FENCE);
    const int x = t[7 - l], y = x + 1;
    int sum = i = j = x, table[2][2] = {{x}, [1] = {y, x}};
    Word word = {.value = x};
    Box box = {{x, y}, {word}, {x}, t + x, x}, other, third;
    third = other = x & 1 ? moved(box, x) : box;
    sum += moved(other, 1).corner.y + moved(third, y).inner.depth + *box.from + (box.words[0].bytes[3] != 0);
    sum += (x, y) + (i++, --j) + (x ?: y) + ({ int z = x; z + 1; }) + -x + ~x + !x + table[1][x & 1];
    sum += *pick(t, x) + (pick(t, x) != 0 && pick(t, x) - t < n) + is_set((Level)(x & 1)) + packed[x].count;
    given.xy += x;
    int3 three = {x, y, 0};
    three.hi = (int2)(x);
    int4 lanes = (int4)(three, x);
    lanes[x & 3] = y;
    float4 f = v[x];
    f.wzyx.lo *= (float2)(x);
    f = f > 1.0f ? f : -f;
    double2 d = convert_double2(f.odd) + x;
    uchar16 bytes = as_uchar16(lanes << (x & 1));
    float whole, part = fract(f.x, &whole);
    int exponent;
    part += frexp(f.y, &exponent) + exponent + whole + length(f) + normalize(f.xyz).z + mix(f, f, part).x;
    sum += (int)(part + d.y) + any(f > 2.0f && f < 9.0f) + select(x, y, x) + bytes.s4 + given.x + given.w;
    sum += shuffle2(lanes, given, (uint2)(x)).y + as_int3(lanes).z + select(lanes, given, (uint4)(x)).w;
    sum += (int)vload3(0, (__local float *)&v[x]).z + mul24(x, y) + max(lanes, x).s3;
    vstore2(lanes.xy, 0, table[0]);
    add_to(&sum, x);
    for (__local const int *p = t + x; p < t + 8; p++)
        sum += *p;
    switch (x) { case 1: sum++; break; default: sum /= y; }
    atomic_add(&total, x);
    atomic_max(counts + x, y);
    if (t[0] == 0 && after_barrier(x) < n)
        sum += total + table[0][1];
    vstore_half2(f.xy, get_global_id(0), (__global half *)out_halves);
    out[get_global_id(0)] = sum;
}
