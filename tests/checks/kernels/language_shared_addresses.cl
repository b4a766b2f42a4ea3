// no findings
// One work-item passes an address on, and the others use it.
__constant int table[8] = {3, 1, 4, 1, 5, 9, 2, 6};

__kernel void test(__global int *a, __local int *given, __global int *out)
{
    __local int first[8], second[8];
    __local ulong addresses[4];
    __local int *__local ends[2];
    int l = get_local_id(0), g = get_global_id(0);
    if (l == 0) {
        addresses[0] = (ulong)first;
        addresses[1] = (ulong)table;
        addresses[2] = (ulong)a;
        addresses[3] = (ulong)given;
        ends[0] = first + 8;
        ends[1] = second + 8;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    ((__local int *)addresses[0])[l] = ((__constant int *)addresses[1])[l];
    ((__local int *)addresses[3])[l] = ((__global int *)addresses[2])[g];
    ends[1][-1 - l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[g] = ends[0][-1 - l] + 10 * second[l] + 100 * given[7 - l];
}
