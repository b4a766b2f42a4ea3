#ifndef CLCHECK_RUNTIME_NON_FINITE_LAYOUT_H
#define CLCHECK_RUNTIME_NON_FINITE_LAYOUT_H

// The table of a kernel that looks for the origins of NaNs and infinities, in 64-bit words. Both C++ and OpenCL C read
// this file.

// The class of a number is one of these, or 0 if it is finite.
#define CLC_PLUS_INFINITY 1
#define CLC_MINUS_INFINITY 2
#define CLC_NAN 4

// The finite values that stand in for the others. A product of two fits its type, so they seldom overflow again.
#define CLC_INFINITY_STAND_IN 0x1p60f
#define CLC_HALF_INFINITY_STAND_IN 200.0f
#define CLC_NAN_STAND_IN 0.75f

// A key orders the lanes of all work-items of all launches. The header has that of the launch's first.
#define CLC_KEY_ITEM_SHIFT 4
#define CLC_KEY_LAUNCH_SHIFT 36
#define CLC_ORIGINS_LAUNCH_KEY 0
#define CLC_ORIGINS_REPLACES_CONSTANTS 1
// The kernel sets this one.
#define CLC_ORIGINS_MET_CONSTANT 2
#define CLC_ORIGINS_HEADER 3

// Each site has two slots: for what it makes from finite operands, and for a NaN that it makes from infinities.
// What is made under a key outside this range is replaced.
#define CLC_ORIGIN_KEPT_FROM 0
#define CLC_ORIGIN_KEPT_UNTIL 1
// The values are recorded for the first key of this one's work-item that is not below it.
#define CLC_ORIGIN_WATCHED 2
// The kernel writes the rest. The next two are 32-bit, and the item is inverted.
#define CLC_ORIGIN_COUNT 3
#define CLC_ORIGIN_FIRST_ITEM 4
#define CLC_ORIGIN_FIRST_LAUNCH_KEY 5
#define CLC_ORIGIN_CLASS 6
#define CLC_ORIGIN_OPERANDS 7
#define CLC_MOST_OPERANDS 8
#define CLC_ORIGIN_WORDS 15

#endif
