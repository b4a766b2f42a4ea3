kernel void early_return(global const int* values, global int* out) {
    local int tile[8];
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
#ifndef FIXED
    if (id >= 13) {
        return;  // cause: "this `return` keeps some work-items from a barrier" "let them stay"
    }
#endif
    tile[lane] = id < 13 ? values[id] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int other = tile[7 - lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 13) {
        out[id] = other + 1;
    }
}
