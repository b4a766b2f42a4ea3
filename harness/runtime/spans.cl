// Bounds on an integer over all rounds of a loop, worked out before the first. They are unknown once a step on the way
// may leave the range of `int` or of its own type.

typedef struct {
    int low, high;
    bool is_known;
} clc_span;

CLC_INLINE clc_span clc_new_span(long low, long high, bool is_known)
{
    const clc_span span = {(int)low, (int)high, is_known & (low >= INT_MIN) & (high <= INT_MAX)};
    return span;
}

CLC_INLINE clc_span clc_point(long value)
{
    return clc_new_span(value, value, true);
}

CLC_INLINE clc_span clc_span_within(clc_span a, int low, int high)
{
    return clc_new_span(a.low, a.high, a.is_known & (a.low >= low) & (a.high <= high));
}

CLC_INLINE clc_span clc_span_add(clc_span a, clc_span b)
{
    return clc_new_span((long)a.low + b.low, (long)a.high + b.high, a.is_known & b.is_known);
}

CLC_INLINE clc_span clc_span_sub(clc_span a, clc_span b)
{
    return clc_new_span((long)a.low - b.high, (long)a.high - b.low, a.is_known & b.is_known);
}

CLC_INLINE clc_span clc_span_mul(clc_span a, clc_span b)
{
    const long p = (long)a.low * b.low, q = (long)a.low * b.high, r = (long)a.high * b.low, s = (long)a.high * b.high;
    return clc_new_span(min(min(p, q), min(r, s)), max(max(p, q), max(r, s)), a.is_known & b.is_known);
}

CLC_INLINE clc_span clc_span_min(clc_span a, clc_span b)
{
    return clc_new_span(min(a.low, b.low), min(a.high, b.high), a.is_known & b.is_known);
}

CLC_INLINE clc_span clc_span_max(clc_span a, clc_span b)
{
    return clc_new_span(max(a.low, b.low), max(a.high, b.high), a.is_known & b.is_known);
}

// Of a counter. It holds the first value even if there is no round.
CLC_INLINE clc_span clc_span_of_rounds(clc_span first, clc_span bound, bool reaches_bound, clc_span stride)
{
    return clc_new_span(first.low, max((long)first.low, (long)bound.high - !reaches_bound),
                        first.is_known & bound.is_known & (stride.low > 0));
}

// Whether all those elements lie in the object, for a pointer that is `offset` bytes into it.
CLC_INLINE bool clc_span_is_inside(clc_span index, size_t offset, long element, size_t size)
{
    return index.is_known && offset <= size && (long)offset + index.low * element >= 0 &&
           (long)offset + (index.high + 1L) * element <= (long)size;
}
