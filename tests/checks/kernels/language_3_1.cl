// options: -cl-std=CL3.1
// needs: opencl-c-3.1
// never screened: it calls printf
#if __OPENCL_C_VERSION__ < CL_VERSION_3_1
#error the version is older than asked for
#endif
__kernel void test(__global const uint *short_words, __global uint *out, uint sixteen)
{
    size_t g = get_global_id(0);
    uint word = short_words[g];                                 // error: out-of-bounds
    word += bit_reverse(word) + dot_4x8packed_uu_uint(word, word) + dot(as_uchar4(word), (uchar4)2) + CL_VERSION_3_1;
    word += sub_group_rotate(word, 0) + sub_group_shuffle_xor(word, 1) + sub_group_broadcast((uchar2)1, 0).y;
    out[g] = bitfield_extract_unsigned(word, 20, sixteen);      // warning: suspicious/undefined-arguments "32 bits"
    if (g > sixteen)
        printf("%zu\n", g);
}
