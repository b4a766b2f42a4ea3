// A misaligned access is done byte by byte, so that it gives what its author meant and cannot trap.

#define CLC_BYTE_COPY(name, to_space, from_space)                                            \
    CLC_INLINE void clc_##name(to_space void *to, const from_space void *from, uint bytes)   \
    {                                                                                        \
        for (uint i = 0; i < bytes; i++)                                                     \
            ((to_space uchar *)to)[i] = ((const from_space uchar *)from)[i];                 \
    }
