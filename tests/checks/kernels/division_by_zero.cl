__kernel void test(__global int *out, int zero, int n)
{
    int g = get_global_id(0);
    int sum = n / zero;                             // error: division-by-zero "16 / 0"
    sum += (uint)n % g;                             // error: division-by-zero
    sum += ((int3)(n) / (int3)(1, 2, g)).x;         // error: division-by-zero "lane 2"
    sum /= g;                                       // error: division-by-zero
    sum += select(0, n / g, g != 0);                // warning: division-by-zero "both arms"
    int2 d = (int2)(g, 1);
    sum += (d != 0 ? n / d : 0).x;                  // warning: division-by-zero
    sum += g ? n / g : 0;
    out[g] = sum + isinf(1.0f / zero);
}
