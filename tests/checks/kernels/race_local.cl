__kernel void test(__global int *out, __local int *given)
{
    __local int tile[8], other[8], fenced[8];
    volatile __local int sum, flag, count, last;
    int l = get_local_id(0), value = 0;
    tile[l] = given[l] = other[l] = fenced[l] = 0;
    sum = flag = count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[l] = l;                    // error: race "on line 10"
    value += tile[7 - l];
    value += given[(l + 1) % 8];
    given[l] = l;                   // error: race "on line 11"
    sum += l;                       // error: race
    last = l;                       // error: race
    if (!flag)
        flag = 1;                   // warning: race
    atomic_inc(&count);             // error: race "not atomic"
    value += count;
    other[l] += l;
    fenced[l] = l;                  // error: race "local fence"
    barrier(CLK_GLOBAL_MEM_FENCE);
    value += fenced[7 - l];
    out[get_global_id(0)] = value;
}
