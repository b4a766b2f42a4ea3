#include "stage.hpp"

// A scenario's name in an expectation limits it to that scenario.
const char* const stage::kernelSource = R"(
kernel void mark(global int* cells, int first, int step) {
    if (step != 0) {
        // access: expect api-misuse/read-only-written: wrote `cells`, whose buffer was created with CL_MEM_READ_ONLY
        // history: expect out-of-bounds/object: `cells`
        cells[first + step * get_global_id(0)] = 1;
    }
}

kernel void add_one(global const int* from, global int* to) {
    const size_t i = get_global_id(0);
    // access: expect api-misuse/write-only-read: read `from`
    // history: expect uninitialized/used: element 16 of `from`
    to[i] = from[i] + 1;
}

kernel void sum(global const int* terms, global int* total) {
    // history: expect uninitialized/used: element 0 of `terms`
    // history: expect out-of-bounds/object: of `total`, which has 2
    total[get_global_id(0)] = terms[0] + 1;
}

kernel void staged(global int* cells, local int* tile) {
    // history: expect out-of-bounds/object: `tile`
    tile[get_local_id(0)] = cells[get_global_id(0)];
}

kernel void spin(volatile global int* flag) {
    while (*flag == 0) {
    }
}

kernel void brighten(read_only image2d_t dark, write_only image2d_t bright) {
    const int2 at = (int2)(get_global_id(0), 0);
    // history: expect uninitialized/used: pixel (0, 0) of `dark`
    write_imageui(bright, at, read_imageui(dark, at) + 1);
}

kernel void second_row(read_only image2d_t patchwork, global uint* reds) {
    // history: expect uninitialized/used: pixel (7, 1) of `patchwork`
    reds[get_global_id(0)] = 1 + read_imageui(patchwork, (int2)(get_global_id(0), 1)).x;
}

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void scale(global float* values, float factor, uint years, local float* tile, sampler_t sampler) {
    values[get_global_id(0)] *= factor * years;
}
)";
