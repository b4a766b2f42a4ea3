__constant sampler_t clamping = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__constant sampler_t bare = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

float4 fetch(__read_only image2d_t image, sampler_t sampler, float x)
{
    return read_imagef(image, sampler, (float2)(x, 0));  // error: out-of-bounds "x = -1"
}

__kernel void test(__read_only image2d_t source, __write_only image2d_t target, sampler_t given)
{
    int g = get_global_id(0);
    float4 sum = read_imagef(source, clamping, (int2)(g, g));
    sum += read_imagef(source, bare, (int2)(0, g));  // error: out-of-bounds "y = 4, where the image has size 4"
    sum += read_imagef(source, (int2)(g, 0));        // error: out-of-bounds "x = 4"
    sum += fetch(source, given, g - 0.5f);  // triggers: 6
    write_imagef(target, (int2)(g, 0), sum);         // error: out-of-bounds "`write_imagef` wrote"
}
