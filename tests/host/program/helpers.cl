// The host joins this file and caller.cl.

int next_of(global const int* values, size_t i) {
    // sources: expect out-of-bounds/object: read element 64
    return values[i + 1];
}
