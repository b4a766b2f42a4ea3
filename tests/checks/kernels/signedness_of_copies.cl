void put(__global char *to, char value)
{
    *to = value;
}

char fetch(__global const uchar *from)
{
    return *from;                       // warning: signedness
}

__kernel void test(__global const uchar *packed_raw, __global char *out_bytes, __global int *out)
{
    int g = get_global_id(0);
    out_bytes[g] = packed_raw[g];       // warning: signedness
    char moved = packed_raw[g];         // warning: signedness
    out_bytes[g] = moved;
    put(out_bytes + g, packed_raw[g]);  // warning: signedness
    char pair[2] = {packed_raw[g], fetch(packed_raw)};  // warning: signedness
    out_bytes[g] = pair[g & 1];
    char computed = packed_raw[g];      // error: signedness
    out_bytes[g] = computed;
    out[g] = computed / 2;
}
