// The global id from its parts, which stay right under Quirk::StaleGlobalId.
__attribute__((always_inline)) size_t clc_global_id(uint axis)
{
#if CLC_SHORT_GROUPS && __OPENCL_C_VERSION__ >= 200
    const size_t side = get_enqueued_local_size(axis);
#else
    const size_t side = get_local_size(axis);
#endif
    return get_global_offset(axis) + get_group_id(axis) * side + get_local_id(axis);
}

#undef get_global_id
#define get_global_id clc_global_id
