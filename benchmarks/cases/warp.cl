kernel void warp(global const float* image, global const float2* shifts, global float* warped, int side) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= side || y >= side) {
        return;
    }
    const float2 at = (float2)(x, y) + shifts[y * side + x];
    const int left = (int)floor(at.x), top = (int)floor(at.y);
    float value = 0;
    if (left >= 0 && top >= 0 && left + 1 < side && top + 1 < side) {
        global const float* corner = image + top * side + left;
        value = mix(mix(corner[0], corner[1], at.x - left), mix(corner[side], corner[side + 1], at.x - left), at.y - top);
    }
    warped[y * side + x] = value;
}
