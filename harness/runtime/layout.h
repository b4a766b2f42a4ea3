#ifndef CLCHECK_RUNTIME_LAYOUT_H
#define CLCHECK_RUNTIME_LAYOUT_H

// The memory that the checks share with the host. Both C++ and OpenCL C read this file.

// The log is 64-bit words: a header, the stripes' owners, then one slot per stripe and site.
#define CLC_LOG_DIRTY 0
#define CLC_LOG_MAY_RACE 1
#define CLC_LOG_GROUP_SIZE 2
#define CLC_LOG_OWNERS 8
#define CLC_MAX_OWNERS 128
#define CLC_LOG_SLOTS (CLC_LOG_OWNERS + CLC_MAX_OWNERS)

// A slot is a count and six halves of three values. Above each half stands the work-item's inverted number, so
// that an atomic maximum keeps the values of the lowest work-item in all six, and zero means empty.
#define CLC_SLOT_WORDS 8

// The tags in a map of written memory. From the third on, the entry holds a value that came from unwritten memory:
// twice the number of the read, plus 1 if it is a mere copy, count up from there.
#define CLC_UNWRITTEN 0
#define CLC_WRITTEN 1
#define CLC_FIRST_TAINT_TAG 2

// A race cell: the last access to one granule of memory.
#define CLC_KIND_MASK 3
#define CLC_READ 1
#define CLC_WRITE 2
#define CLC_ATOMIC 3
#define CLC_MANY_ITEMS 4
#define CLC_MANY_GROUPS 8
#define CLC_GROUP_WROTE 16
#define CLC_REPORTED_ERROR 32
#define CLC_REPORTED_WARNING 64
// Of a write, a hash of the value. Of reads by many work-items, the local id of the second.
#define CLC_DETAIL_SHIFT 7
#define CLC_DETAIL_MASK 0xfff
// Above the site come the work-item and then the number of barriers that it has passed.
#define CLC_SITE_SHIFT 19
#define CLC_LOCAL_ITEM_BITS 14

// Why two accesses conflict. It is recorded beside the object's number.
#define CLC_RACE_UNORDERED 1
#define CLC_RACE_ACROSS_GROUPS 2
#define CLC_RACE_LOCAL_FENCE 3
#define CLC_RACE_ATOMIC_READ 4
#define CLC_RACE_SAME_VALUE 5
#define CLC_RACE_OTHER_LANES 6
#define CLC_RACE_TEST_AND_SET 7
#define CLC_RACE_HANDSHAKE 8
#define CLC_RACE_FIRST_WARNING CLC_RACE_LOCAL_FENCE

#endif
