// options: -cl-std=CL3.0
// needs: __opencl_c_read_write_images
// never screened: it updates an image
__kernel void test(__read_write image2d_t out, __global float *sums)
{
    int g = get_global_id(0);
    int2 at = (int2)(g % 4, g / 4);
    if (g != 6)
        write_imagef(out, at, 1.0f);
    barrier(CLK_IMAGE_MEM_FENCE);
    sums[g] = 2 * read_imagef(out, at).x;   // error: uninitialized/used "pixel (2, 1) of `out`"
}
