// time_launches DEVICE CASE VARIANT PATTERN ROUNDS: a host program that is run under `clcheck exec`.
// In each round it launches the case's kernel through the loader, and so through clcheck, and also straight through the
// driver. The two share their buffers, threads and moment, which makes their ratio steady. It prints the median
// seconds of the straight launches, the median ratio, and the bytes of the buffers.

#include <CL/cl_icd.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "cases/read/case_file.hpp"
#include "cases/read/make_recording.hpp"
#include "core/support/error.hpp"
#include "engine/replay/plain_program.hpp"

namespace clcheck {
namespace {

/// A kernel with the buffers of one size. Its outputs are new, and nothing has written them.
class PreparedLaunch {
public:
    PreparedLaunch(const DeviceSession& session, const cl::Program& program, Recording recording)
        : queue_(session.queue), recording_(std::move(recording)), kernel_(program, launch().signature.name.c_str()) {
        for (const RecordedBuffer& buffer : recording_.buffers) {
            buffers_.emplace_back(session.context, CL_MEM_READ_WRITE, buffer.byteCount);
            bytes += buffer.byteCount;
        }
        for (cl_uint index = 0; const Binding& binding : launch().bindings) {
            if (const auto* value = std::get_if<HostValue>(&binding)) {
                kernel_.setArg(index++, value->contents.bytes.size(), value->contents.bytes.data());
            } else if (const auto* local = std::get_if<LocalSpec>(&binding)) {
                kernel_.setArg(index++, cl::Local(local->bytes));
            } else {
                kernel_.setArg(index++, buffers_.at(std::get<BufferBinding>(binding).buffer));
            }
        }
        writeInputs(SIZE_MAX);
    }

    void writeInputs(std::size_t mostBytes) const {
        for (std::size_t index = 0; const RecordedBuffer& buffer : recording_.buffers) {
            const cl::Buffer& target = buffers_[index++];
            if (const std::size_t size = std::min(buffer.byteCount, mostBytes); !buffer.startsUninitialized()) {
                buffer.contents.bytes.empty()
                    ? queue_.enqueueFillBuffer(target, cl_uchar{0}, 0, size)
                    : queue_.enqueueWriteBuffer(target, CL_TRUE, 0, size, buffer.contents.bytes.data());
            }
        }
        queue_.finish();
    }

    [[nodiscard]] double seconds(bool isStraight) const {
        // Each object of a driver starts with the table of its functions.
        const cl_icd_dispatch& driver = **reinterpret_cast<const cl_icd_dispatch* const*>(queue_());
        const Range& range = launch().range;
        const auto start = std::chrono::steady_clock::now();
        const cl_int status = (isStraight ? driver.clEnqueueNDRangeKernel : clEnqueueNDRangeKernel)(
            queue_(), kernel_(), range.dimensions, nullptr, range.global.data(),
            range.local ? range.local->data() : nullptr, 0, nullptr, nullptr);
        if (status != CL_SUCCESS || (isStraight ? driver.clFinish : clFinish)(queue_()) != CL_SUCCESS) {
            throw cl::Error(status, "clEnqueueNDRangeKernel");
        }
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    std::size_t bytes = 0;

private:
    [[nodiscard]] const RecordedLaunch& launch() const { return recording_.launches.at(0); }

    cl::CommandQueue queue_;
    Recording recording_;
    cl::Kernel kernel_;
    std::vector<cl::Buffer> buffers_;
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

std::int64_t paramOf(const Variant& variant, const std::string& name) {
    const auto param = std::ranges::find(variant.params, name, &Param::name);
    return param != variant.params.end() ? param->value : throw Error("the case has no param " + name);
}

void timePattern(const DeviceSession& session, const CaseFile& file, const std::string& name,
                 const std::string& pattern, int rounds) {
    const Variant first = file.instantiate({name, name}, {});
    std::filesystem::current_path(first.directory);
    const PlainProgram program = buildPlainProgram(VariantPrograms(first).programs.at(0), session);
    const KernelSignature& signature = chooseKernel(first.launches.at(0), program.description.kernels);
    std::int64_t size = paramOf(first, "n") + paramOf(first, "step");
    const auto ofNextSize = [&] {
        size -= paramOf(first, "step");
        return std::make_shared<PreparedLaunch>(
            session, program.program,
            makeRecording(file.instantiate({name, name}, {.params = {{"n", std::to_string(size)}}}), {signature},
                          session.info.largestBuffer));
    };
    std::shared_ptr<PreparedLaunch> launch = ofNextSize();
    if (pattern == "once") {
        fmt::print("{} 1 {}\n", launch->seconds(false), launch->bytes);
        return;
    }
    std::vector<double> plain;
    std::vector<double> ratios;
    // The first rounds build what the others need.
    for (int round = -2; round < rounds; ++round) {
        const auto warmUp = pattern == "new-sizes" ? ofNextSize() : launch;
        launch = pattern == "new-sizes" ? ofNextSize() : launch;
        // Making inputs empties the processor's caches, so each way has a launch that does not count. The straight one
        // also takes the faults of new pages, and the driver's compilation for a new size of group.
        std::ignore = launch->seconds(true);
        std::ignore = warmUp->seconds(false);
        if (pattern == "new-data") {
            launch->writeInputs(sizeof(cl_int));
        }
        std::ignore = launch->seconds(true);
        const double before = launch->seconds(true);
        const double checked = launch->seconds(false);
        if (round >= 0) {
            ratios.push_back(checked / plain.emplace_back((before + launch->seconds(true)) / 2));
        }
    }
    fmt::print("{} {} {}\n", median(plain), median(ratios), launch->bytes);
}

}  // namespace
}  // namespace clcheck

int main(int count, char** words) try {
    const std::vector<std::string> given(words + 1, words + count);
    const clcheck::DeviceSession session(selectDevices(clcheck::listDevices(), given.at(0)).front().index);
    clcheck::timePattern(session, clcheck::CaseFile(given.at(1)), given.at(2), given.at(3), std::stoi(given.at(4)));
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "time_launches: {}\n", error.what());
    return 2;
}
