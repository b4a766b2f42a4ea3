__constant float2 outside = (1.0f, 2.0f);
int first(int2 v) { return v.x; }

__kernel void test(__global float4 *out, int n)
{
    __constant float2 inside = (3.0f, 4.0f);
    int g = get_global_id(0), count = 0;
    float4 sum = (1.0f, 2.0f, 3.0f, 4.0f);  // warning: suspicious "every lane of the `float4` gets the last value"
    sum *= (g, 2, 3, 4);                    // warning: suspicious
    sum += (float4)((g, n, 0, 1));          // warning: suspicious
    sum.x += first((g, n));                 // warning: suspicious "`int2`"
    sum += (0.0f, 0.0f, 0.0f, 0.0f);
    sum.xy += (count++, 2.0f);
    sum.xy += ((void)n, 2.0f);
    sum += (float4)(g, n, 0, 1);
    sum.zw += outside + inside;
    out[g] = sum;
}
