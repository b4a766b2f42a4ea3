#ifndef CLCHECK_RUNTIME_TRACE_LAYOUT_H
#define CLCHECK_RUNTIME_TRACE_LAYOUT_H

// The one buffer of a traced launch, in 64-bit words. Both C++ and OpenCL C read this file.
// A table, a shadow or a log is named by the index of its first word.

// The header. Work-items are numbered through all launches, from 1, and are then called workers.
#define CLC_TRACE_FIRST_WORKER 0
#define CLC_TRACE_OBJECTS 1
#define CLC_TRACE_WINDOWS 2
#define CLC_TRACE_WINDOW_COUNT 3
#define CLC_TRACE_GROUPS 4
#define CLC_TRACE_GROUP_COUNT 5
#define CLC_TRACE_SKIPS_OTHERS 6
// Three words, which the kernel writes.
#define CLC_TRACE_GROUP_SIZE 7
#define CLC_TRACE_HEADER 10

// An entry for each object, and after them one for each argument, of which those for images are filled.
// A cell of a shadow holds the worker that last stored there, above the number of its step; or 0.
#define CLC_SHADOW_START 0
#define CLC_SHADOW_CELLS 1
#define CLC_SHADOW_SHIFT 2
// Then the start counts from the group's block. Only groups with a window have one.
#define CLC_SHADOW_IS_LOCAL 3
#define CLC_SHADOW_WIDTH 4
#define CLC_SHADOW_HEIGHT 5
#define CLC_SHADOW_WORDS 6

// The table of groups has a number and a block for each, in order. That of windows is in the order of work-items.
// A window is the range of a work-item's steps that it logs.
#define CLC_GROUP_WORDS 2
#define CLC_WINDOW_ITEM 0
#define CLC_WINDOW_FIRST 1
#define CLC_WINDOW_SIZE 2
#define CLC_WINDOW_LOG 3
#define CLC_WINDOW_BLOCK 4
// The work-item writes how many steps it took in all.
#define CLC_WINDOW_STEPS 5
#define CLC_WINDOW_WORDS 6

// A step is one lane of one probe. Its record has the object above the probe, and for a load the first few
// different cells that the shadow has for its bytes, and then zeros.
#define CLC_RECORD_PROBE 0
#define CLC_RECORD_OFFSET 1
#define CLC_RECORD_BITS 2
#define CLC_RECORD_WRITERS 3
#define CLC_RECORD_WORDS 7

#endif
