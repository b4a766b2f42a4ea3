void stage(__local char *tile, __global const char *from, int l) { tile[l] = from[l]; }  // error: signedness

__kernel void test(__global const char *flipped, __global char *out_copy, __global int *out)
{
    __local char summed[8], by_helper[8], by_copy[8], by_vector[16], updated[8], passed_on[8], masked[8];
    __local uchar fixed[8];
    int g = get_global_id(0), l = get_local_id(0);
    summed[l] = flipped[g];                                             // error: signedness "host `uchar`, kernel `char`"
    stage(by_helper, flipped, l);  // triggers: 1
    event_t e = async_work_group_copy(by_copy, flipped, 8, 0);          // error: signedness
    vstore2(vload2(l, flipped), l, by_vector);                          // error: signedness
    updated[l] = flipped[g];                                            // error: signedness
    updated[l] /= 2;  // with: 12
    passed_on[l] = flipped[g];
    masked[l] = flipped[g];
    fixed[l] = (uchar)flipped[g];
    wait_group_events(1, &e);  // with: 10
    barrier(CLK_LOCAL_MEM_FENCE);
    out_copy[g] = passed_on[7 - l];
    int sum = summed[7 - l];  // with: 8
    sum += by_helper[l];  // with: 1
    sum += by_copy[l];  // with: 10
    sum += vload2(0, by_vector).y;  // with: 11
    out[g] = sum + (masked[l] & 0xff) + fixed[l];
}
