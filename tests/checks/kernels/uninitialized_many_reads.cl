// With more reads than a 32-bit taint tells apart.
#define FOUR(x) x + x + x + x

__kernel void test(__global int *out)
{
    __local int set[8], never[8];
    int l = get_local_id(0);
    set[l] = l;
    int dropped = never[l];                     // warning: uninitialized/unused
    int sum = FOUR(FOUR(set[l])) + FOUR(set[l]) + FOUR(set[l]) + FOUR(set[l]) + set[l];
    out[get_global_id(0)] = sum + never[l];     // error: uninitialized/used
}
