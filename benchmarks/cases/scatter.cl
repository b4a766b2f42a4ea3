kernel void scatter(global const float* values, global const int* places, global float* placed) {
    const size_t id = get_global_id(0);
    placed[places[id]] = values[id];
}
