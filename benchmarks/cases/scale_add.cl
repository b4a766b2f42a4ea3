__kernel void scale_add(__global const float* x, __global const float* y, __global float* sum, float gain, int count) {
    const int i = get_global_id(0);
    if (i < count) {
        sum[i] = gain * x[i] + y[i];
    }
}
