// Keeps a wrong candidate from harming the next ones. These are far cheaper to compile than the checks, and find less.
// CLC_OUTSIDE, CLC_ZERO_DIVISOR and CLC_STEP_LIMIT are words of the table; see core/protocol/edit_request.hpp.
#define CLC_HIDDEN __global volatile uint *clc_table, __global volatile ulong *clc_launch

__attribute__((noinline)) long clc_in_array(CLC_HIDDEN, long index, ulong count) {
    if ((ulong)index < count) {
        return index;
    }
    clc_table[CLC_OUTSIDE] = 1;
    return 0;
}

__attribute__((noinline)) long clc_in_argument(CLC_HIDDEN, long index, uint parameter, uint size) {
    if ((ulong)index >> 40 == 0 && (index + 1) * size <= clc_launch[1 + 2 * parameter]) {
        return index;
    }
    clc_table[CLC_OUTSIDE] = 1;
    return 0;
}

// For a pointer that may lead into any of the launch's buffers. A stray access goes to the start of the last one.
__attribute__((noinline)) long clc_in_any_argument(CLC_HIDDEN, long index, ulong base, long size) {
    ulong spare = base;
    for (uint parameter = 0; parameter < clc_launch[0]; ++parameter) {
        const ulong bytes = clc_launch[1 + 2 * parameter];
        const ulong start = clc_launch[2 + 2 * parameter];
        if (start != 0 && bytes >= size && base + index * size - start <= bytes - size) {
            return index;
        }
        spare = start != 0 && bytes >= 2 * size ? start + size - 1 : spare;
    }
    clc_table[CLC_OUTSIDE] = 1;
    const long distance = spare - base;
    return distance / size - (distance % size < 0 ? 1 : 0);
}

__attribute__((noinline)) void clc_note_address(CLC_HIDDEN, uint parameter, ulong address) {
    if (clc_launch[2 + 2 * parameter] != address) {
        clc_launch[2 + 2 * parameter] = address;
    }
}

__attribute__((noinline)) long clc_divisor(CLC_HIDDEN, long value) {
    if (value != 0) {
        return value;
    }
    clc_table[CLC_ZERO_DIVISOR] = 1;
    return 1;
}

// Once one loop has run too long, all others end at once.
__attribute__((noinline)) int clc_may_go_on(CLC_HIDDEN, uint steps) {
    if (steps < clc_table[CLC_STEP_LIMIT]) {
        return 1;
    }
    clc_table[CLC_STEP_LIMIT] = 0;
    return 0;
}

__attribute__((noinline)) int clc_take_arm(CLC_HIDDEN, uint word, int holds) {
    if (clc_table[word + holds] == 0) {
        clc_table[word + holds] = 1;
    }
    return holds;
}
