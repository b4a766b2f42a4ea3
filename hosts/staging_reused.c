// Each row is put together in one array and written without blocking, so a row can change before it has left.
#include "setup.h"

static const char* source =
    "kernel void add_rows(global int* grid, int width) {\n"
    "    const int x = get_global_id(0);\n"
    "    grid[x] += grid[width + x];\n"
    "}\n";

int main(void) {
    enum { WIDTH = 64, ROWS = 2 };
#ifdef FIXED
    const cl_bool blocks = CL_TRUE;
#else
    const cl_bool blocks = CL_FALSE;
#endif
    int row[WIDTH];
    const int width = WIDTH;
    set_up();
    cl_kernel kernel = build_kernel(source, "add_rows");
    cl_mem grid = clCreateBuffer(context, CL_MEM_READ_WRITE, ROWS * sizeof row, NULL, NULL);
    for (int y = 0; y < ROWS; ++y) {
        for (int x = 0; x < WIDTH; ++x) {
            row[x] = 100 * y + x + 1;
        }
        const size_t at = y * sizeof row;
        clEnqueueWriteBuffer(queue, grid, blocks, at, sizeof row, row, 0, NULL, NULL);  // finding host-memory/changed
    }
    const size_t items = WIDTH;
    clSetKernelArg(kernel, 0, sizeof grid, &grid);
    clSetKernelArg(kernel, 1, sizeof width, &width);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, grid, CL_TRUE, 0, sizeof row, row, 0, NULL, NULL);
    printf("%d\n", row[0]);
}
