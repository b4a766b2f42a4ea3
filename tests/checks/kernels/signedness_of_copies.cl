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
    {  // triggers: 19
        char pair[2] = {packed_raw[g], 0};  // warning: signedness
        out_bytes[g] = pair[g & 1];
    }
    {  // triggers: 8
        char fetched[2] = {0, fetch(packed_raw)};
        out_bytes[g] = fetched[g & 1];
    }
    char computed = packed_raw[g];      // error: signedness
    out_bytes[g] = computed;
    out[g] = computed / 2;
}
