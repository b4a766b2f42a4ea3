// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size cl_intel_subgroups
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global const uint *values, __global uint *out, __global uint *out_racing, __global uint *out_blank,
                   __global uint *out_used, __global uint *out_beyond, __global uint *out_askew)
{
    uint first = get_global_id(0) - get_sub_group_local_id();
    uint2 pair = intel_sub_group_block_read2(values + first);   // error: out-of-bounds/object "element 16 of `values`"
    pair.x += intel_sub_group_block_read(out_blank + first);    // error: uninitialized/used
    out_used[get_global_id(0)] = pair.x;
    intel_sub_group_block_write(out + first + 1, pair.x);       // error: out-of-bounds/object error: misaligned
    intel_sub_group_block_write(out_beyond + first + 4, first); // error: out-of-bounds/object
    if (first == 0)
        intel_sub_group_block_write(out_askew + 1, first);      // error: misaligned
    intel_sub_group_block_write(out_racing + first % 8, first); // error: race/across-groups
    intel_sub_group_block_read(values + get_local_id(0));       // error: barrier-divergence/arguments-differ
}
