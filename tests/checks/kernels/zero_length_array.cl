// no findings
typedef struct { int count; int items[0]; } GnuList;

__kernel void test(__global const int *raw, __global int *out)
{
    out[get_global_id(0)] = ((__global const GnuList *)raw)->items[get_local_id(0)];
}
