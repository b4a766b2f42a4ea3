#pragma once

#include "core/protocol/edit_candidate.hpp"
#include "diagnose/suspects/lead.hpp"
#include "intercept/session/edit_plan.hpp"

namespace clcheck::fix {

/// One possible way to fix a program: of calls, or of a kernel's source.
struct ProgramEdit {
    std::string message;
    int cost = 0;  ///< As a candidate's.
    EditPlan plan;
    std::vector<std::string> sites;  ///< The stacks of the calls that it changes.
    std::string launchSite;          ///< Of a launch that gets the arguments which it changes.
    suspects::CallPart part = suspects::CallPart::Any;
    std::string option;       ///< The build option that it changes, as it is spelled.
    bool isInCallee = false;  ///< It changes calls that one line makes for several callers.

    std::optional<Candidate> source;  ///< With its number filled in.
    std::size_t candidate = 0;        ///< Among those of the kernels.
    double number = 0;

    bool isAtError = false;

    /// Whether it is one of the usual answers to a finding.
    [[nodiscard]] bool isRemedy() const { return source && source->basis != Basis::Search; }
};

}  // namespace clcheck::fix
