int same(int value)
{
    return value;
}

__kernel void test(__global float *out, __global int *counting, int zero)
{
    int g = get_global_id(0), j = zero + 1, t[8] = {0}, *p = t;
    int sum = t[j] + j++;                       // warning: suspicious/unsequenced "`j++` changes `j`"
    t[j] = j--;                                 // warning: suspicious/unsequenced
    j = j++;                                    // warning: suspicious/unsequenced
    *p++ = *p;                                  // warning: suspicious/unsequenced
    j = same(j++);
    sum += j++ < 2 && t[j] == 0 ? j-- : j;
    sum += (j = zero, t[j]);
    for (int i = 0; (j = i) < 2; i++, j--)
        t[i + 1] = sum += 1;
    float x = clamp((float)g, 10.0f, 5.0f);     // warning: suspicious/undefined-arguments "minimum 10 is above its maximum 5"
    x += clamp((int2)g, (int2)(0, 1), (int2)zero).y;    // warning: suspicious/undefined-arguments "in lane 1"
    x += smoothstep(zero, 0.0f, x);             // warning: suspicious/undefined-arguments "edge"
    out[g] = x + sum + clamp(g, zero, zero) + smoothstep(zero, 1.0f, x);
}
