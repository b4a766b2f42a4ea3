void lift(__global int *best, int value)
{
    atomic_max(best, value);                            // warning: race/atomic-read
}

__kernel void test(__global int *counts, __global int *best, __global int *distances, __global int *changed)
{
    int g = get_global_id(0), bin = 1 + g / 8;
    atomic_inc(&counts[bin]);                           // error: race/atomic-read "reaches an output"
    if (g % 8 == 0)
        atomic_add(&counts[0], counts[bin]);
    if (best[1 + g / 8] < g + 9)
        lift(best + bin, g + 9);  // triggers: 3
    if (distances[bin] < g + 9) {
        atomic_max(&distances[bin], g + 9);             // error: race/atomic-read "reaches an output"
        *changed = 1;
    }
}
