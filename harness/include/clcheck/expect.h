/* Tells clcheck what data from a buffer should be. Header only, for C99 and C++. It does nothing outside clcheck. */
#ifndef CLCHECK_EXPECT_H
#define CLCHECK_EXPECT_H

#include <stddef.h>
#include <string.h>

#if defined(__linux__)
#include <dlfcn.h>
#include <stdlib.h>
#endif

/* The bits of clcheck_expectation.flags. */
enum {
    CLCHECK_HAS_ABS = 1,
    CLCHECK_HAS_REL = 2,
    CLCHECK_HAS_ULP = 4,
    CLCHECK_ADDS_LIMITS = 8,  /* The limit is abs + rel * |expected|, as in NumPy. Otherwise any one limit will do. */
    CLCHECK_ONLY_BUFFERS = 16 /* Data that came from no buffer is left alone. */
};

/* What clcheck_expect_that gives. */
enum { CLCHECK_NOT_COMPARED = 0, CLCHECK_AS_EXPECTED = 1, CLCHECK_DIFFERS = 2 };

/* All but the first four fields may be 0. Later releases only add fields at the end. */
struct clcheck_expectation {
    size_t size; /* Of this struct. */
    const void* actual;
    const void* expected;
    size_t bytes;     /* Of `actual`. */
    const char* type; /* Of `actual`, such as "float" or "uchar". Without it, the type that the kernel stores. */
    const char* expected_type; /* Where `expected` has another type, such as "double". */
    const size_t* shape;       /* Slowest dimension first, in values of `type`. */
    size_t dimensions;
    double abs;
    double rel;
    size_t ulp;
    unsigned flags;
    unsigned line;
    const char* file;
    size_t expected_bytes; /* Where they are known, so that too few or too many are refused. */
};

#if defined(__linux__)

static inline void* clcheck_layer_function(const char* name) {
    const char* path = getenv("CLCHECK_SESSION_LAYER");
    void* layer = path ? dlopen(path, RTLD_LAZY) : NULL;
    return layer ? dlsym(layer, name) : layer;
}

static inline int clcheck_expect_that(const struct clcheck_expectation* expectation) {
    void* found = clcheck_layer_function("clcheck_layer_expect");
    int (*expect)(const struct clcheck_expectation*);
    memcpy(&expect, &found, sizeof expect); /* ISO C has no cast from void* to a function. */
    return found ? expect(expectation) : CLCHECK_NOT_COMPARED;
}

#ifndef CLCHECK_EXPECT_UNANNOUNCED
/* A difference can be traced only if clcheck has kept the lineages of the buffers from the start. */
__attribute__((constructor, unused)) static void clcheck_announce_expectations(void) {
    void* found = clcheck_layer_function("clcheck_layer_keep_lineages");
    void (*keep)(void);
    memcpy(&keep, &found, sizeof keep);
    if (found) {
        keep();
    }
}
#endif

#else

static inline int clcheck_expect_that(const struct clcheck_expectation* expectation) {
    (void)expectation;
    return CLCHECK_NOT_COMPARED;
}

#endif

/* What the two forms for C call. A negative tolerance is none. */
static inline void clcheck_expect_at(const void* actual, const void* expected, size_t bytes, const char* type,
                                     double abs_limit, double rel_limit, const char* file, unsigned line) {
    struct clcheck_expectation expectation;
    memset(&expectation, 0, sizeof expectation);
    expectation.size = sizeof expectation;
    expectation.actual = actual;
    expectation.expected = expected;
    expectation.bytes = bytes;
    expectation.type = type;
    expectation.abs = abs_limit;
    expectation.rel = rel_limit;
    expectation.flags =
        (abs_limit < 0 ? 0U : (unsigned)CLCHECK_HAS_ABS) | (rel_limit < 0 ? 0U : (unsigned)CLCHECK_HAS_REL);
    expectation.file = file;
    expectation.line = line;
    (void)clcheck_expect_that(&expectation);
}

/* `type` is a name such as "float", or NULL for the kernel's. A value within either limit passes. */
#define clcheck_expect_near(actual, expected, bytes, type, abs, rel) \
    clcheck_expect_at(actual, expected, bytes, type, abs, rel, __FILE__, __LINE__)

#ifndef __cplusplus

/* `actual` is host memory that was read or mapped from a buffer. */
#define clcheck_expect(actual, expected, bytes) clcheck_expect_near(actual, expected, bytes, NULL, -1, -1)

#else

#include <iterator>
#include <type_traits>
#include <vector>

namespace clcheck {

/* An aggregate, so that C++20 can write {.shape = {rows, columns}, .rel = 1e-4}. A value within any limit passes. */
struct ExpectOptions {
    std::vector<size_t> shape = {}; /* Slowest dimension first. */
    double abs = -1;                /* A negative limit is none. With none at all, the default of the type applies. */
    double rel = -1;
    long long ulp = -1;
};

namespace detail {

/* Null for vectors and structs, which get the kernel's type. */
template <typename T>
const char* expectedTypeName() {
    static const char* const names[3][4] = {
        {"uchar", "ushort", "uint", "ulong"}, {"char", "short", "int", "long"}, {nullptr, nullptr, "float", "double"}};
    const int kind = std::is_floating_point<T>::value ? 2 : static_cast<int>(std::is_signed<T>::value);
    const int size =
        static_cast<int>(sizeof(T) > 1) + static_cast<int>(sizeof(T) > 2) + static_cast<int>(sizeof(T) > 4);
    return std::is_arithmetic<T>::value && sizeof(T) <= 8 ? names[kind][size] : nullptr;
}

}  // namespace detail
}  // namespace clcheck

/* `actual` is host memory that was read or mapped from a buffer. */
static inline void clcheck_expect(const void* actual, const void* expected, size_t bytes,
                                  const char* file = __builtin_FILE(), unsigned line = __builtin_LINE()) {
    clcheck_expect_at(actual, expected, bytes, nullptr, -1, -1, file, line);
}

/* For two contiguous ranges, such as vectors, arrays or spans. Those of numbers may have different types. */
template <typename Actual, typename Expected>
static auto clcheck_expect(const Actual& actual, const Expected& expected, const clcheck::ExpectOptions& options = {},
                           const char* file = __builtin_FILE(), unsigned line = __builtin_LINE())
    -> decltype(void(std::begin(actual)), void(std::begin(expected))) {
    using Value = typename std::decay<decltype(*std::begin(actual))>::type;
    using ExpectedValue = typename std::decay<decltype(*std::begin(expected))>::type;
    static_assert(std::is_same<Value, ExpectedValue>::value ||
                      (std::is_arithmetic<Value>::value && std::is_arithmetic<ExpectedValue>::value &&
                       sizeof(ExpectedValue) <= 8),
                  "the ranges must have one type, or both be of numbers");
    const auto count = static_cast<size_t>(std::end(actual) - std::begin(actual));
    const auto expectedCount = static_cast<size_t>(std::end(expected) - std::begin(expected));
    clcheck_expectation expectation = {};
    expectation.size = sizeof expectation;
    expectation.actual = count == 0 ? nullptr : &*std::begin(actual);
    expectation.expected = expectedCount == 0 ? nullptr : &*std::begin(expected);
    expectation.bytes = count * sizeof(Value);
    expectation.expected_bytes = expectedCount * sizeof(ExpectedValue);
    expectation.type = clcheck::detail::expectedTypeName<Value>();
    expectation.expected_type = clcheck::detail::expectedTypeName<ExpectedValue>();
    expectation.shape = options.shape.data();
    expectation.dimensions = options.shape.size();
    expectation.abs = options.abs;
    expectation.rel = options.rel;
    expectation.ulp = static_cast<size_t>(options.ulp);
    expectation.flags =
        static_cast<unsigned>((options.abs < 0 ? 0 : CLCHECK_HAS_ABS) | (options.rel < 0 ? 0 : CLCHECK_HAS_REL) |
                              (options.ulp < 0 ? 0 : CLCHECK_HAS_ULP));
    expectation.file = file;
    expectation.line = line;
    (void)clcheck_expect_that(&expectation);
}

#endif

#endif
