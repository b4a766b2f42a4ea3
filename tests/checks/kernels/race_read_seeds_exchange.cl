__kernel void test(__global int *top, __global int *out_next)
{
    int g = get_global_id(0), head;
    do {  // triggers: 7
        head = top[0];
        out_next[g] = head;
    } while (atomic_cmpxchg(top, head, g + 1) != head); // warning: race/atomic-read
}
