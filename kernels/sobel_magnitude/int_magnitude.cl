// The gradients are right, and the magnitude is the original's with just enough fixed to compile: it squares in
// int and cuts the root off.
__constant int weights_x[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
__constant int weights_y[3][3] = {{1, 2, 1}, {0, 0, 0}, {-1, -2, -1}};

__kernel void sobel_magnitude(__global const int* image, __global const int* count, __global int* gradient_x,
                              __global int* gradient_y, __global int* magnitude) {
    const int id = get_global_id(0);
    const int side = (int)sqrt((float)count[0]);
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
    const int square_x = sum_x * sum_x;
    const int square_y = sum_y * sum_y;
    const int squares = square_x + square_y;
    magnitude[id] = (int)sqrt((float)squares);
}
