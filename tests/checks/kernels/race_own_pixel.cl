// options: -cl-std=CL3.0
// needs: __opencl_c_read_write_images
// never screened: it updates an image
__kernel void test(__read_write image2d_t unfenced, __read_write image2d_t fenced, __global float4 *out)
{
    int2 at = (int2)(get_global_id(0) % 4, get_global_id(0) / 4);
    write_imagef(unfenced, at, 2 * read_imagef(unfenced, at));
    write_imagef(fenced, at, (float4)(3));
    barrier(CLK_GLOBAL_MEM_FENCE);
    float4 colour = read_imagef(unfenced, at);  // error: race/image-fence "pixel (0, 0) of `unfenced`"
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    out[get_global_id(0)] = colour + read_imagef(fenced, at);
}
