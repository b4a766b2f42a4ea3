#ifndef CLCHECK_RUNTIME_SHARED_BLOCKS_H
#define CLCHECK_RUNTIME_SHARED_BLOCKS_H

// The blocks of memory that stored pointers can lead to. Both C++ and OpenCL C read this file.
//
// To the checks all blocks are one object, in which the live ones lie side by side. The table is a count, and then
// these 64-bit words for each block, in the order of their addresses.
#define CLC_BLOCK_ADDRESS 0
#define CLC_BLOCK_SIZE 1
#define CLC_BLOCK_PLACE 2
#define CLC_BLOCK_WORDS 3
#define CLC_FREED_BLOCK (~0UL)

// Until an access is made, a pointer's offset counts from its own block, whose tag is added to it.
#define CLC_BLOCK_TAG(index) (((index) + 1UL) << 40)
#define CLC_BLOCK_OF(offset) ((((offset) + (1UL << 39)) >> 40) - 1)
// Marks the offset of an access that is not allowed, and so puts it past the end of the object.
#define CLC_OUTSIDE_BLOCK (1UL << 63)

#endif
