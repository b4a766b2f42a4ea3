// A pointer loses its origin in memory or in an integer. It is found again by its address.

#define CLC_LOST 1
#define CLC_PRIVATE 0
#define CLC_ANY_SPACE 4

CLC_INLINE void clc_escape(CLC_STATE, uint slot, uint object, uint space, size_t address, size_t offset, size_t size)
{
    if (slot >= CLC_KNOWN_OBJECTS)
        return;
#ifdef CLC_BLOCKS_OBJECT
    if (object == CLC_BLOCKS_OBJECT)
        return;
#endif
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

#ifdef CLC_BLOCKS_OBJECT

#define CLC_GLOBAL 1
#define clc_block(clc, index) ((clc)->blocks + 1 + (index) * CLC_BLOCK_WORDS)

// How many blocks begin at the address or below it.
CLC_COLD ulong clc_blocks_up_to(__global const ulong *table, ulong address)
{
    ulong low = 0, high = table[0];
    while (low < high) {
        const ulong middle = (low + high) / 2;
        if (table[1 + middle * CLC_BLOCK_WORDS + CLC_BLOCK_ADDRESS] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// For an address that no object of the kernel holds. `is_claimed` says that it may have strayed from one.
CLC_INLINE void clc_find_block(CLC_STATE, size_t address, bool may_stray, bool is_claimed)
{
    const ulong count = clc_blocks_up_to(clc->blocks, address);
    if (count == 0)
        return;
    __global const ulong *block = clc_block(clc, count - 1);
    const ulong offset = address - block[CLC_BLOCK_ADDRESS];
    if (offset > block[CLC_BLOCK_SIZE] || (offset == block[CLC_BLOCK_SIZE] && (!may_stray || is_claimed)))
        return;
    // Where two have a claim, each access decides by its own address.
    if (may_stray && offset == 0 && count > 1) {
        __global const ulong *before = block - CLC_BLOCK_WORDS;
        is_claimed |= before[CLC_BLOCK_ADDRESS] + before[CLC_BLOCK_SIZE] == address;
    }
    clc->result_object = is_claimed ? CLC_LOST : CLC_BLOCKS_OBJECT;
    clc->result_offset = is_claimed ? 0 : CLC_BLOCK_TAG(count - 1) + offset;
}

// From a tagged offset to that in the object of all blocks.
CLC_INLINE size_t clc_place_in_blocks(CLC_STATE, ulong offset, ulong address, ulong bytes)
{
    const ulong index = CLC_BLOCK_OF(offset), within = offset - CLC_BLOCK_TAG(index);
    if (index >= clc->blocks[0])
        return offset | CLC_OUTSIDE_BLOCK;
    __global const ulong *block = clc_block(clc, index);
    // A huge index reaches the tag of another block, but not its address.
    if (block[CLC_BLOCK_ADDRESS] + within != address)
        return CLC_OUTSIDE_BLOCK;
    return block[CLC_BLOCK_PLACE] != CLC_FREED_BLOCK && clc_inside(within, bytes, block[CLC_BLOCK_SIZE])
               ? block[CLC_BLOCK_PLACE] + within
               : offset | CLC_OUTSIDE_BLOCK;
}

#endif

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
#ifdef CLC_BLOCKS_OBJECT
    if (holder == CLC_KNOWN_OBJECTS && (space == CLC_GLOBAL || space == CLC_ANY_SPACE))
        clc_find_block(clc, address, may_stray, strays != 0);
#endif
}
