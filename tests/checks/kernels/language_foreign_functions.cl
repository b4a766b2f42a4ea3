// options: -cl-std=CL3.0
// needs: cl_khr_kernel_clock
__kernel void test(__global const int *short_values, __global int *out)
{
    int g = get_global_id(0);
    ulong start = clock_read_device();
    out[g] = short_values[g] + (clock_read_hilo_device().y < start >> 32);  // error: out-of-bounds
    out[g + (sizeof(clock_read_device()) != 8) * 16] = 0;
}
