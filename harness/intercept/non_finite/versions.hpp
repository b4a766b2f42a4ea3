#pragma once

#include "engine/recording/float_slots.hpp"
#include "intercept/lineage/lineage.hpp"
#include "intercept/model/launch.hpp"

// A NaN is seen only when the host reads it, and the launches that led to it must then be replayed. Unlike a lineage,
// the versions here copy no data beforehand: it mostly still lies in the buffers. The model's lock guards them.
namespace clcheck::layer {

/// A kernel that can write floating-point numbers.
struct FloatKernel {
    std::shared_ptr<const LaunchedKernel> launched;
    std::vector<FloatSlots> slots;  ///< By parameter.
    std::uint64_t bit = 0;          ///< Stands for it in a set, as far as there are bits.
    std::uint64_t lastAlarm = 0;    ///< See `isWatchedClosely`.
};

/// How the part of a storage that kernels have written is to be read.
struct FloatOutput {
    const FloatKernel* kernel = nullptr;  ///< Null when it has no such numbers.
    std::size_t parameter = 0;
    Span span;
    std::optional<ElementType> pixel;

    [[nodiscard]] FloatSlots slots() const {
        return pixel ? FloatSlots(ElementLayout::of(*pixel)) : kernel->slots[parameter];
    }
};

struct Derivation;

/// What a storage holds between two changes.
struct Version {
    std::uint64_t order = LineageStep::nextOrder();
    std::size_t storage = 0;
    std::size_t size = 0;
    host::CommandPointer command;  ///< That made it, if any did.
    /// Null for what the host has given, and where nobody will ask any more.
    std::shared_ptr<Derivation> derivation;
    FloatOutput output;
    std::uint64_t recipe = 0;     ///< A hash of the launch that made it, with all that this read. 0 for none.
    const void* owner = nullptr;  ///< The memory object that has the storage, once a launch or a copy has used it.
    std::shared_ptr<const RecordedBuffer> copy;
    Span scanned;                 ///< The host has read this part, and it has been looked at.
    bool isKnownFinite = false;   ///< That was all of the output, and all was finite.
    bool isWorthAnyCopy = false;  ///< A launch that is watched closely has read it.
};

using VersionPointer = std::shared_ptr<Version>;

/// An argument of a launch, or a side of a copy.
struct DerivationInput {
    VersionPointer version;  ///< Null for what is no memory, and for an output whose earlier contents are replaced.
    std::size_t storage = 0;
    std::size_t storageSize = 0;
    std::shared_ptr<const host::ImageShape> image;
    const void* owner = nullptr;
    Span span;
    bool isRead = false;  ///< Otherwise it is only overwritten, perhaps in part.
    std::shared_ptr<const host::ArgumentValue> value;
    SamplerSpec sampler;
    std::weak_ptr<Version> result;  ///< If it is written.
};

/// A command that makes versions from others.
struct Derivation {
    enum class Action {
        Launch,
        Copy,      ///< From the second input into the first.
        HostWrite  ///< Of the input's span. The bytes are those of the result.
    };

    Derivation() = default;
    /// Without recursion, since a chain is long and the program's stack may be small.
    ~Derivation();
    Derivation(const Derivation&) = delete;
    Derivation& operator=(const Derivation&) = delete;

    /// Call it once the inputs are there.
    void sumUpInputs();

    Action action = Action::Launch;
    std::uint64_t order = 0;
    std::vector<DerivationInput> inputs;
    const FloatKernel* kernel = nullptr;
    Range range;
    std::uint64_t recipe = 0;
    std::uint64_t number = 0;   ///< Among all launches of the process.
    std::uint64_t kernels = 0;  ///< The set of those on the way here.
    std::size_t depth = 1;
    /// Where a long chain was cut and had NaNs or infinities already: the earliest such end, with all before it.
    VersionPointer spoiledEarlier;
};

/// Whether the user wants the check at all.
bool followsVersions();

/// Those of runtime/non_finite_layout.h that occur in the output, given all of its storage.
unsigned classesOfOutput(const FloatOutput& output, const RecordedBuffer& contents);

/// Needs the model's lock.
const VersionPointer& versionOf(host::Storage& storage);
/// A successor that nothing is known of yet.
VersionPointer newVersionOf(const host::Storage& storage, host::CommandPointer command);

}  // namespace clcheck::layer
