#include "driver/commands/fill.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "driver/devices/drivers.hpp"

namespace clcheck {
namespace {

constexpr std::size_t firstCopiedBytes = 64 << 10;

cl::Event fillWithPattern(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t offset, std::size_t size,
                          cl_uchar value, bool isOnCpu, const std::vector<cl::Event>& waitFor) {
    std::array<cl_uchar, 128> pattern{};
    pattern.fill(value);
    // A CPU is fastest with the longest pattern, and a GPU with one word.
    const std::size_t bits = offset | size | (isOnCpu ? pattern.size() : sizeof(cl_uint));
    cl::Event event;
    const cl_int status = clEnqueueFillBuffer(queue(), buffer(), pattern.data(), bits & -bits, offset, size,
                                              static_cast<cl_uint>(waitFor.size()),
                                              waitFor.empty() ? nullptr : &waitFor.front()(), &event());
    return status == CL_SUCCESS ? event : throw cl::Error(status, "clEnqueueFillBuffer");
}

}  // namespace

cl::Event fillBytes(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t offset, std::size_t size,
                    cl_uchar value, const std::vector<cl::Event>& waitFor) {
    const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
    const bool isOnCpu = isCpu(device);
    const bool copies = size > 4 * firstCopiedBytes && quirksOf(device).has(Quirk::FillsSlowly);
    std::size_t filled = copies ? firstCopiedBytes : size;
    cl::Event last = fillWithPattern(queue, buffer, offset, filled, value, isOnCpu, waitFor);
    for (; filled < size; filled *= 2) {
        const std::vector<cl::Event> earlier{std::exchange(last, {})};
        queue.enqueueCopyBuffer(buffer, buffer, offset, offset + filled, std::min(filled, size - filled), &earlier,
                                &last);
    }
    return last;
}

}  // namespace clcheck
