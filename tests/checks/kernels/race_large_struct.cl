typedef struct { char tag; int words[40]; float3 point; } Block;

__kernel void test(__global Block *differing, __global Block *same)
{
    Block block = {1};
    *same = block;
    block.words[39] = get_global_id(0);
    *differing = block;                     // error: race
}
