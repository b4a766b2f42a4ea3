// no findings
// This is the layout of pyopencl's complex numbers. The member that is never written is never used.
typedef union {
    struct {
        int real, imag;
    };
    int2 both;
} Pair;

Pair imaginary(int value) {
    Pair pair;
    pair.imag = value;
    return pair;
}

kernel void test(global const int* in, global int* out) {
    int i = get_global_id(0);
    out[i] = imaginary(in[i]).imag;
}
