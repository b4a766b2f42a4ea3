// options: -cl-std=CL3.0
// needs: cl_intel_subgroups cl_intel_required_subgroup_size
__attribute__((intel_reqd_sub_group_size(16)))
__kernel void test(__global uint *out, __global const uint *counting)
{
    out[get_global_id(0)] = intel_sub_group_block_read(counting);   // error: barrier-divergence/partial-sub-group "8 of 16"
}
