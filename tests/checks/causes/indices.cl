kernel void indices(global const int* heights, global const int* rates, global const int* prices,
                    global const int* zones, global const int* tolls,
#ifdef FIXED
                    global const uchar* packed_table,
#else
                    global const ushort* packed_table,  // cause: "the host's elements are `uchar`" "with `uchar` elements"
#endif
                    global int* out, int count) {
    const int id = get_global_id(0);
    int sum = packed_table[zones[id]];
#ifdef FIXED
    const int before = max(id - 1, 0);
    const int own = id;
    for (int k = 0; k < count; ++k) {
#else
    const int before = id - 1;  // cause: "the index `before` goes outside `heights`" "clamp"
    const int own = get_group_id(0) * 8 + id;  // cause: "the group's offset is added" "`get_global_id` alone"
    for (int k = 0; k <= count; ++k) {  // cause: "`k <= count` lets the index go one past the end of `prices`" "equals"
#endif
        sum += prices[k];
    }
    sum += heights[before];
    sum += rates[own];
    sum += tolls[own];
    out[id] = sum + 100 / (1 + heights[id]);
}
