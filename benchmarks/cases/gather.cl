kernel void gather(global const float* table, global const int* indices, global float* picked) {
    const size_t id = get_global_id(0);
    picked[id] = table[indices[id]];
}
