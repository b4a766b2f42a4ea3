__constant int table[4] = {1, 2, 3, 4};

int pick(const int *values, int i)
{
    return values[i];  // error: out-of-bounds "element 3 of `own`, which has 3"
}

__global int *after(__global int *p) { return p + 1; }

__kernel void test(__global int *a, __global int *b, __constant int *c, __local int *given, int n)
{
    __local int tile[8];
    int g = get_global_id(0), l = get_local_id(0), own[3] = {0}, sum = 0;
    tile[l + 1] = 1;            // error: out-of-bounds "wrote element 8 of `tile`, which has 8"
    given[l - 1] = 1;           // error: out-of-bounds "element -1 of `given`"
    sum += table[l];            // error: out-of-bounds "read element 4 of `table`"
    sum += c[n];                // error: out-of-bounds "element 16 of `c`"
    sum += "abc"[l];            // error: out-of-bounds
    sum += pick(own, l);  // triggers: 5
    sum += *after(a + g);       // error: out-of-bounds "element 16 of `a`"
    __global int *p = g & 1 ? a : b;
    p += n;
    sum += *p++;                // error: out-of-bounds "of `b`"
    sum += a[b - a];            // error: out-of-bounds "of `a`"
    __global int *none = 0;
    sum += *none;               // error: out-of-bounds "null pointer"
    sum += (&sum)[l];           // error: out-of-bounds "at byte 4 of `sum`"
    sum += as_short2(c[g + 1]).x;  // error: out-of-bounds "of `c`"
    for (ulong i = 0; a[i] != -1; i++)  // error: out-of-bounds
        sum ^= 1;
    b[g] = sum;
}
