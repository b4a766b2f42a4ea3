__kernel void test(__global const int *in, __global int *out, int zero)
{
    int g = get_global_id(0), wide = (1 << 23) + in[g];
    int sum = mul24(wide, 3);                              // warning: overflow "multiplies 8,388,608 by 3"
    sum ^= mad24(3u, (uint)wide * 2, 1u);                  // warning: overflow "`mad24` multiplies 3 by 16,777,216"
    sum ^= mul24((int2)(1, -wide - 1), (int2)(5, 5)).y;    // warning: overflow "in lane 1"
    sum ^= mul24((uint)wide, 3u) ^ mul24(-(1 << 23) + in[g], 3) ^ mul24(wide, zero) ^ mad24(in[g], 3, wide);
    out[g] = sum;
}
