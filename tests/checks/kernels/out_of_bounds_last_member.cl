typedef struct { int mass; int position[3]; } Body;
typedef struct { int count; int items[1]; } OldList;
typedef union { int words[2]; long whole; } Parts;

__kernel void test(__global const Body *bodies, __global const OldList *old, __global const Parts *parts,
                   __global int *out)
{
    __local Body shared[2];
    int l = get_local_id(0);
    int sum = bodies[0].position[l & 3];  // error: out-of-bounds "element 3 of `bodies[0].position`, which has 3"
    sum += parts[0].words[l % 3];         // error: out-of-bounds "element 2 of `parts[0].words`"
    if (l == 3)
        shared->position[l] = 1;          // error: out-of-bounds "element 3 of `shared->position`"
    sum += bodies[l].position[l % 3] + old->items[l];
    out[get_global_id(0)] = sum;
}
