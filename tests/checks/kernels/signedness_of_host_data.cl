int brightness(char c) { return c / 2; }

__kernel void test(__global const char *flipped, __global const uint2 *flipped_words, __global char *out_copy,
                   __global int *out)
{
    int g = get_global_id(0);
    int sum = flipped[g];                       // error: signedness "host `uchar`, kernel `char`"
    sum += brightness(flipped[g]);              // error: signedness
    sum += (int)(float)flipped_words[g].y / 8;  // error: signedness "host `int`, kernel `uint`" error: truncation
    sum += (float)flipped_words[g].x > 0;       // error: signedness "host `int`, kernel `uint`"
    sum += vload4(0, flipped).x > 0;            // error: signedness
    char kept = flipped[g];
    out_copy[g] = kept;
    sum += (flipped[g] & 0xff) + (uchar)flipped[g] + as_uchar(kept) + (flipped[g] >> 4 & 15) + (flipped[g] != 0);
    out[g] = sum;
}
