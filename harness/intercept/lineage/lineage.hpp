#pragma once

#include <memory>

#include "core/results/result.hpp"
#include "engine/recording/recording.hpp"

// The lineage of a buffer is the commands that have led to its contents, with the data that they started from.
// Where a step names a buffer, that is the number of its storage.
namespace clcheck::layer {

struct LaunchedKernel {
    RunResult identity;
    ProgramSource source;
    KernelSignature signature;
};

struct LaunchStep {
    std::shared_ptr<const LaunchedKernel> kernel;
    std::vector<Binding> bindings;
    Range range;
    std::uint64_t number = 0;  ///< Among all launches of the process.
};

/// All that a storage holds, whatever came before.
struct ContentsStep {
    std::size_t storage = 0;
    RecordedBuffer buffer;
};

class LineageStep;
using StepPointer = std::shared_ptr<const LineageStep>;

class LineageStep {
public:
    using Action = std::variant<ContentsStep, Transfer, LaunchStep>;

    LineageStep(Action done, std::vector<StepPointer> earlier);
    ~LineageStep();
    LineageStep(const LineageStep&) = delete;
    LineageStep& operator=(const LineageStep&) = delete;

    /// The data in all steps that exist.
    static std::size_t bytesKept();
    /// Greater than the `order` of every step so far.
    static std::uint64_t nextOrder();

    /// Then what follows starts from a copy, so that memory and the time for a replay stay bounded.
    [[nodiscard]] bool isTooLong() const;

    const Action action;
    const std::vector<StepPointer> before;
    const std::uint64_t order = nextOrder();

private:
    std::size_t ownBytes_ = 0;
    std::size_t bytesOnTheWay_ = 0;
    std::size_t depth_ = 1;
};

/// Bytes that a command has changed, and that have not been copied yet.
struct PendingWrite {
    Span span;
    std::string function;
    Location site;
};

/// What a storage has of it. The model's lock guards it.
struct Lineage {
    StepPointer last;
    std::vector<PendingWrite> pending;
    std::shared_ptr<const LaunchedKernel> kernel;  ///< The last that could write it, or else the last that took it.
    std::size_t parameter = 0;                     ///< Of that kernel.
    bool isComputed = false;                       ///< Whether that kernel could write it.
    bool isDelivered = false;                      ///< Whether the host has read it since.
    std::string obstacle;                          ///< Why the last launch that could write it is no step.
    std::size_t argumentStart = 0;                 ///< Where that parameter points to.
    bool hasSeveralTypes = false;                  ///< Launches have written it through parameters of different types.
    bool isFromCreation = false;                   ///< No command has changed it that is not a step or pending.
};

}  // namespace clcheck::layer
