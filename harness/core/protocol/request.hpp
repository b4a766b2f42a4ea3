#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/protocol/kernel_form.hpp"
#include "core/protocol/program.hpp"
#include "core/protocol/quirk.hpp"
#include "core/protocol/residue.hpp"
#include "core/results/check_set.hpp"

namespace clcheck {

/// What the driver's preprocessor says under one unit's options. A question is a macro's name, a feature test such as
/// `__has_builtin(x)`, or "-D" and then a definition among the options, as it is spelled there. One about a
/// function that Clang lacks, as "?mix(float2,float2,float)", has the type of the call's result for its answer.
struct DriverMacros {
    std::map<std::string, std::string> defined;  ///< The text that each expands to.
    std::set<std::string> undefined;
    bool canAskDriver = false;  ///< If not, Clang's own macros stand in for the unknown ones.

    [[nodiscard]] bool knows(const std::string& question) const {
        return defined.contains(question) || undefined.contains(question);
    }
};

inline constexpr char callQuestionMark = '?';
inline constexpr std::uint64_t noLimit = ~std::uint64_t{0};

/// What the instrumenter must know about the device and its compiler.
struct DeviceTraits {
    std::vector<DriverMacros> macros;  ///< For each unit of the source.
    unsigned addressBits = 64;
    std::uint64_t largestGroup = 1024;
    bool hasLongAtomics = true;
    bool allowsShortGroups = false;  ///< The last group of a launch may be smaller than the others.
    bool isCpu = false;
    Quirks quirks;
    std::uint64_t parameterBytes = noLimit;  ///< For all parameters of a kernel together.
};

struct SamplerModes {
    bool isNormalized = false;
    bool addressesNone = false;
    bool clampsToEdge = false;
    bool repeats = false;  ///< Mirrored or not.
    bool isLinear = false;

    bool operator==(const SamplerModes&) const = default;
};

/// Which of the functions that read and write images fit an image's channels.
enum class ChannelKind { Unknown, Float, Signed, Unsigned };

/// How an argument leads to memory. The last two kinds follow the kernel's own parameters.
enum class Addressed {
    AtStart,      ///< As a buffer does.
    InsideBlock,  ///< It points into the middle of shared virtual memory.
    Variable,     ///< It is the address of one of the program's variables.
    Blocks,       ///< It is the table of runtime/shared_blocks.h.
};

/// What is known about one argument of the launch.
struct ArgumentFacts {
    unsigned storage = 0;  ///< The first argument whose memory overlaps this one's, or its own index.
    bool hasWrittenMap = false;
    bool hostSignDiffers = false;
    SamplerModes sampler;
    ChannelKind channels = ChannelKind::Unknown;
    std::uint64_t valueLimit = noLimit;  ///< An integer scalar lies between 0 and this.
    bool wantsFootprint = false;
    bool dropsStores = false;  ///< They are checked and not made, so the compiler deletes what only they need.
    Addressed addressed = Addressed::AtStart;

    bool operator==(const ArgumentFacts&) const = default;
};

/// A GPU compiler that is not told of a larger group may use more registers than such a group can have.
inline constexpr std::uint64_t largestSafeGroup = 256;

/// What a checked kernel records beside faults.
enum class Observation {
    Lines,             ///< Which lines ran. That costs next to nothing.
    Counts,            ///< How often each line ran and each condition held.
    Comparisons,       ///< The same, and what a few work-items compared.
    Survey,            ///< What all work-items together did at each access, condition and lossy operation.
    NonFinite,         ///< Which operations make a NaN or an infinity. The host can have it replaced.
    RoundingInDouble,  ///< Every float is a double, and tells how it was rounded; see runtime/rounding_layout.h.
    Steps,             ///< Who stored each element, and the values in chosen work-items.
    StepsInDouble,     ///< The same where every float is a double, also in the arguments.
    StepsUnfused,      ///< The same where no product is fused with a sum.
};

/// Everything about a launch that the checked source depends on.
struct Specialization {
    Form form = Form::TunedDetail;
    std::vector<ArgumentFacts> arguments;
    std::array<std::uint64_t, 3> idLimit{noLimit, noLimit, noLimit};  ///< Global offset plus size is at most this.
    std::array<std::uint64_t, 3> groupSize{0, 0, 0};                  ///< Zeros when it is not fixed.
    EnumSet<Concession> concessions;
    Observation observation = Observation::Lines;
    Residue residue{.isEverything = true};

    [[nodiscard]] bool isScreen() const { return traitsOf(form).isScreen; }
    [[nodiscard]] bool guessesOwnership() const { return traitsOf(form).guessesOwnership && !residue.needsCells; }
    [[nodiscard]] bool isOutlined() const { return traitsOf(form).isOutlined; }
    [[nodiscard]] bool elidesChecks() const { return form != Form::Exhaustive; }
    [[nodiscard]] bool observesSteps() const { return observation >= Observation::Steps; }
    [[nodiscard]] bool widensFloats() const {
        return observation == Observation::RoundingInDouble || observation == Observation::StepsInDouble;
    }
    bool operator==(const Specialization&) const = default;
};

struct InstrumentRequest {
    ProgramSource source;
    DeviceTraits device;
    std::string kernel;  ///< Empty to ask for a description only.
    CheckSet checks;
    Specialization specialization;
    bool wantsSlice = false;    ///< In place of the checked source.
    bool wantsOutline = false;  ///< Likewise.
};

}  // namespace clcheck
