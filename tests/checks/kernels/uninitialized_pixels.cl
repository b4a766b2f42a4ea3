__constant sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__kernel void test(__read_only image2d_t out_blank, __read_only image2d_t filled, __global float *sums)
{
    int g = get_global_id(0);
    float sum = read_imagef(filled, (int2)(1, 2)).x + read_imagef(out_blank, scaled, (float2)(2, 0)).x;
    sum += read_imagef(out_blank, (int2)(1, 2)).x;                  // error: uninitialized/used "pixel (1, 2) of `out_blank`"
    sum += read_imagef(out_blank, scaled, (float2)(0.8f, 0.3f)).y;  // error: uninitialized/used "pixel (3, 1)"
    float4 dropped = read_imagef(out_blank, (int2)(0, 0));          // warning: uninitialized/unused
    sums[g] = g < 16 ? sum : dropped.x;
}
