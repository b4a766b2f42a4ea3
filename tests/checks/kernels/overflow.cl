__kernel void test(__global int *a, __global long *out, int n)
{
    int g = get_global_id(0), big = INT_MAX - 15 + a[g], low = -big - 1;
    long wide = LONG_MAX - n;
    ulong sum = big + 1;                    // error: overflow "2,147,483,647 + 1 is 2,147,483,648"
    sum += low - 1;                         // error: overflow
    sum += big * g;                         // error: overflow
    sum += -low;                            // error: overflow "-(-2,147,483,648)"
    sum += low / (n - 17);                  // error: overflow
    sum += wide * 2;                        // error: overflow "`long`"
    sum += ((int4)(0, 0, big, 0) + 1).z;    // error: overflow "lane 2"
    sum += ((char2)(100) * (char2)((char)g)).x;  // error: overflow "`char`"
    sum += mad24(n << 18, n << 5, 0);       // error: overflow
    int counter = big;
    counter++;                              // error: overflow
    big += n;                               // error: overflow
    for (int i = INT_MAX - 1; i <= INT_MAX - 16 + n && i > 0; i++)  // error: overflow
        sum++;
    char small = 127;
    sum += (small + small + small) + (low << 4) + (uint)big * 9u + atomic_add(a + g, INT_MAX);
    out[g] = (long)sum + 0 * counter;
}
