__kernel void test(__global float *out, int n, uint u, float zero)
{
    int g = get_global_id(0);
    uchar stored = (uchar)g;
    float sum = stored > 255;           // warning: suspicious "`stored > 255` is always false"
    sum += u < 0;                       // warning: suspicious
    sum += stored <= 255 && g < 0;
    sum += 1 << (g + 17);               // warning: suspicious "32 wraps to 0"
    sum += (uint)g >> (n * 2 - 1);
    float bad = sqrt(zero - 4);         // warning: suspicious "sqrt(-4) is NaN"
    sum += log(bad) + bad / 2;  // with: 10
    sum += ((float2)(1, zero) / zero).x;  // warning: suspicious "0 / 0 is NaN"
    out[g] = sum;
}
