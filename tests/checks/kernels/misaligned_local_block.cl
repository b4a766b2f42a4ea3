// options: -cl-std=CL3.0
// needs: cl_intel_subgroup_local_block_io cl_intel_required_subgroup_size
__attribute__((intel_reqd_sub_group_size(8)))
__kernel void test(__global uint *out, __global const uint *counting)
{
    __local uint tile[16] __attribute__((aligned(16)));
    tile[get_local_id(0)] = tile[get_local_id(0) + 8] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = intel_sub_group_block_read(tile + 4) + intel_sub_group_block_read(counting + 1);
    out[get_global_id(0)] = sum + intel_sub_group_block_read(tile + 1);     // error: misaligned "alignment, 16"
}
