kernel void races(global const int* values, global int* out) {
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    local int tile[8];
    local int tree[8];
    local int bins[2];
    local int mirror[8];
#ifdef FIXED
    int fee[2];
#else
    local int fee[2];  // cause: "keeps its own values in `local` memory" "remove `local`"
#endif
    fee[0] = values[id] * 3;
    fee[1] = fee[0] + 1;
    int sum = fee[0] + fee[1];

    tree[lane] = values[id];
    if (lane < 2) {
        bins[lane] = 0;
    }
    for (int pass = 0; pass < 2; ++pass) {  // cause: "two passes race on `tile`" "at the end of the loop's body"
        tile[lane] = values[id] + pass;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[7 - lane];
#ifdef FIXED
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
    for (int gap = 4; gap > 0; gap /= 2) {  // cause: "two passes race on `tree`" "outside `if (lane < gap)`"
        if (lane < gap) {
            tree[lane] += tree[lane + gap];
        }
#ifdef FIXED
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
    mirror[lane] = id;
#ifdef FIXED
    atomic_add(&bins[values[id] % 2], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    bins[values[id] % 2] += 1;  // cause: "read, change and store one value at once in `bins`" "atomic_add"
    barrier(CLK_GLOBAL_MEM_FENCE);  // cause: "lacks `CLK_LOCAL_MEM_FENCE`" "to its flags"
#endif
    out[id] = sum + mirror[7 - lane];
}
