#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "engine/checked/checked_kernel.hpp"
#include "intercept/model/launch.hpp"

namespace clcheck::layer {

/// The state of an argument's record of written bytes; see WrittenBytes::era.
struct WrittenState {
    std::uint64_t era = 0;
    std::size_t start = 0;  ///< Of a sub-buffer.

    [[nodiscard]] bool isWhole() const { return era == 0; }
    bool operator==(const WrittenState&) const = default;
};

/// The outcome of a launch that had no error, with what a launch of the same sizes and scalars needs to share it.
struct RememberedVerdict {
    struct Argument {
        std::uint64_t version = 0;  ///< Of the contents, if they count.
        WrittenState written;       ///< In this state a repeat writes nothing new.
        std::optional<proof::Reach> reach;
    };

    std::vector<Argument> arguments;
    std::vector<Finding> findings;
    std::vector<TouchedMemory> footprints;
};

/// The verdicts on a kernel's latest launches.
class VerdictMemo {
public:
    /// All that tells two launches apart, but for the contents of memory.
    struct Question {
        const KernelSignature& kernel;
        const host::Launch& launch;
        const Range& range;
        const std::vector<std::size_t>& footprintArguments;
    };

    [[nodiscard]] std::shared_ptr<const RememberedVerdict> recall(const Question& question) const;
    /// Scalars that are not among `inputs` may differ in a launch that recalls it.
    void remember(const Question& question, LaunchInputs inputs, RememberedVerdict verdict);

private:
    /// Empty for a launch with an argument that the model does not know.
    [[nodiscard]] std::string keyOf(const Question& question) const;

    mutable std::mutex mutex_;
    LaunchInputs keyed_;
    std::unordered_map<std::string, std::shared_ptr<const RememberedVerdict>> verdicts_;
    std::size_t spans_ = 0;
};

}  // namespace clcheck::layer
