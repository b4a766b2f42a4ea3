#pragma once

#include <string>
#include <vector>

#include "core/results/finding.hpp"

namespace clcheck {

struct TraceOperand {
    std::string expression;
    std::string value;
};

/// One statement, as one work-item ran it.
struct TraceStep {
    unsigned launch = 0;  ///< Counts from 1.
    std::string kernel;
    WorkItem workItem{};
    Location location;
    std::string expression;
    std::string value;
    std::vector<TraceOperand> operands;
    unsigned depth = 0;  ///< In the trace of an element: how many steps lie between this one and the element's store.
    std::string remark;  ///< Such as how many like steps are left out.
};

struct Trace {
    std::string subject;  ///< An element as `--element` takes it, or a work-item in words.
    std::vector<TraceStep> steps;
};

}  // namespace clcheck
