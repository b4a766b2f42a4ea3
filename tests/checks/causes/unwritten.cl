kernel void unwritten(global const int* values, global int* out, global int* out_sums, global int* out_bins) {
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    local int part[8];
    local int bins[16];
#ifdef FIXED
    local int row[8];
    int counts[4] = {0};
    int totals[4] = {0};
    part[lane] = id < 14 ? values[id] : 0;
    for (int i = lane; i < 16; i += get_local_size(0)) {
        bins[i] = 0;
    }
#else
    int row[8];  // cause: "each has its own private `row`" "declare it `local`"
    int counts[4];  // cause: "no first value is given to `counts` and `totals`" "= {0}"
    int totals[4];
    if (id < 14) {  // cause: "turns away store nothing in `part`" "neutral value"
        part[lane] = values[id];
    }
    bins[lane] = 0;  // cause: "a group of 8 writes one element each" "get_local_size"
#endif
    row[lane] = values[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[id % 4] += 1;
    totals[id % 4] = totals[id % 4] + values[id];
    out[id] = row[7 - lane] + (counts[id % 4] ^ totals[id % 4]);
    out_sums[id] = part[7 - lane] + 1;
    out_bins[id] = bins[lane + 8] + 1;
}
