// Expectations on ranges, with a shape and with other types than the kernel's.

#include <clcheck/expect.h>

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "setup.h"

int main() {
    constexpr size_t side = 8;
    constexpr size_t count = side * side;
    set_up();
    cl_kernel kernel = build_kernel(
        "kernel void flip(global uchar* out) { int i = get_global_id(0); out[i] = i % 8 * 8 + i / 8; }", "flip");
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, count, nullptr, nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
    std::vector<unsigned char> got(count);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, count, got.data(), 0, nullptr, nullptr);

    std::array<int, count> counting{};
    for (size_t index = 0; index < count; ++index) {
        counting.at(index) = static_cast<int>(index);
    }
    clcheck_expect(got, counting, {.shape = {side, side}});

    std::vector<double> nearly(got.begin(), got.end());
    clcheck_expect(got.data(), got.data(), count);
    nearly[0] = -0.25;
    clcheck_expect(got, nearly, {.abs = 0.5});
    clcheck_expect(got, nearly);
    clcheck_expect(got, std::span(nearly).first(side));

    clcheck_expect(std::array{std::numeric_limits<float>::infinity()}, std::array{1e40});

    cl_kernel ones =
        build_kernel("kernel void ones(global half* out) { vstore_half(1.0f, get_global_id(0), out); }", "ones");
    std::array<cl_half, side> halves{};
    clSetKernelArg(ones, 0, sizeof(cl_mem), &out);
    clEnqueueNDRangeKernel(queue, ones, 1, nullptr, &side, nullptr, 0, nullptr, nullptr);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof halves, halves.data(), 0, nullptr, nullptr);
    std::array<cl_half, side> next = halves;
    ++next[0];
    clcheck_expect(halves, next, {.abs = 0.01});
}
