// options: -cl-std=CL3.0
// needs: __opencl_c_subgroups cl_intel_required_subgroup_size
__attribute__((intel_reqd_sub_group_size(4)))
__kernel void test(__global int *out, __global int *shared)
{
    __local int lockstep[8], across[8], unfenced[8], reused[8];
    int l = get_local_id(0), g = get_global_id(0), sum = 0;
    lockstep[l] = across[l] = unfenced[l] = reused[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    lockstep[l] = l;                        // error: race/in-sub-group "`sub_group_barrier`"
    sum += lockstep[l ^ 1];
    across[l] = l;                          // error: race/in-group
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    sum += across[l ^ 4];
    unfenced[l] = l;                        // error: race/in-sub-group
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    sum += unfenced[l ^ 1];
    shared[g] = l;                          // warning: race/local-fence
    for (int round = 0; round < 2; round++) {
        reused[l] = l + round;              // error: race/in-sub-group
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        sum += reused[l ^ 1];
    }
    out[g] = sum + shared[g ^ 1];
}
