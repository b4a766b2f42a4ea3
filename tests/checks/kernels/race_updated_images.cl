// options: -cl-std=CL3.0
// needs: __opencl_c_read_write_images
// never screened: it updates an image
__kernel void test(__read_write image2d_t blurred, __read_write image2d_t fenced, __read_write image2d_t unfenced)
{
    int2 at = (int2)(get_global_id(0) % 4, get_global_id(0) / 4), beside = (int2)(at.x ^ 1, at.y);
    float4 colour = read_imagef(blurred, beside) + read_imagef(fenced, beside) + read_imagef(unfenced, beside);
    write_imagef(blurred, at, colour);      // error: race/in-group "of `blurred`"
    barrier(CLK_GLOBAL_MEM_FENCE);
    write_imagef(unfenced, at, colour);     // error: race/in-group "image fence"
    barrier(CLK_IMAGE_MEM_FENCE);
    write_imagef(fenced, at, colour + read_imagef(fenced, at));
}
