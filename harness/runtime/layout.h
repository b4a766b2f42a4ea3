#ifndef CLCHECK_RUNTIME_LAYOUT_H
#define CLCHECK_RUNTIME_LAYOUT_H

// The memory that the checks share with the host. Both C++ and OpenCL C read this file.

// The log is 64-bit words: a header, the stripes' owners, then one slot per stripe and site.
#define CLC_LOG_DIRTY 0
#define CLC_LOG_MAY_RACE 1
#define CLC_LOG_GROUP_SIZE 2
// Set when several work-items have written one value to one place, which with other data may be a race.
#define CLC_LOG_SHARED_WRITE 5
// A bit for each mark of coverage. They add up over the launches that use one log.
#define CLC_LOG_MARKS 8
#define CLC_MOST_MARKS 4096
#define CLC_LOG_OWNERS (CLC_LOG_MARKS + CLC_MOST_MARKS / 64)
#define CLC_MAX_OWNERS 128
#define CLC_LOG_SLOTS (CLC_LOG_OWNERS + CLC_MAX_OWNERS)

// In place of owners and slots, a screening kernel can have rows of 32-bit flags, with an entry for each local id. The
// first two rows stand for the header's first two words, and each later one for a mark.
#define CLC_LOG_ROWS CLC_LOG_OWNERS
// A masked store takes its cache line even if it stores nothing, so runs of groups take turns among copies of the rows.
#define CLC_ROW_COPIES 16
#define CLC_GROUPS_PER_ROW_COPY 32
#define CLC_FIRST_MARK_ROW 2

// A slot is a count and six halves of three values. Above each half stands the work-item's inverted number, so
// that an atomic maximum keeps the values of the lowest work-item in all six, and zero means empty.
#define CLC_SLOT_WORDS 8
// Without 64-bit atomics, this word holds the highest inverted number, whose work-item then writes the values.
#define CLC_SLOT_RANK 7

// The tags in a map of written memory. From the third on, the entry holds a value that came from unwritten memory:
// twice the number of the read, plus 1 if it is a mere copy, count up from there.
#define CLC_UNWRITTEN 0
#define CLC_WRITTEN 1
#define CLC_FIRST_TAINT_TAG 2

// Counts of coverage are 64-bit words, one for each stripe and mark.
#define CLC_COUNT_STRIPES 32

// A log of comparisons follows them. It starts with the numbers of the watched work-items. Then each of those has, for
// each site, a count and its first pairs of operands.
#define CLC_WATCHED_ITEMS 4
#define CLC_COMPARED_PAIRS 32
#define CLC_COMPARISON_WORDS (1 + 2 * CLC_COMPARED_PAIRS)

// A footprint is a header of four 64-bit words, which start with an image's three sizes, then a mark for each byte or
// pixel that was read, then the same for writes. A mark is the number of the site, from 1 up to this for all others.
#define CLC_FOOTPRINT_HEADER 32
#define CLC_LAST_FOOTPRINT_MARK 255

// A race cell sums up the accesses to one granule of memory; see race_cell.h. It starts with three levels of four bits.
#define CLC_ROUND 0
#define CLC_FENCE 4
#define CLC_LAUNCH 8
#define CLC_READ 1
#define CLC_WRITE 2
#define CLC_ATOMIC 4
#define CLC_KINDS 7
#define CLC_MANY 8
// Writes of several values, or one that depends on a read, as in x += 1. They race with everything, as these two do.
#define CLC_MIXED (CLC_WRITE | CLC_ATOMIC)
#define CLC_REPORTED_ERROR 0x1000
#define CLC_REPORTED_WARNING 0x2000
// Of the value that was written last.
#define CLC_HASH_SHIFT 14
#define CLC_HASH_MASK 0xfff
// The work-item that owns the cell, and above it the number of barriers that it had passed.
#define CLC_ITEM_SHIFT 26
#define CLC_LOCAL_ITEM_BITS 14
#define CLC_UNKNOWN_ITEM 0xffffffffU
// No cell has many parties without a kind, so this can say that it is being changed; see race_halves.cl.
#define CLC_LOCKED (CLC_MANY << CLC_ROUND)

// The 32-bit witnesses after a cell of the detailed pass. Memory that is only written needs just the first two.
#define CLC_LAST_WRITE 0
#define CLC_DISPLACED 1
#define CLC_LAST_READ 2
#define CLC_LAST_ATOMIC 3

// What is known of a site that may race.
#define CLC_LANES 0xffff
#define CLC_TEST_AND_SET 0x10000
#define CLC_BEFORE_RELEASE 0x20000
#define CLC_AFTER_ACQUIRE 0x40000
#define CLC_REACHES_OUTPUT 0x80000
#define CLC_KINDS_SHIFT 20
#define CLC_KINDS_OF(traits) ((traits) >> CLC_KINDS_SHIFT)

// Why two accesses conflict. It is recorded beside the object's number.
#define CLC_RACE_UNORDERED 1
#define CLC_RACE_ACROSS_GROUPS 2
#define CLC_RACE_COPY_PENDING 3
#define CLC_RACE_IN_SUB_GROUP 4
#define CLC_RACE_SCOPE 5
#define CLC_RACE_USED_ATOMIC_READ 6
#define CLC_RACE_USED_SAME_VALUE 7
#define CLC_RACE_LOCAL_FENCE 8
#define CLC_RACE_ATOMIC_READ 9
#define CLC_RACE_SAME_VALUE 10
#define CLC_RACE_OTHER_LANES 11
#define CLC_RACE_TEST_AND_SET 12
#define CLC_RACE_HANDSHAKE 13
#define CLC_RACE_FIRST_WARNING CLC_RACE_LOCAL_FENCE
#define CLC_CLASH_SHIFT 4

// The kinds of memory, each at the position of its fence flag.
#define CLC_LOCAL_MEMORY 0
#define CLC_GLOBAL_MEMORY 1
#define CLC_IMAGE_MEMORY 2
#define CLC_MEMORIES 3

// Scopes, each of which includes the one before.
#define CLC_SCOPE_ITEM 0
#define CLC_SCOPE_SUB_GROUP 1
#define CLC_SCOPE_GROUP 2
#define CLC_SCOPE_DEVICE 3

// An entry of a ledger has so many 32-bit words; see ledger.h. One of them holds the access's kinds, scope, hash and site.
#define CLC_ENTRY_WORDS 6
#define CLC_WHAT_SCOPE_SHIFT 3
#define CLC_WHAT_HASH_SHIFT 5
#define CLC_WHAT_SITE_SHIFT 17

// The board on which a launch's handshakes are followed, in 32-bit words; see handshake.cl.
#define CLC_CLOCK_SLOTS 32
#define CLC_BOARD_MARK_BITS 18
#define CLC_BOARD_CLOCK_BITS 13
#define CLC_BOARD_TICKETS 0
#define CLC_BOARD_MARKS 32
#define CLC_BOARD_CLOCKS (CLC_BOARD_MARKS + (1 << CLC_BOARD_MARK_BITS))
#define CLC_BOARD_WORDS (CLC_BOARD_CLOCKS + (CLC_CLOCK_SLOTS << CLC_BOARD_CLOCK_BITS))

#endif
