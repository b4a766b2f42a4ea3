#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/region.hpp"
#include "core/results/finding.hpp"
#include "core/results/sentence.hpp"
#include "core/support/opencl_types.hpp"

namespace clcheck {

/// A rule of OpenCL that a call's arguments break.
struct Violation {
    cl_int status = CL_INVALID_VALUE;  ///< What the specification gives for it.
    Sentence reason;
    std::string help;
    std::vector<Note> notes;
};

/// Collects what is wrong with a call that the driver has refused.
class Diagnosis {
public:
    explicit Diagnosis(cl_int status) : status_(status) {}

    [[nodiscard]] cl_int status() const { return status_; }

    template <typename... Values>
    Violation& add(cl_int status, fmt::format_string<const Values&...> reason, const Values&... values) {
        return violations_.emplace_back(Violation{status, Sentence(reason, values...)});
    }

    [[nodiscard]] bool isExplained() const { return !violations_.empty(); }

    /// Quoted when no broken rule is found.
    void setArguments(std::string arguments) { arguments_ = std::move(arguments); }

    /// Drivers differ in their codes, so a broken rule with another code is the next best answer.
    [[nodiscard]] Finding finding(std::string_view function, const Location& call, Rule rule = Rule::FailedCall) const;

    /// For a call that `isExplained` before it is made, in case the driver does not survive it.
    [[nodiscard]] Finding findingIfFatal(std::string_view function, const Location& call) const;
    /// For a call that `isExplained`, and that the driver has accepted all the same.
    [[nodiscard]] Finding findingIfAccepted(std::string_view function, const Location& call) const;

    [[nodiscard]] Finding firstViolation(Rule rule, std::string_view function, std::string_view outcome,
                                         const Location& call) const;

    std::map<std::string, std::string> sources;  ///< The kernel files that notes point into.

private:
    cl_int status_;
    std::vector<Violation> violations_;
    std::string arguments_;
};

/// What a device allows. For a context with several, the one with the most memory stands for all.
struct DeviceLimits {
    std::size_t groupSize = 0;
    Triple groupSides{};
    std::size_t localBytes = 0;
    std::size_t constantBytes = 0;
    std::size_t allocationBytes = 0;
    std::size_t alignmentBytes = 0;
    std::size_t addressBits = 0;
    bool hasImages = false;
    Triple image2d{};  ///< The third is for an array's layers.
    Triple image3d{};
    std::size_t bufferImagePixels = 0;
    cl_command_queue_properties queueProperties = 0;
};

}  // namespace clcheck
