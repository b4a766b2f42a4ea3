typedef struct __attribute__((packed)) { char tag; int value; } Packed;

__kernel void test(__global uchar *bytes, __global float *a, __global int *out)
{
    int g = get_global_id(0);
    uchar own[8] = {0};
    int sum = *(__global int *)(bytes + g % 4);         // error: misaligned "at byte 1 of `bytes`"
    sum += (int)((__global float4 *)(a + 2))->x;        // error: misaligned "16"
    *(short *)(own + 1) = 1;                            // error: misaligned "wrote"
    sum += *(int *)(own + 4) + *(__global int *)(bytes + 4 * (g & 3));
    sum += (int)vload4(0, a + 1).x + ((__global Packed *)bytes)[1].value;
    out[g] = sum;
}
