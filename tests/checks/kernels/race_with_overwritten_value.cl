__kernel void test(__global int *out)
{
    __local int flag;
    int l = get_local_id(0);
    if (l == 0)
        flag = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) {
        flag = 1;
        flag = 2;
    }
    if (l == 7)
        flag = 2;                           // error: race/in-group
    out[get_global_id(0)] = l;
}
