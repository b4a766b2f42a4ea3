uchar narrow(int value)
{
    return value;                       // error: truncation "612 stored in `uchar` became 100"
}

__kernel void test(__global int *out, int n, float f)
{
    int g = get_global_id(0), big = 596 + n, left = get_global_id(0) - 1;
    uchar bits = big >> 1;              // warning: truncation
    ushort low = (uint)big * 1000u;     // warning: truncation
    uchar total = 250;
    total += n;                         // warning: truncation
    short sample = 32760;
    sample += n;                        // error: truncation
    char c = 127;
    c++;                                // error: truncation
    int cut = (long)big << 32 | 1;      // warning: truncation
    int huge = f * 1e9f;                // error: truncation "does not fit in `int`"
    uchar cast = (uchar)(f * 16);       // error: truncation "256"
    uint below = -f;                    // error: truncation
    uchar2 lanes = convert_uchar2_rte((float2)(1, f + 239.6f));  // error: truncation "lane 1"
    int scaled = n;
    scaled *= 1e9f;                     // error: truncation
    uchar meant = (uchar)big, constant_ = 300, mask = g ? -1 : 0, edge = f + 239.9f, tiny = -f / 32;
    bool truth = big << 8;
    int narrowed = narrow(big);  // triggers: 3
    out[g] = narrowed ^ bits ^ low ^ total ^ sample ^ c ^ cut ^ huge ^ cast ^ (int)below ^ lanes.x ^ scaled ^ left ^
             meant ^ constant_ ^ mask ^ edge ^ tiny ^ truth ^ convert_uchar_sat(f * 99);
}
