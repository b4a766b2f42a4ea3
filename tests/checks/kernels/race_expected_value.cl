// options: -cl-std=CL3.0
// needs: __opencl_c_generic_address_space
__kernel void test(__global atomic_int *counting)
{
    __local int matching, differing;
    int g = get_global_id(0);
    if (get_local_id(0) == 0) {
        matching = 99;
        differing = -1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_store(counting + g, 99);
    atomic_compare_exchange_strong(counting + g, &matching, g);
    atomic_compare_exchange_strong(counting + g, &differing, 0);    // error: race/in-group "`differing`"
}
