// no findings
// Each argument of a built-in is evaluated once.
#define ONCE(value) (calls = calls * 3 + __LINE__, value)
__constant sampler_t bare = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

__kernel void test(__global float *a, __global uint *out, __read_only image2d_t source, __write_only image2d_t target)
{
    int g = get_global_id(0), exponent;
    uint calls = 0;
    float own[4], cosine;
    barrier(ONCE(CLK_LOCAL_MEM_FENCE));
    mem_fence(ONCE(CLK_GLOBAL_MEM_FENCE));
    vstore2(ONCE(vload2(0, a)), 0, own);
    vstore2(vload2(ONCE(0), a), 1, own);
    vstore2(vload2(0, ONCE(a)), 0, own);
    vstore2((float2)(1, 2), ONCE(0), own);
    vstore2((float2)(1, 2), 0, ONCE(own));
    vload_half(ONCE(0), (__global half *)a);
    sincos(ONCE(1.0f), &cosine);
    frexp(2.0f, ONCE(&exponent));
    prefetch(ONCE(a), 1);
    sqrt(ONCE(a[g]));
    pow(a[1], ONCE(a[2]));
    convert_uchar(ONCE(g));
    convert_int(ONCE(a[g]));
    mul24(ONCE(exponent), g);
    mad24(g, exponent, ONCE(g));
    as_float(ONCE(g));
    select(1, 2, ONCE(g));
    read_imagef(source, bare, ONCE((int2)(g & 3, 0)));
    write_imagef(target, ONCE((int2)(g & 3, g / 4)), (float4)1);
    write_imagef(target, (int2)(g & 3, g / 4), ONCE((float4)1));
    out[g] = calls;
}
