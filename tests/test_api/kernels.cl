__kernel void scale(__global const float* values, __global float* scaled, float gain) {
    const int i = get_global_id(0);
    scaled[i] = gain * values[i];
}

typedef struct {
    char tag;
    float2 position;
} Marker;

__kernel void move(__global Marker* markers, Marker by, __local float2* tile, __global int* spare) {
    const int i = get_global_id(0);
    tile[get_local_id(0)] = by.position * FACTOR;
    spare[i] = by.tag;
    markers[i].position += tile[get_local_id(0)];
    markers[i].tag = spare[i];
}

__kernel void spin(volatile __global const int* flag) {
    while (*flag == 0) {
    }
}
