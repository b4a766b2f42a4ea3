// The functions of cl_intel_subgroups and its siblings, which Clang does not declare by itself.

#ifdef cl_intel_subgroups

#define __CLC_FUNCTION __attribute__((overloadable, convergent))

#define __CLC_SHUFFLES(T)                                      \
    T __CLC_FUNCTION intel_sub_group_shuffle(T, uint);         \
    T __CLC_FUNCTION intel_sub_group_shuffle_down(T, T, uint); \
    T __CLC_FUNCTION intel_sub_group_shuffle_up(T, T, uint);   \
    T __CLC_FUNCTION intel_sub_group_shuffle_xor(T, uint);

#define __CLC_VECTORS(declare, T) declare(T) declare(T##2) declare(T##3) declare(T##4) declare(T##8) declare(T##16)

#define __CLC_BROADCAST(T) T __CLC_FUNCTION intel_sub_group_broadcast(T, uint);

#define __CLC_OPERATION(T, operation)                               \
    T __CLC_FUNCTION intel_sub_group_reduce_##operation(T);         \
    T __CLC_FUNCTION intel_sub_group_scan_exclusive_##operation(T); \
    T __CLC_FUNCTION intel_sub_group_scan_inclusive_##operation(T);

#define __CLC_SMALL_TYPE(T) \
    __CLC_VECTORS(__CLC_SHUFFLES, T) __CLC_VECTORS(__CLC_BROADCAST, T) \
    __CLC_OPERATION(T, add) __CLC_OPERATION(T, min) __CLC_OPERATION(T, max)

#define __CLC_BLOCK(T, suffix, n)                                                       \
    T##n __CLC_FUNCTION intel_sub_group_block_read##suffix##n(const __global T *);      \
    T##n __CLC_FUNCTION intel_sub_group_block_read##suffix##n(const __local T *);       \
    void __CLC_FUNCTION intel_sub_group_block_write##suffix##n(__global T *, T##n);     \
    void __CLC_FUNCTION intel_sub_group_block_write##suffix##n(__local T *, T##n);      \
    __CLC_IMAGE_BLOCK(__read_only, __write_only, T##n, suffix##n)                       \
    __CLC_UPDATED_IMAGE_BLOCK(T##n, suffix##n)

#define __CLC_IMAGE_BLOCK(reading, writing, T, ending)                                  \
    T __CLC_FUNCTION intel_sub_group_block_read##ending(reading image2d_t, int2);       \
    void __CLC_FUNCTION intel_sub_group_block_write##ending(writing image2d_t, int2, T);

#ifdef __opencl_c_read_write_images
#define __CLC_UPDATED_IMAGE_BLOCK(T, ending) __CLC_IMAGE_BLOCK(__read_write, __read_write, T, ending)
#else
#define __CLC_UPDATED_IMAGE_BLOCK(T, ending)
#endif

#define __CLC_BLOCKS(T, suffix) \
    __CLC_BLOCK(T, suffix, ) __CLC_BLOCK(T, suffix, 2) __CLC_BLOCK(T, suffix, 4) __CLC_BLOCK(T, suffix, 8)

__CLC_VECTORS(__CLC_SHUFFLES, int)
__CLC_VECTORS(__CLC_SHUFFLES, uint)
__CLC_VECTORS(__CLC_SHUFFLES, float)
__CLC_SHUFFLES(long)
__CLC_SHUFFLES(ulong)
#ifdef cl_khr_fp64
__CLC_SHUFFLES(double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__CLC_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
__CLC_SMALL_TYPE(char)
__CLC_SMALL_TYPE(uchar)
__CLC_SMALL_TYPE(short)
__CLC_SMALL_TYPE(ushort)
__CLC_BLOCKS(uint, )
__CLC_BLOCKS(uint, _ui)
__CLC_BLOCKS(ulong, _ul)
__CLC_BLOCKS(ushort, _us)
__CLC_BLOCKS(uchar, _uc)
__CLC_BLOCK(ushort, _us, 16)
__CLC_BLOCK(uchar, _uc, 16)

#endif
