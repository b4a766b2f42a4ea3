__kernel void test(__global uchar *bytes, __global uchar *same)
{
    size_t g = get_global_id(0) % 8;
    vstore4((uchar4)(255, 0, 128, 7), 0, bytes + g);    // error: race
    vstore4((uchar4)(9), 0, same + g);
    same[g + 1] = 9;
}
