// 3x3 Sobel gradients of a square image, 0 on its border, and their length rounded to the nearest integer.
__constant int weights_x[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
__constant int weights_y[3][3] = {{1, 2, 1}, {0, 0, 0}, {-1, -2, -1}};

// A float root can land on the wrong side of a half, and on another side on each device. Integers settle it.
int nearest_root(long square) {
    const long root = (long)sqrt((float)square);
    return (int)(square > root * root + root ? root + 1 : root);
}

__kernel void sobel_magnitude(__global const int* image, __global const int* count, __global int* gradient_x,
                              __global int* gradient_y, __global int* magnitude) {
    const int id = get_global_id(0);
    const int side = nearest_root(count[0]);
    const int row = id / side;
    const int column = id % side;
    int sum_x = 0;
    int sum_y = 0;
    if (row > 0 && column > 0 && row < side - 1 && column < side - 1) {
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                const int pixel = image[(row + dy) * side + column + dx];
                sum_x += weights_x[dy + 1][dx + 1] * pixel;
                sum_y += weights_y[dy + 1][dx + 1] * pixel;
            }
        }
    }
    gradient_x[id] = sum_x;
    gradient_y[id] = sum_y;
    magnitude[id] = nearest_root((long)sum_x * sum_x + (long)sum_y * sum_y);
}
