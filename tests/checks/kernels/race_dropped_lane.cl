__kernel void test(__global int2 *steps, __global int2 *used, __global int *out)
{
    int2 step = steps[0], whole = used[0];
    if (get_global_id(0) == 15) {
        steps[0].x = step.y;                // warning: race/other-lanes
        used[0].x = whole.y;                // error: race
    }
    out[get_global_id(0)] = step.y + whole.x;
}
