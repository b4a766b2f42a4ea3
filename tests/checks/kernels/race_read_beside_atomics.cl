__kernel void test(__global int *out, __global int *best, __global int *taken, __global int *total, __global int *count)
{
    int g = get_global_id(0);
    if (*best < g + 1)
        atomic_max(best, g + 1);                            // warning: race/atomic-read
    if (*taken == 0 && atomic_cmpxchg(taken, 0, 1) == 0)    // warning: race/atomic-read
        out[g] = 1;
    {  // triggers: 12
        int seen = *total, expected;
        do {
            expected = seen;
            seen = atomic_cmpxchg(total, expected, expected + 3);   // warning: race/atomic-read
        } while (seen != expected);
        out[g] = seen;
    }
    atomic_inc(count);                                      // error: race/atomic-read "reaches an output"
    if (*count > 3)
        out[g] = 2;
}
