kernel void extra_work_items(global const int* short_values, global int* short_results, local int* tile) {
    const int id = get_global_id(0);  // cause: "past the end of `short_values` and `short_results`" "must stay"
    const int lane = get_local_id(0);
#ifdef FIXED
    tile[lane] = id < 13 ? short_values[id] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 13) {
        short_results[id] = tile[7 - lane];
    }
#else
    tile[lane] = short_values[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    short_results[id] = tile[7 - lane];
#endif
}
