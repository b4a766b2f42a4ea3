__kernel void test(__write_only image2d_t image, __read_only image2d_t source)
{
    int2 at = (int2)(get_global_id(0) % 4, get_global_id(0) / 4), partly;
    float4 colour;
    colour.xyz = 1;
    write_imagef(image, at, 2 * colour);        // error: uninitialized/used "lane 3 of `colour`"
    partly.x = 0;
    read_imagef(source, partly);                // error: uninitialized/used "lane 1 of `partly`"
}
