// options: -cl-std=CL3.0
// needs: __opencl_c_generic_address_space
int next_of(const int *in_buffer, const int *in_tile, const int *in_variable)
{
    const __global int *element = to_global(in_buffer);
    return element[1] +                     // error: out-of-bounds/object "element 16 of `values`"
           to_local(in_tile)[0] + *to_private(in_variable);
}

__kernel void test(__global const int *values, __global int *out)
{
    __local int tile[8];
    int l = get_local_id(0), g = get_global_id(0);
    tile[l] = l;
    out[g] = next_of(values + g, tile + l, &l);  // triggers: 6
}
