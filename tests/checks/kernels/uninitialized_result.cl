typedef struct { int low, high; } Span;

int sign_of(int v) { if (v > 0) return 1; else if (v < 0) return -1; }
int either(int v) { if (v > 3) return 1; else return 2; }
int careless(int v) { sign_of(v); if (v >= 0) return 1; }
Span span_of(int v) { if (v) return (Span){0, v}; }
__global const int *find(__global const int *a, int v) { for (int i = 0; i < 4; i++) if (a[i] == v) return a + i; }
int after_barrier(int v) { barrier(CLK_LOCAL_MEM_FENCE); if (v != 5) return v; }

__kernel void test(__global const int *a, __global int *out)
{
    int g = get_global_id(0);
    int sum = sign_of(g);  // error: uninitialized "`sign_of`, which ended without `return`"
    sign_of(g);
    sum += sign_of(g + 1) + either(g) + careless(g);
    sum += span_of(g).high;  // error: uninitialized
    sum += find(a, g) != 0;  // error: uninitialized
    sum += *find(a, g & 3);
    if (a[get_group_id(0)] < 9) {
        sum += after_barrier(g);  // error: uninitialized
        sum += after_barrier(g + 6);
    }
    out[g] = sum;
}
