// no findings
// options: -D SCALE=3 -DNAME="a b"
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
typedef float4 __attribute__((aligned(4))) loose4;
typedef struct { union { int i; float f; }; struct { short parts[2]; } inner; } Mixed;
enum Mode { OFF, ON = 5 };

Mixed make(int i) { Mixed m = {{i}, {{1, 2}}}; return m; }
int __attribute__((overloadable)) twice(int x) { return 2 * x; }
int __attribute__((overloadable)) twice(float x) { return (int)(3 * x); }

__kernel void test(__global const float *a, __global const uchar *bytes, __global Mixed *mixed, __global int *out)
{
    int g = get_global_id(0), clc = 1, clc_t0 = 2, any = 3, min = 4;
    struct { int x, y; } points[2] = {{g, 1}, {.y = 2}}, *last = &points[1];
    struct Node { struct Node *next; int value; };
    struct Node tail = {0, g}, head = {&tail, 1};
    points[g & 1] = points[0];
    enum Mode mode = g & 1 ? ON : OFF;
    bool seen[2] = {false, g > 3};
    double precise = a[g] * 0.5 + M_PI;
    int sum = clc + clc_t0 + any + min + last->y + mode + seen[g & 1] + (int)precise;
    for (struct Node *node = &head; node; node = node->next)
        sum += node->value;
    sum += make(g).inner.parts[g & 1] + mixed[g].i + twice(g) + twice(a[g]) + sizeof(make(0));
    sum += abs_diff(bytes[g], bytes[0]) * SCALE + as_int((*(__global const loose4 *)(a + g % 4)).y) % 7;
    sum += ((int4)(g)).w + ((float4)(a[g]) * (float4)(2)).x + isnan(NAN) + as_int2((long)g).x + (a[g] < INFINITY);
    sum += convert_int4((float4)(a[g], 1, 2, 3))[g & 3] + (g ?: 9) + ({ int t = g; t * 2; });
    mixed[g] = make(sum);
    mixed[g].inner.parts[1] += 1;
    out[g] = sum;
}
