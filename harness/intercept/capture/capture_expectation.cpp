#include "intercept/capture/capture_expectation.hpp"

#include <fmt/core.h>

#include <span>

#include "cases/write/case_writer.hpp"
#include "intercept/capture/capture.hpp"
#include "intercept/layer/settings.hpp"

namespace clcheck::layer {
namespace {

/// A buffer that is used again may start with the right answer, which a kernel that stores nothing would then seem to
/// give.
void spoilOverwrittenAnswers(Recording& recording, std::size_t buffer, const std::vector<std::byte>& actual) {
    for (const RecordedLaunch& launch : recording.launches) {
        for (std::size_t index = 0; index < launch.bindings.size(); ++index) {
            const auto* part = std::get_if<BufferBinding>(&launch.bindings[index]);
            if (part != nullptr && part->buffer == buffer && launch.signature.parameters[index].isRead) {
                return;
            }
        }
    }
    constexpr std::byte filler{0xcd};
    RecordedBuffer& output = recording.buffers[buffer];
    const std::size_t size = output.element.size;
    for (std::size_t start = 0; start < output.contents.bytes.size() && !output.writers.empty(); start += size) {
        const std::span first(&output.contents.bytes[start], size);
        if (!std::ranges::equal(first, std::span(&actual[start], size))) {
            std::ranges::fill(first, filler);
        }
    }
}

}  // namespace

void captureExpectation(const RecordedData& data, const std::vector<std::byte>& actual) {
    if (!settings().session.captureFolder.empty()) {
        const std::string& name = data.recording.buffers[data.buffer].name;
        captureAsCase(data.kernel.caseName + "-expected", fmt::format("the expectation on `{}`", name),
                      [&](const std::filesystem::path& folder) {
                          Recording recording = data.recording;
                          spoilOverwrittenAnswers(recording, data.buffer, actual);
                          writeCase(folder, std::move(recording),
                                    fmt::format("What leads to `{}`, captured on {}", name, data.kernel.device));
                      });
    }
}

}  // namespace clcheck::layer
