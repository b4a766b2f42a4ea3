#pragma once

#include <functional>
#include <span>

#include "diagnose/faults/fault_findings.hpp"
#include "diagnose/faults/fault_log.hpp"

namespace clcheck {

/// Adds a finding for each read of unwritten memory, judged by what became of the value.
/// The records are those of the sites that have a TaintRole, and `describe` gives the finding of a read.
void judgeUnwrittenReads(std::span<const FaultRecord> records, const CheckedSource& source,
                         const std::function<Finding(const FaultRecord&)>& describe, DecodedFaults& faults);

}  // namespace clcheck
