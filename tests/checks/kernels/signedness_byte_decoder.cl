__kernel void test(__global int *out, int n)
{
    char stream[2] = {-n, 1};
    short word = -n;
    uchar low = stream[0];          // warning: signedness/to-unsigned "-16 stored in `uchar` became 240"
    ushort bits = word;             // warning: signedness/to-unsigned
    uchar high = stream[1];
    uint wide = stream[0];          // error: signedness/sign-change
    out[get_global_id(0)] = (high << 8 | low) + bits + wide % 3;
}
