__kernel void test(__global long *out, int n, uint u)
{
    int g = get_global_id(0), minus = -n;
    uchar bright = 184 + n;
    char wrong = bright;            // error: signedness "200 stored in `char` became -56"
    char dark = -40 - n;
    ushort widened = dark;          // error: signedness
    uchar2 packed = {dark, 0};      // warning: signedness
    long sum = minus / u;           // error: signedness "-16 became 4,294,967,280"
    sum += (g - 1) % get_global_size(0);  // error: signedness
    sum += minus < u;               // warning: signedness "`minus < u` is false"
    sum += u > g;
    sum += minus * u;               // warning: signedness "instead of -256"
    sum += (u + 1) + minus;
    int serial = u + 0x7ffffff0u;   // warning: signedness
    int difference = u - 20u;
    uint index = get_global_id(0) + minus, copy = minus;
    out[g] = sum + wrong + as_ushort(packed) + widened + serial + difference + (index ^ copy) + (u == -1);
}
