// no findings
// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size cl_intel_subgroups
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global const uint *values, __global uint *out)
{
    if (get_group_id(0) != 0)
        return;
    uint first = 8 * get_sub_group_id();
    uint2 pair = intel_sub_group_block_read2(values + first);
    intel_sub_group_block_write2(out + first, pair.yx + intel_sub_group_shuffle_xor(pair.x, 1));
}
