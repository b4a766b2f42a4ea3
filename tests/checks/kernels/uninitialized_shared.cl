__kernel void test(__global int *out, __global int4 *out_vectors, __global int *out_counts, __global int *out_sums,
                   __local int *given)
{
    __local int tile[8], total;
    int g = get_global_id(0), l = get_local_id(0), sum = 0;
    if (l < 7)
        tile[l] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[7 - l];         // error: uninitialized "element 7 of `tile`"
    sum += given[l];            // error: uninitialized "`given`"
    sum ^= atomic_inc(&total);  // error: uninitialized "`total`"
    out_vectors[g].xy = 1;
    int4 copy = out_vectors[g];  // harmless
    sum += copy.x;
    sum += out_vectors[g].w;    // error: uninitialized "lane 3 of element 0"
    atomic_xchg(out_counts + g, 1);
    out_sums[g] = sum;
    out[g] += sum;              // error: uninitialized "element 0 of `out`"
}
