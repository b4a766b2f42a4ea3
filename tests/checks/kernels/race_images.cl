void put(__write_only image2d_t image, int2 at, float value)
{
    write_imagef(image, at, value);                         // error: race "pixel (0, 0) of `halved`"
}

__kernel void test(__write_only image2d_t halved, __write_only image2d_t own, __write_only image2d_t cleared)
{
    int g = get_global_id(0);
    put(halved, (int2)(g % 4 / 2, g / 4), g);  // triggers: 3
    put(own, (int2)(g % 4, g / 4), g);
    write_imagef(cleared, (int2)(1, 2), 0.0f);
}
