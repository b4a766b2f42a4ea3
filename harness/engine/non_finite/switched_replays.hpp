#pragma once

#include "engine/non_finite/non_finite_outputs.hpp"
#include "engine/replay/launchers.hpp"
#include "runtime/non_finite_layout.h"

namespace clcheck {

/// An operation of a kernel that makes NaNs or infinities under one of the two rules.
struct Maker {
    std::size_t program = 0;
    std::string kernel;
    std::string file;
    std::array<unsigned, 3> place{};  ///< Line, column and length. All that a macro expands to has one place.
    std::string operation;
    std::string type;
    Rule rule = Rule::NonFiniteMade;

    auto operator<=>(const Maker&) const = default;
};

/// See runtime/non_finite_layout.h.
using MakingKey = std::uint64_t;
inline constexpr MakingKey endOfKeys = ~MakingKey{0};

/// What a maker does in one replay.
struct MakerSwitch {
    MakingKey keptFrom = 0;  ///< What it makes under other keys is replaced by a finite value.
    MakingKey keptUntil = endOfKeys;
    MakingKey watched = endOfKeys;
};

/// What a maker has done in one replay.
struct Makings {
    Site site;
    const CheckedSource* source = nullptr;
    std::uint64_t count = 0;
    MakingKey first = endOfKeys;  ///< Of a work-item's first lane.
    unsigned watchedClass = 0;    ///< 0 when it has made nothing under the watched key.
    std::array<std::uint64_t, CLC_MOST_OPERANDS> watchedOperands{};
};

/// The builds, by program and name, which may serve many recordings.
using SwitchedKernels = std::map<std::pair<std::size_t, std::string>, CheckedKernel>;

/// Replays a recording with kernels that can replace each NaN or infinity where it is made. Throws cl::Error and Error.
class SwitchedReplays {
public:
    struct Setting {
        std::map<Maker, MakerSwitch> switches;
        std::set<Rule> replaced;     ///< The makers of these rules keep nothing, unless they have a switch.
        bool replacesMeant = false;  ///< Constants and inputs become finite too.
    };

    struct Outcome {
        std::vector<std::uint8_t> classes;  ///< Of the values, in their order.
        std::map<Maker, Makings> makers;    ///< Those that have made any.
        bool usesMeant = false;             ///< A constant or an input is not finite.
    };

    SwitchedReplays(const ReplayContext& context, const std::vector<NonFiniteValue>& values, SwitchedKernels& kernels);

    Outcome run(const Setting& setting);
    /// Whether the replays have had their share of time.
    [[nodiscard]] bool areSpent() const;

private:
    using Tables = std::map<const CheckedSource*, std::pair<std::size_t, cl::Buffer>>;

    void runLaunch(const RecordedLaunch& launch, std::size_t index, DeviceMemory& memory, const Setting& setting,
                   Tables& tables);
    [[nodiscard]] Maker makerOf(std::size_t launch, const Site& site, std::size_t slot) const;
    [[nodiscard]] cl::Buffer makeTable(std::size_t launch, const CheckedSource& source, const Setting& setting) const;
    void readTable(std::size_t launch, const CheckedSource& source, const cl::Buffer& table, Outcome& outcome) const;

    const ReplayContext& context_;
    const std::vector<NonFiniteValue>& values_;
    std::optional<Recording> finiteInputs_;
    SwitchedKernels& kernels_;
    unsigned runs_ = 0;
    double firstSeconds_ = 0;  ///< Of the first run, without its builds.
    double seconds_ = 0;       ///< Of the others.
};

}  // namespace clcheck
