// With a large gain, every work-item stores a value that does not fit.
__kernel void brighten(__global const int* levels, __global short* brightened, int gain) {
    const int i = get_global_id(0);
    brightened[i] = levels[i] * gain;
}
