typedef struct { int low, high; } Range;

int twice(int v) { return 2 * (v & 255); }
int first(int a, int b) { return a; }
Range widened(Range r, int by) { return (Range){r.low, r.high + by}; }

__kernel void test(__global const int *a, __global int *out, __global int *out_copies, int n, int zero)
{
    __local int never[8], staged[8];
    int g = get_global_id(0), l = get_local_id(0), sum = 0;
    int decides = never[l];                     // error: uninitialized/used "element 0 of `never`"
    if (decides > n)
        sum = 1;
    int index = never[l] & 7;                   // error: uninitialized/used
    int fetched = a[index];
    int divisor = never[l] | 1;                 // error: uninitialized/used
    int quotient = n / divisor;  // with: 16
    sum += twice(never[l]);                     // error: uninitialized/used
    sum += first(n, never[l]);                  // warning: uninitialized/unused "only copied or dropped"
    int chosen = never[l] + 1;                  // warning: uninitialized/unused
    sum += zero ? chosen : n;
    sum += zero && chosen;
    sum += chosen & zero;
    int replaced = never[l];                    // warning: uninitialized/unused
    replaced = n;
    sum += replaced;
    out_copies[g] = never[l];                   // warning: uninitialized/unused
    {  // triggers: 29
        Range range = {n, never[l]};                // warning: uninitialized/unused
        sum += widened(range, 1).low;
    }
    Range other = {n, n};
    other = widened(other, never[l]);           // error: uninitialized/used
    sum += other.high;
    int one = never[l];                         // error: uninitialized/used
    int another = never[7 - l];                 // error: uninitialized/used
    staged[l] = l == 0 ? one + another : n;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[g] = sum + staged[7 - l];
}
