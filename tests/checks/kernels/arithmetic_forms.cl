#define SQ(x) ((x) * (x))
#define AT(a, i) a[SQ(i)]
int neg(int v) { return -v; }  // error: overflow
__kernel void test(__global int *a, __global long *out, int n, int zero)
{
    int g = get_global_id(0);
    long s = AT(a, g);  // error: out-of-bounds
    int low = INT_MIN + zero;
    s += neg(low);  // triggers: 3
    s += low / (zero - 1);  // error: overflow
    s += low % (zero - 1);  // error: overflow
    s += abs(low);
    long wide = n * 0x10000000;  // error: overflow
    s += mad24(n, n, INT_MAX);  // error: overflow
    int up = INT_MAX + zero;
    up++;  // error: overflow
    low--;  // error: overflow
    short h = 32767 + zero;
    h++;  // error: truncation
    uchar c = 255 + zero;
    c++;  // warning: truncation
    char4 v = (char4)(100 + zero);
    v = v + v;  // error: overflow
    short2 w = (short2)(200 + zero);
    w *= w;  // error: overflow
    uchar4 uv = (uchar4)(200 + zero);
    uv += uv;
    s += 1 << (n + 15);
    s += 1 << (n + 16);  // warning: suspicious
    s += (int)(1e10f + zero);  // error: truncation
    s += (uchar)(-1.0f + zero);  // error: truncation
    s += (uchar)(-0.5f + zero);
    s += convert_uchar(300 + zero);
    s += convert_uchar_sat(300.f + zero);
    float f = 1.0f / zero;
    s += (int)f;  // error: truncation
    int acc = 1;
    acc *= 1e10f;  // error: truncation
    bool b = n * 100;
    s += b + isnan(0.0f / zero);  // warning: suspicious
    out[g] = (s & 255) + (wide & 1) + (up & 1) + (low & 1) + h + c + v.x + w.x + uv.x + (acc & 1);
}
