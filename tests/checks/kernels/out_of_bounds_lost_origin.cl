// options: -cl-std=CL1.2
typedef struct { __global int *data; int *scratch; } View;

void advance(__global int **cursor) { *cursor += 4; }

__kernel void test(__global int *a, __global int *b, __global int *out, int n)
{
    int g = get_global_id(0), own[2] = {0}, sum = 0;
    View view = {a, own}, copy = view, shifted = {b - 1, own + 2};
    sum += copy.data[g + 1];                // error: out-of-bounds "element 16 of `a`"
    sum += copy.scratch[g];                 // error: out-of-bounds "element 2 of `own`"
    sum += shifted.data[g + 1] + shifted.scratch[-1];
    __global int *cursor = a + g;
    advance(&cursor);
    sum += *cursor;                         // error: out-of-bounds
    sum += *(__global int *)((size_t)a + 4 * g);
    sum += *(__global int *)((size_t)a + (1UL << 40));  // error: out-of-bounds "outside every"
    out[g] = sum;
}
