__kernel void test(__global int *count, __global int *total, __global int *out_before, __global int *out_after)
{
    int g = get_global_id(0), old = count[0], seen;
    out_before[g] = old;
    while ((seen = atomic_cmpxchg(count, old, old + 1)) != old)     // error: race/atomic-read "reaches an output"
        old = seen;
    const int first = total[0];
    int guess = first, found;
    while ((found = atomic_cmpxchg(total, guess, guess + 1)) != guess)  // error: race/atomic-read "reaches an output"
        guess = found;
    out_after[g] = first;
}
