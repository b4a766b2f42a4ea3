// A pointer loses its origin in memory or in an integer. It is found again by its address.

#define CLC_LOST 1
#define CLC_PRIVATE 0
#define CLC_ANY_SPACE 4

CLC_INLINE void clc_escape(CLC_STATE, uint slot, uint object, uint space, size_t address, size_t offset, size_t size)
{
    if (slot >= CLC_KNOWN_OBJECTS)
        return;
    __private clc_known *known = clc->known + slot;
    if (known->age == 0 || known->base != address - offset) {
        known->stray_low = ~(size_t)0;
        known->stray_high = 0;
    }
    known->base = address - offset;
    known->size = size;
    known->object = object;
    known->space = space;
    known->age = ++clc->escapes;
    if (offset >= size) {
        known->stray_low = min(known->stray_low, address);
        known->stray_high = max(known->stray_high, address);
    }
}

// Leaves the origin in result_object and result_offset. A pointer that was stored may have strayed from its object,
// even into another; the address of an access has not.
CLC_INLINE void clc_find_origin(CLC_STATE, uint space, size_t address, bool may_stray)
{
    uint holder = CLC_KNOWN_OBJECTS, strayed_from = CLC_KNOWN_OBJECTS, strays = 0;
    for (uint slot = 0; slot < CLC_KNOWN_OBJECTS; slot++) {
        const __private clc_known *known = clc->known + slot;
        if (known->age == 0 || (known->space != space && known->space != CLC_ANY_SPACE && space != CLC_ANY_SPACE))
            continue;
        // Another work-item may have stored the end of a shared object, which this one has not seen.
        const bool is_end = known->space != CLC_PRIVATE && address - known->base == known->size;
        // Private objects reuse each other's room, and the one that escaped last is alive.
        if (address - known->base < known->size) {
            if (holder == CLC_KNOWN_OBJECTS || known->age > clc->known[holder].age)
                holder = slot;
        } else if (may_stray && (is_end || (known->stray_low <= address && address <= known->stray_high))) {
            strayed_from = slot;
            strays++;
        }
    }
    const uint origin = strays == 0                                    ? holder
                        : strays == 1 && holder == CLC_KNOWN_OBJECTS ? strayed_from
                                                                     : CLC_KNOWN_OBJECTS;
    clc->result_object = origin == CLC_KNOWN_OBJECTS ? CLC_LOST : clc->known[origin].object;
    clc->result_offset = origin == CLC_KNOWN_OBJECTS ? 0 : address - clc->known[origin].base;
}
