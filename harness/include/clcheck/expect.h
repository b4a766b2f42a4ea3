/* Tells clcheck what data from a buffer should be. Header only, for C99 and C++. It does nothing outside clcheck. */
#ifndef CLCHECK_EXPECT_H
#define CLCHECK_EXPECT_H

#include <stddef.h>

#if defined(__linux__)
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#endif

/* The bits of clcheck_expectation.flags. */
enum {
    CLCHECK_HAS_ABS = 1,
    CLCHECK_HAS_REL = 2,
    CLCHECK_HAS_ULP = 4,
    CLCHECK_ADDS_LIMITS = 8,   /* The limit is abs + rel * |expected|, as in NumPy. Otherwise any one limit will do. */
    CLCHECK_ONLY_BUFFERS = 16  /* Data that came from no buffer is left alone. */
};

/* What clcheck_expect_that gives. */
enum { CLCHECK_NOT_COMPARED = 0, CLCHECK_AS_EXPECTED = 1, CLCHECK_DIFFERS = 2 };

/* All but the first four fields may be 0. Later releases only add fields at the end. */
struct clcheck_expectation {
    size_t size; /* Of this struct. */
    const void* actual;
    const void* expected;
    size_t bytes;              /* Of `actual`. */
    const char* type;          /* Of `actual`, such as "float" or "uchar". Without it, the type that the kernel stores. */
    const char* expected_type; /* Where `expected` has another type, such as "double". */
    const size_t* shape;       /* Slowest dimension first, in values of `type`. */
    size_t dimensions;
    double abs;
    double rel;
    size_t ulp;
    unsigned flags;
    unsigned line;
    const char* file;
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

/* A difference can be traced only if clcheck has kept the history of the buffers from the start. */
__attribute__((constructor, unused)) static void clcheck_announce_expectations(void) {
    void* found = clcheck_layer_function("clcheck_layer_keep_history");
    void (*keep)(void);
    memcpy(&keep, &found, sizeof keep);
    if (found) {
        keep();
    }
}

#else

static inline int clcheck_expect_that(const struct clcheck_expectation* expectation) {
    (void)expectation;
    return CLCHECK_NOT_COMPARED;
}

#endif

#endif
