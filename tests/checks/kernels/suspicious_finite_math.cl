// options: -cl-finite-math-only
__kernel void test(__global const float *a, __global float *out)
{
    int g = get_global_id(0);
    float ratio = 1.0f / a[g];                  // warning: suspicious/finite-math "this division gives inf"
    float safe = 1.0f / (a[g] + 1.0f) + sqrt(a[g]);
    out[g] = isfinite(safe) ? safe : ratio;
}
