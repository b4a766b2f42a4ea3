// Programs with expectations. A comment marks each line that a test looks for.

#include <clcheck/expect.h>

#include "setup.h"

enum { COUNT = 64, BYTES = COUNT * sizeof(float), BAD = 40, SKIPPED = BAD * sizeof(float) };

static const char* const source =
    "kernel void twice(global const float* in, global float* doubled) {\n"
    "    int i = get_global_id(0);\n"
    "    doubled[i] = 2 * in[i];\n"  // twice
    "}\n"
    "kernel void lift(global const float* doubled, global float* out) {\n"
    "    int i = get_global_id(0);\n"
    "    float value = doubled[i] + 1;\n"
    "    if (i >= 48)\n"
    "        value -= 3;\n"  // mistake
    "    out[i] = value;\n"  // store
    "}\n"
    "kernel void rows(global const float* in, global float* out) {\n"
    "    int x = get_global_id(0), y = get_global_id(1);\n"
    "    out[y * 16 + x] = y == 2 ? 0 : 2 * in[y * 16 + x];\n"
    "}\n"
    "kernel void signs(global const float* in, global float* out) {\n"
    "    ((global int*)out)[get_global_id(0)] = -(int)in[get_global_id(0)];\n"
    "}\n"
    "kernel void bytes(global const float* in, global char* pool) {\n"
    "    ((global float*)pool)[get_global_id(0)] = in[get_global_id(0)];\n"
    "}\n"
    "kernel void beyond(global const float* in, global float* out) {\n"
    "    out[get_global_id(0)] = 2 * in[get_global_id(0) + 1] - 2;\n"  // beyond
    "}\n";

static float numbers[COUNT];
static float got[COUNT];
static float wanted[COUNT];

static cl_mem blank(size_t bytes) {
    return clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
}

static cl_mem input(void) {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, numbers, NULL);  // input
}

static cl_mem launchInto(const char* name, cl_mem from, cl_mem into) {
    cl_kernel kernel = build_kernel(source, name);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &from);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &into);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL);
    return into;
}

static cl_mem launch(const char* name, cl_mem from) {
    return launchInto(name, from, blank(BYTES));
}

static void fetch(cl_mem buffer, size_t bytes) {
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, got, 0, NULL, NULL);
}

static void want(float lift) {
    for (int index = 0; index < COUNT; ++index) {
        wanted[index] = 2 * numbers[index] + lift;
    }
}

static void correct(void) {
    fetch(launch("twice", input()), BYTES);
    wanted[3] *= 1.000001F;
    clcheck_expect(got, wanted, BYTES);
    wanted[4] += 0.25F;
    clcheck_expect_near(got, wanted, BYTES, "float", 0.5, 0);
    printf("%g\n", got[COUNT - 1]);
}

static void chain(void) {
    cl_mem copy = blank(BYTES);
    clEnqueueCopyBuffer(queue, launch("twice", input()), copy, 0, 0, BYTES, 0, NULL, NULL);  // copy
    fetch(launch("lift", copy), BYTES);
    want(1);
    clcheck_expect(got, wanted, BYTES);  // expectation
}

static void overwritten(void) {
    const float stray = -7;
    cl_mem doubled = launch("twice", input());
    clEnqueueWriteBuffer(queue, doubled, CL_TRUE, SKIPPED, sizeof stray, &stray, 0, NULL, NULL);  // stray
    fetch(doubled, BYTES);
    clcheck_expect(got, wanted, BYTES);
}

static void mappedPart(void) {
    cl_mem out = launch("lift", launch("twice", input()));
    float* part = clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, SKIPPED, BYTES - SKIPPED, 0, NULL, NULL, NULL);
    want(1);
    clcheck_expect(part, wanted + BAD, BYTES - SKIPPED);
    clEnqueueUnmapMemObject(queue, out, part, 0, NULL, NULL);
}

static void copiedAndReleased(void) {
    float copy[COUNT];
    cl_mem out = launch("lift", launch("twice", input()));
    fetch(out, BYTES);
    clReleaseMemObject(out);
    memcpy(copy, got, BYTES);
    want(1);
    for (int round = 0; round < 3; ++round) {
        clcheck_expect(copy, wanted, BYTES);
    }
}

static void halfRead(void) {
    fetch(launch("twice", input()), BYTES / 2);
    clcheck_expect(got, wanted, BYTES);
}

static void inputRead(void) {
    cl_mem in = input();
    launch("twice", in);
    fetch(in, BYTES);
    clcheck_expect(got, wanted, BYTES);
}

static void changedByHost(void) {
    fetch(launch("twice", input()), BYTES);
    got[BAD] = 0;
    clcheck_expect_near(got, wanted, BYTES, "float", -1, -1);  // changedByHost
}

static void longRun(void) {
    cl_mem doubled = launch("twice", input());
    cl_kernel kernel = build_kernel(source, "lift");
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &doubled);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &doubled);
    for (int round = 0; round < 1000; ++round) {
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL);
    }
    fetch(doubled, BYTES);
    want(1000);
    clcheck_expect(got, wanted, BYTES);
}

static void faultyKernel(void) {
    fetch(launch("beyond", input()), BYTES);
    clcheck_expect(got, wanted, BYTES);
}

static void rows(void) {
    cl_mem buffers[] = {input(), blank(BYTES)};
    cl_kernel kernel = build_kernel(source, "rows");
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[0]);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1]);
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){16, 4}, NULL, 0, NULL, NULL);
    fetch(buffers[1], BYTES);
    clcheck_expect(got, wanted, BYTES);
}

static void subBuffer(void) {
    const cl_buffer_region all = {0, BYTES};
    fetch(launch("lift", clCreateSubBuffer(input(), 0, CL_BUFFER_CREATE_TYPE_REGION, &all, NULL)), BYTES);
    for (int index = 0; index < COUNT; ++index) {
        wanted[index] = numbers[index] + 1;
    }
    clcheck_expect(got, wanted, BYTES);
}

static void manyReads(void) {
    cl_mem doubled = launch("twice", input());
    unsigned char* bytes = (unsigned char*)got;
    for (size_t byte = 0; byte < BYTES; ++byte) {
        clEnqueueReadBuffer(queue, doubled, CL_TRUE, byte, 1, bytes + byte, 0, NULL, NULL);
    }
    clEnqueueReadBuffer(queue, doubled, CL_TRUE, 0, BYTES, numbers, 0, NULL, NULL);
    wanted[0] = 0;
    clcheck_expect(got, wanted, BYTES);
}

static void usedAgain(void) {
    cl_mem out = launch("twice", input());
    fetch(out, BYTES);
    fetch(launchInto("lift", input(), out), BYTES);
    clcheck_expect(got, wanted, BYTES);
}

static void integersInFloats(void) {
    fetch(launch("signs", input()), BYTES);
    memset(wanted, -1, BYTES);
    clcheck_expect(got, wanted, BYTES);
}

static void untyped(void) {
    fetch(launch("bytes", input()), BYTES);
    clcheck_expect(got, numbers, BYTES);
    clcheck_expect(got, wanted, BYTES);  // untyped
}

static void unreadable(void) {
    float* few = calloc(2, sizeof(float));
    fetch(launch("twice", input()), BYTES);
    clcheck_expect(got, NULL, BYTES);
    clcheck_expect(got, few, BYTES);
    clcheck_expect(got, wanted, BYTES - 1);
    clcheck_expect_near(got, wanted, BYTES, "real", 0, 0);
    free(few);
}

int main(int count, char** words) {
#define PROGRAM(name) \
    { #name, name }
    static const struct {
        const char* name;
        void (*run)(void);
    } programs[] = {
        PROGRAM(correct),  PROGRAM(chain),     PROGRAM(overwritten),   PROGRAM(mappedPart), PROGRAM(copiedAndReleased),
        PROGRAM(halfRead), PROGRAM(inputRead), PROGRAM(changedByHost), PROGRAM(longRun),    PROGRAM(faultyKernel),
        PROGRAM(rows),     PROGRAM(subBuffer), PROGRAM(manyReads),     PROGRAM(usedAgain),  PROGRAM(integersInFloats),
        PROGRAM(untyped),  PROGRAM(unreadable)};
    set_up();
    for (int index = 0; index < COUNT; ++index) {
        numbers[index] = (float)index + 1;
    }
    want(0);
    for (size_t index = 0; count == 2 && index < sizeof programs / sizeof *programs; ++index) {
        if (strcmp(words[1], programs[index].name) == 0) {
            programs[index].run();
            return clFinish(queue);
        }
    }
    return 2;
}
