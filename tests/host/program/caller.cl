kernel void from_files(global int* values) {
    if (next_of(values, get_global_id(0)) == 0) {
        // sources: expect out-of-bounds/object: wrote element
        values[get_global_id(0) + 64] = 1;
    }
}
