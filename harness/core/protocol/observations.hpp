#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/data/element_type.hpp"
#include "core/results/finding.hpp"

// What a checked kernel tells about its run beside faults, as the instrumenter describes it to the host.
namespace clcheck {

/// A line with code, and one of the marks that are set or counted when it runs.
struct MarkedLine {
    Location location;
    unsigned mark = 0;
};

/// Stands for code that runs whenever the kernel does, or that the kernel does not call. Neither needs a flag.
inline constexpr unsigned entryMark = ~0U;
inline constexpr unsigned unreachableMark = ~1U;

/// A comparison of numbers, a switch, or the test of an integer for zero.
struct ComparisonSite {
    Location location;
    Scalar type = Scalar::Int;
    bool isEquality = false;
    std::vector<std::uint64_t> cases;  ///< Of a switch, which logs only its left operand.
};

struct CoverageMap {
    unsigned marks = 0;
    std::vector<MarkedLine> lines;
    std::vector<MarkedLine> conditions;  ///< The mark counts how often it held, and the next one how often not.
    std::vector<ComparisonSite> comparisons;
};

enum class ProbeKind {
    Store,         ///< Also the initialiser of a variable.
    Load,          ///< Of all but plain variables, whose values the host knows from their stores.
    Condition,     ///< Of an if, a loop, a switch or ?:.
    Call,          ///< Its operands are its arguments.
    CallArgument,  ///< It leaves no record; its value is that of the parameter.
    Parameter,
    Return,
};

inline constexpr unsigned noProbe = ~0U;

/// Something that a probe's expression reads: another probe's value, or else a plain variable.
struct ProbeOperand {
    unsigned probe = noProbe;
    unsigned variable = 0;
    bool isAddress = false;      ///< It decides where a store goes.
    bool isConditional = false;  ///< It need not be evaluated.
};

/// A place at which a traced work-item leaves records; see runtime/trace_layout.h.
struct Probe {
    ProbeKind kind = ProbeKind::Store;
    Location location;
    std::string text;
    std::string target;               ///< What a store or a parameter sets.
    Location declaration;             ///< Of the variable or array that holds the target.
    std::optional<ElementType> type;  ///< Of the recorded value, with a record for each lane.
    bool isPointer = false;           ///< The record's object and offset are its value.
    bool isTruth = false;
    bool isAtomic = false;
    std::uint64_t bytes = 0;   ///< Of memory, for each record.
    unsigned variable = 0;     ///< The number of the plain variable that it sets, from 1.
    unsigned function = 0;     ///< The one that a call calls, or that holds any other probe.
    unsigned position = 0;     ///< Of a parameter.
    unsigned guard = noProbe;  ///< The condition of the innermost statement around it that has one.
    std::vector<ProbeOperand> operands;
};

}  // namespace clcheck
