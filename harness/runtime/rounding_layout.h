#ifndef CLCHECK_RUNTIME_ROUNDING_LAYOUT_H
#define CLCHECK_RUNTIME_ROUNDING_LAYOUT_H

// What a run in double is asked for, and how it answers. Both C++ and OpenCL C read this file.

// The launch is given two words: one of these, and the seed of its perturbations, or 0 for none.
#define CLC_PROBE_VALUES 0
#define CLC_PROBE_DEPTHS 1
#define CLC_PROBE_TERMS 2

// A double has 29 bits more than a float. The last two probes compute with the digits of a float, and keep a tag in
// those bits, which so goes wherever the value goes: through memory, atomics and launches. An input's tag is 0.
#define CLC_TAG_MASK 0x1fffffffU

// A tag of depth is the number of roundings on the longest way from an input.
// A tag of terms has the number of terms of the last sum, above the rounded-up logarithm of the longest before it,
// above a bit that says that another operation has ended the last sum.
#define CLC_TERMS_SHIFT 6
#define CLC_EARLIER_SHIFT 1
#define CLC_EARLIER_MASK 31U
#define CLC_SUM_ENDED 1U

// The relative size of a perturbation, and of a shift that is the same for every seed. The shift takes values off the
// steps of `floor` and of comparisons, which are no rounding.
#define CLC_PERTURBATION 0x1p-40
#define CLC_SHIFT 0x1p-30

#endif
