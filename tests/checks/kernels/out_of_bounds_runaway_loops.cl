// Each work-item takes one loop, since the first runaway uses up its patience.
__kernel void test(__global const int *a, __global int *out, int n, uint zero)
{
    int id = get_global_id(0), bits = 0;
    if (id == 0)
        for (size_t i = 5; i >= 0; i--) bits ^= a[i];  // error: out-of-bounds
    if (id == 1)
        for (ulong i = 0; i < (ulong)zero - 1; i++) bits ^= a[i];  // error: out-of-bounds "element 16 of `a`"
    if (id == 2)
        for (long i = 0; i < n; i--) bits ^= a[i];  // error: out-of-bounds
    if (id == 3)
        for (long i = 0, j = 0; i < n; j++) bits ^= a[j];  // error: out-of-bounds "element 16 of `a`"
    if (id > 3)
        for (uint i = n - 1; i < 16; i--) bits ^= a[i];
    out[id] = bits;
}
