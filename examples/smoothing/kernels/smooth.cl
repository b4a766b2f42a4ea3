// The mean of each sample and its two neighbours. The first and the last sample stand in for the missing ones.
__kernel void smooth(__global const float* samples, __global float* smoothed, int count) {
    const int i = get_global_id(0);
    if (i < count) {
        smoothed[i] = (samples[max(i - 1, 0)] + samples[i] + samples[min(i + 1, count - 1)]) / 3;
    }
}
