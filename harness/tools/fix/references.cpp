#include "tools/fix/references.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace clcheck::fix {

References::References(const std::vector<Variant>& variants, const RunSettings& settings)
    : variants_(variants),
      nowhere_(open("/dev/null", O_WRONLY | O_CLOEXEC)),
      record_({}, settings, variants.front().timeoutSeconds, channel_, nullptr) {
    processes_.reserve(variants.size());
    for (const Variant& variant : variants) {
        processes_.push_back(
            variant.reference.empty() ? nullptr : std::make_unique<ReferenceProcess>(variant, variant.timeoutSeconds));
    }
}

References::~References() {
    close(nowhere_);
}

bool References::answer(std::size_t input, const DeviceSession& session, Recording& recording) {
    if (!record_.settings().checks.has(Kind::Mismatch)) {
        for (RecordedBuffer& buffer : recording.buffers) {
            buffer.expected = {};
        }
        return true;
    }
    if (const auto process = std::move(processes_[input])) {
        std::vector<KernelSignature> signatures;
        signatures.reserve(recording.launches.size());
        for (const RecordedLaunch& launch : recording.launches) {
            signatures.push_back(launch.signature);
        }
        process->start(signatures, session.info.largestBuffer);
        return !process->finish(recording).failure;
    }
    if (!variants_[input].referenceVariant) {
        return true;
    }
    if (!kernel_) {
        kernel_.emplace(session, record_);
    }
    return kernel_->answer(*variants_[input].referenceVariant, recording).isGiven;
}

}  // namespace clcheck::fix
