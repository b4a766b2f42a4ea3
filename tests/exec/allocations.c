// Transfers on memory of many origins. The argument names a scenario, and what the program sees goes to standard
// output.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include "setup.h"

enum { COUNT = 16384, BYTES = COUNT * sizeof(int) };

void* __libc_malloc(size_t size);  // NOLINT(readability-identifier-naming)

static cl_mem numbers;

static void readInto(int* target, size_t count) {
    const cl_int status = clEnqueueReadBuffer(queue, numbers, CL_TRUE, 0, count * sizeof(int), target, 0, NULL, NULL);
    printf("%d %d\n", status, target[count - 1]);
}

// A macro, since findings at one line are reported as one.
#define WRITE_FROM(source, size) clEnqueueWriteBuffer(queue, numbers, CL_TRUE, 0, size, source, 0, NULL, NULL)

/// As a binding does that looks the C library up by name.
static void stale(void) {
    void* library = dlopen("libc.so.6", RTLD_NOW);
    void (*unseenFree)(void*) = dlsym(library, "free");
    void* (*unseenMalloc)(size_t) = dlsym(library, "malloc");
    for (int isSeen = 0; isSeen < 2; ++isSeen) {
        int* shrunk = realloc(unseenMalloc(BYTES), 4000);
        unseenFree(shrunk);
        readInto(isSeen ? malloc(BYTES) : unseenMalloc(BYTES), COUNT);
    }
}

static void overruns(void) {
    void* aligned = NULL;
    posix_memalign(&aligned, 64, 1001);
    WRITE_FROM(aligned, BYTES);
    WRITE_FROM(valloc(1002), BYTES);
    WRITE_FROM(memalign(256, 1003), BYTES);
    WRITE_FROM(aligned_alloc(16, 1008), BYTES);
    WRITE_FROM(reallocarray(NULL, 201, 5), BYTES);
    WRITE_FROM(__libc_malloc(1006), BYTES);
    WRITE_FROM(pvalloc(1007), getpagesize());
    WRITE_FROM(pvalloc(1007), getpagesize() + 1);
}

__attribute__((noinline)) static void readTail(int count) {
    int tail[count];
    readInto(tail, count);
}

/// The two arrays together always have one size, so the innermost frames stand at the same place each time.
__attribute__((noinline)) static void splitAt(int split) {
    volatile int head[split];
    head[0] = 0;
    readTail(256 - split + head[0]);
}

static void arraysOfVariableLength(void) {
    for (int split = 192; split > 0; split -= 64) {
        splitAt(split);
    }
}

__attribute__((used, section("settings"))) static int firstSetting = 1;
__attribute__((used, section("settings"))) static int secondSetting = 2;
extern int __start_settings[];  // NOLINT(readability-identifier-naming)

/// Leaks a block that only the name of this function excuses.
__attribute__((noinline)) static void makeTable(void) {
    void* volatile table = malloc(1000);
    table = NULL;
    (void)table;
}

static int unguarded;

/// Each thread has a buffer of its own, so that the driver's locks do not order them.
static void* countAndAsk(void* buffer) {
    static int turn;
    const int place = __atomic_fetch_add(&turn, 1, __ATOMIC_RELAXED);
    size_t size = 0;
    usleep(place * 100000);
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    ++unguarded;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    return NULL;
}

static void race(void) {
    pthread_t threads[2];
    cl_mem buffers[2] = {numbers, clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL)};
    for (int index = 0; index < 2; ++index) {
        pthread_create(&threads[index], NULL, countAndAsk, buffers[index]);
    }
    for (int index = 0; index < 2; ++index) {
        pthread_join(threads[index], NULL);
    }
}

int main(int count, char** arguments) {
    const char* scenario = count > 1 ? arguments[1] : "";
    if (strcmp(scenario, "leak") == 0) {
        makeTable();
        return 0;
    }
    static int counting[COUNT];
    for (int index = 0; index < COUNT; ++index) {
        counting[index] = index;
    }
    set_up();
    numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, counting, NULL);
    cl_kernel kernel = build_kernel("kernel void first(global int* all) { all[0] = 1; }", "first");
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &numbers);
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
    if (strcmp(scenario, "stale") == 0) {
        stale();
    } else if (strcmp(scenario, "overruns") == 0) {
        overruns();
    } else if (strcmp(scenario, "variable-length") == 0) {
        arraysOfVariableLength();
    } else if (strcmp(scenario, "linker-set") == 0) {
        readInto(__start_settings, 2);
    } else if (strcmp(scenario, "race") == 0) {
        race();
    } else if (strcmp(scenario, "heap") == 0) {
        int* block = calloc(100, sizeof(int));
        readInto(block + 1, count > 2 ? 100 : 99);
        free(block);
    }
    clReleaseKernel(kernel);
    clReleaseMemObject(numbers);
    return clFinish(queue);
}
