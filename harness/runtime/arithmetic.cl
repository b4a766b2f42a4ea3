// Integer arithmetic that checks itself. The instrumenter instantiates a macro for each type that it meets:
// T is the type, U its unsigned counterpart, S the type of a lane. Results come from unsigned arithmetic, since the
// optimiser may assume that signed arithmetic never overflows.

#if CLC_SCREEN
#define CLC_REPORT_LANE(S, bad, site, a, b) clc_report(clc, site, 0, 0, 0)
#else
#define CLC_REPORT_LANE(S, bad, site, a, b)                                                       \
    do {                                                                                          \
        uint lane = 0;                                                                            \
        while (((__private S *)&bad)[lane] == 0)                                                  \
            lane++;                                                                               \
        clc_report(clc, site, ((__private S *)&a)[lane], ((__private S *)&b)[lane], lane);        \
    } while (0)
#endif

#define CLC_SCALAR_OPERATION(name, T, U, operation, overflowed)         \
    CLC_CHECK T clc_##name##_##T(CLC_STATE, uint site, T a, T b)        \
    {                                                                   \
        const T result = (T)((U)a operation (U)b);                      \
        if (CLC_UNLIKELY(overflowed))                                   \
            clc_report(clc, site, a, b, 0);                             \
        return result;                                                  \
    }

// A CPU has a flag for this.
#define CLC_FLAGGED_OPERATION(name, T)                                  \
    CLC_CHECK T clc_##name##_##T(CLC_STATE, uint site, T a, T b)        \
    {                                                                   \
        T result;                                                       \
        if (CLC_UNLIKELY(__builtin_##name##_overflow(a, b, &result)))   \
            clc_report(clc, site, a, b, 0);                             \
        return result;                                                  \
    }

#define CLC_VECTOR_OPERATION(name, T, U, S, operation, overflowed)      \
    CLC_CHECK T clc_##name##_##T(CLC_STATE, uint site, T a, T b)        \
    {                                                                   \
        const T result = as_##T(as_##U(a) operation as_##U(b));         \
        T bad = overflowed;                                             \
        if (CLC_UNLIKELY(any(bad)))                                     \
            CLC_REPORT_LANE(S, bad, site, a, b);                        \
        return result;                                                  \
    }

#define CLC_SUM_OVERFLOWED(S) (((a ^ result) & (b ^ result)) < (S)0)
#define CLC_DIFFERENCE_OVERFLOWED(S) (((a ^ b) & (a ^ result)) < (S)0)
#define CLC_PRODUCT_OVERFLOWED(S) (mul_hi(a, b) != result >> (S)(sizeof(S) * 8 - 1))

#if CLC_SERIAL_GROUPS
#define CLC_SCALAR_OVERFLOW(T, U) \
    CLC_FLAGGED_OPERATION(add, T) CLC_FLAGGED_OPERATION(sub, T) CLC_FLAGGED_OPERATION(mul, T)
#else
#define CLC_SCALAR_OVERFLOW(T, U)                                       \
    CLC_SCALAR_OPERATION(add, T, U, +, CLC_SUM_OVERFLOWED(T))           \
    CLC_SCALAR_OPERATION(sub, T, U, -, CLC_DIFFERENCE_OVERFLOWED(T))    \
    CLC_SCALAR_OPERATION(mul, T, U, *, CLC_PRODUCT_OVERFLOWED(T))
#endif

#define CLC_VECTOR_OVERFLOW(T, U, S)                                    \
    CLC_VECTOR_OPERATION(add, T, U, S, +, CLC_SUM_OVERFLOWED(S))        \
    CLC_VECTOR_OPERATION(sub, T, U, S, -, CLC_DIFFERENCE_OVERFLOWED(S)) \
    CLC_VECTOR_OPERATION(mul, T, U, S, *, CLC_PRODUCT_OVERFLOWED(S))

#define CLC_DIFFERENCE(T, U) \
    CLC_INLINE U clc_difference_##T(T a, T b) { return (U)(as_##U(max(a, b)) - as_##U(min(a, b))); }

// Dividing by zero gives 0. Dividing the lowest value by -1 gives what dividing by 1 does, which is the wrapped result.
#define CLC_SCALAR_DIVISION(name, operation, T, is_signed)                               \
    CLC_CHECK T clc_##name##_##T(CLC_STATE, uint zero_site, uint overflow_site, T a, T b)  \
    {                                                                                    \
        const bool zero = b == 0;                                                        \
        const bool overflows = is_signed & (b == (T)-1) & (a == (T)((T)1 << (sizeof(T) * 8 - 1))); \
        if (CLC_UNLIKELY(zero | overflows)) {                                            \
            clc_report(clc, zero ? zero_site : overflow_site, a, b, 0);                  \
            return zero ? 0 : a operation 1;                                             \
        }                                                                                \
        return a operation b;                                                            \
    }

// M is the signed counterpart of T, which is what comparisons give.
#define CLC_VECTOR_DIVISION(name, operation, T, S, M, is_signed)                         \
    CLC_CHECK T clc_##name##_##T(CLC_STATE, uint zero_site, uint overflow_site, T a, T b)  \
    {                                                                                    \
        M zero = b == (S)0;                                                              \
        M overflows = (M)(is_signed ? -1 : 0) & (b == (S)-1) & (a == (S)(1UL << (sizeof(S) * 8 - 1))); \
        if (CLC_UNLIKELY(any(zero)))                                                     \
            CLC_REPORT_LANE(S, zero, zero_site, a, b);                                   \
        if (CLC_UNLIKELY(any(overflows)))                                                \
            CLC_REPORT_LANE(S, overflows, overflow_site, a, b);                          \
        return select(a, (T)0, zero) operation select(b, (T)1, zero | overflows);        \
    }
