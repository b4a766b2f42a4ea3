// Small programs whose result is wrong although they break no rule. A comment marks the line of each mistake.

#include "setup.h"

enum { COUNT = 96, BYTES = COUNT * sizeof(float) };

static float numbers[COUNT];
static float got[COUNT];

#define FILLED(data) clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(data), data, NULL)
#define SET(kernel, index, buffer) clSetKernelArg(kernel, index, sizeof(cl_mem), &(buffer))
#define LAUNCH(kernel, items) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){items}, NULL, 0, NULL, NULL)
#define READ(buffer) clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, got, 0, NULL, NULL)

static cl_mem in;
static cl_mem out;

// The kernel `k`, with `in`, `out` and their length.
static cl_kernel bound(const char* source) {
    cl_kernel kernel = build_kernel(source, "k");
    const cl_int count = COUNT;
    in = FILLED(numbers);  // filledTooLate
    out = FILLED(got);
    SET(kernel, 0, in);
    SET(kernel, 1, out);
    clSetKernelArg(kernel, 2, sizeof count, &count);
    return kernel;
}

#define HEAD "kernel void k(global const float* in, global float* out, int n) {\n    int i = get_global_id(0);\n"

static cl_kernel doubling(void) {
    return bound(HEAD "    if (i < n) out[i] = 2 * in[i];\n}\n");
}

static void run(const char* source) {
    cl_kernel kernel = bound(source);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &(size_t){24}, 0, NULL, NULL);
    READ(out);
}

static void correct(void) {
    LAUNCH(doubling(), COUNT);
    READ(out);
    printf("%g\n", got[COUNT - 1]);
}

static void failing(void) {
    correct();
    exit(3);
}

static void longRun(void) {
    cl_kernel kernel = doubling();
    for (int round = 0; round < 100000; ++round) {
        LAUNCH(kernel, COUNT);
    }
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, COUNT, got, 0, NULL, NULL);  // longRun
}

static void overwrittenResult(void) {
    LAUNCH(doubling(), COUNT);
    clEnqueueWriteBuffer(queue, out, CL_TRUE, 0, BYTES, got, 0, NULL, NULL);  // overwrittenResult
}

static void otherBuffer(void) {
    cl_kernel kernel = doubling();
    cl_mem spare = FILLED(got);
    SET(kernel, 1, spare);  // otherBuffer
    LAUNCH(kernel, COUNT);
    READ(out);
}

static void inputReadBack(void) {
    LAUNCH(doubling(), COUNT);
    READ(in);  // inputReadBack
}

static void halfCopy(void) {
    LAUNCH(doubling(), COUNT);
    cl_mem result = FILLED(numbers);
    const size_t half = BYTES / 2;  // halfCopy
    clEnqueueCopyBuffer(queue, out, result, 0, 0, half, 0, NULL, NULL);
    READ(result);
}

static void filledTooLate(void) {
    memset(numbers, 0, BYTES);
    cl_kernel kernel = doubling();
    numbers[0] = 1;
    LAUNCH(kernel, COUNT);
    READ(out);
}

static void unmappedChange(void) {
    cl_kernel kernel = doubling();
    cl_mem lent = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, numbers, NULL);
    numbers[5] = -1;
    SET(kernel, 0, lent);
    LAUNCH(kernel, COUNT);  // unmappedChange
    READ(out);
}

static void integersAsFloats(void) {
    cl_kernel kernel = doubling();
    void* bytes = malloc(BYTES);
    for (cl_int index = 0; index < COUNT; ++index) {
        memcpy((char*)bytes + index * sizeof index, &index, sizeof index);
    }
    clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, BYTES, bytes, 0, NULL, NULL);  // integersAsFloats
    LAUNCH(kernel, COUNT);
    READ(out);
}

static void swappedSizes(void) {
    cl_kernel kernel = bound(HEAD
                             "    int row = get_global_id(1);\n"
                             "    if (i + 1 <= 16 && row + 1 <= n / 16) out[row * 16 + i] = in[row * 16 + i];\n}\n");
    const size_t sizes[] = {6, 16};  // swappedSizes
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, sizes, NULL, 0, NULL, NULL);
    READ(out);
}

static void shortLoop(void) {
    run(HEAD
        "    float sum = in[i];\n"
        "    for (int j = 0; j < get_local_size(0); ++j)\n"  // shortLoop
        "        sum += in[j];\n"
        "    out[i] = sum;\n}\n");
}

static void oddReduction(void) {
    run(HEAD
        "    local float part[24];\n"
        "    int me = get_local_id(0);\n"
        "    part[me] = i < n ? in[i] : 0;\n"
        "    for (int gap = 12; gap > 0; gap >>= 1) {\n"  // oddReduction
        "        barrier(CLK_LOCAL_MEM_FENCE);\n"
        "        if (me < gap) part[me] += part[me + gap];\n"
        "    }\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    out[i] = part[0];\n}\n");
}

// One launch with several mistakes that the source, or one replay, shows.
static void lostValues(void) {
    run(HEAD
        "    float share = i / n;\n"          // integerQuotient
        "    float serial = i + 16777216;\n"  // roundedInteger
        "    int total = 0;\n"
        "    total += in[i] / 8;\n"  // droppedFraction
        "    float last = 0;\n"
        "    for (int j = 0; j < n; ++j)\n"
        "        last = in[j];\n"            // overwrittenInLoop
        "    float spare = in[i] + last;\n"  // unusedValue
        "    out[i] = share + serial + total + last;\n}\n");
}

static void neverStored(void) {
    run(HEAD
        "    if (i < n) return;\n"  // neverStored
        "    out[i] = in[i];\n}\n");
}

static void precedence(void) {
    run(HEAD
        "    int next = i << 1 + 1;\n"  // precedence
        "    if (i < n) out[i] = in[i] * next;\n}\n");
}

static void fusedProduct(void) {
    run(HEAD
        "    float third = in[i] / 3, sum = 0.1f;\n"
        "    for (int j = 0; j < n; ++j)\n"
        "        sum += third * in[j];\n"  // fusedProduct
        "    out[i] = sum;\n}\n");
}

static void lostDigits(void) {
    run(HEAD
        "    float big = 1e9f;\n"
        "    float sum = big + in[i];\n"  // lostDigits
        "    if (i < n) out[i] = sum - big;\n}\n");
}

static void chosenGroup(void) {
    LAUNCH(bound(HEAD "    int place = get_local_id(0);\n"  // chosenGroup
                      "    if (i < n) out[i] = in[i] * place;\n}\n"),
           COUNT);
    READ(out);
}

static void unwrittenInput(void) {
    cl_kernel kernel = bound(HEAD
                             "    float half_of_it = in[i] / 2;\n"
                             "    if (i < n) out[i] += half_of_it;\n"  // unwrittenInput
                             "}\n");
    out = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    SET(kernel, 1, out);
    LAUNCH(kernel, COUNT);
    READ(out);
}

static void launchInGroups(cl_kernel kernel, size_t group) {
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, &group, 0, NULL, NULL);
}

static void refusedLaunch(void) {
    launchInGroups(doubling(), 64);  // refusedLaunch
    READ(out);
}

static void guardOnData(void) {
    cl_kernel kernel = bound(HEAD
                             "    float value = i < n ? in[i] : 0;\n"
                             "    if (value > 10)\n"  // guardOnData
                             "        out[i] = value;\n}\n");
    out = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    SET(kernel, 1, out);
    LAUNCH(kernel, COUNT);
    READ(out);
}

// The second kernel is enqueued first, and runs last.
static void heldUp(void) {
    cl_kernel kernel = doubling();
    cl_mem middle = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_event start = clCreateUserEvent(context, NULL);
    SET(kernel, 0, middle);
    clEnqueueNDRangeKernel(other, kernel, 1, NULL, &(size_t){COUNT}, NULL, 1, &start, NULL);
    SET(kernel, 0, in);
    SET(kernel, 1, middle);
    LAUNCH(kernel, COUNT);
    clFinish(queue);
    clSetUserEventStatus(start, CL_COMPLETE);
    clFinish(other);
    READ(out);
}

static void sameDimension(void) {
    cl_kernel kernel = bound(HEAD
                             "    int row = get_global_id(0);\n"  // sameDimension
                             "    if (row * 8 + i < n) out[row * 8 + i] = in[row * 8 + i];\n}\n");
    clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){8, 12}, NULL, 0, NULL, NULL);
    READ(out);
}

static void twoWrongStarts(void) {
    run(HEAD
        "    int from = 2 * i;\n"
        "    int to = 3 * i;\n"
        "    float value = in[from];\n"
        "    out[to] = value;\n}\n");
}

static void wrongStart(void) {
    run(HEAD
        "    int first = i / 4 * 5;\n"  // wrongStart
        "    if (i < n) out[i] = in[first + i % 4];\n}\n");
}

static void overwrittenInput(void) {
    cl_kernel kernel = bound(HEAD
                             "    float square = i < n ? in[i] * in[i] : 0;\n"
                             "    out[i] = square;\n"  // overwrittenInput
                             "}\n");
    clEnqueueWriteBuffer(queue, out, CL_TRUE, 0, BYTES, numbers, 0, NULL, NULL);
    LAUNCH(kernel, COUNT);
    READ(out);
}

static void narrowAlias(void) {
    run("typedef float counter_type;\n"  // narrowAlias
        "kernel void k(global const float* in, global counter_type* out, int n) {\n"
        "    counter_type count = 1 << 24;\n"
        "    for (int j = 0; j < n; ++j) count += in[j] > 0;\n"
        "    out[get_global_id(0)] = count;\n}\n");
}

static void nothingLaunched(void) {}

int main(int count, char** words) {
#define PROGRAM(name) \
    { #name, name }
    static const struct {
        const char* name;
        void (*run)(void);
    } programs[] = {
        PROGRAM(correct),        PROGRAM(failing),        PROGRAM(longRun),          PROGRAM(overwrittenResult),
        PROGRAM(otherBuffer),    PROGRAM(inputReadBack),  PROGRAM(halfCopy),         PROGRAM(filledTooLate),
        PROGRAM(unmappedChange), PROGRAM(swappedSizes),   PROGRAM(integersAsFloats), PROGRAM(shortLoop),
        PROGRAM(oddReduction),   PROGRAM(lostValues),     PROGRAM(neverStored),      PROGRAM(precedence),
        PROGRAM(fusedProduct),   PROGRAM(lostDigits),     PROGRAM(chosenGroup),      PROGRAM(unwrittenInput),
        PROGRAM(refusedLaunch),  PROGRAM(guardOnData),    PROGRAM(heldUp),           PROGRAM(sameDimension),
        PROGRAM(wrongStart),     PROGRAM(twoWrongStarts), PROGRAM(narrowAlias),      PROGRAM(overwrittenInput),
        PROGRAM(nothingLaunched)};
    set_up();
    for (int index = 0; index < COUNT; ++index) {
        numbers[index] = (float)index + 1;
    }
    for (size_t index = 0; count == 2 && index < sizeof programs / sizeof *programs; ++index) {
        if (strcmp(words[1], programs[index].name) == 0) {
            programs[index].run();
            return clFinish(queue);
        }
    }
    return 2;
}
