#include "diagnose/trace/work_item_trace.hpp"

#include <fmt/core.h>

#include "core/support/text.hpp"
#include "diagnose/trace/step_text.hpp"

namespace clcheck::trace {

Trace traceWorkItem(StepLog& stepLog, std::uint32_t worker, std::size_t mostSteps) {
    const History& history = stepLog.fetch(Window{{0, worker}, StepLog::mostRecords});
    Trace trace{workerText(history.launch, worker)};
    bool isCut = history.stepsInAll > history.records.size();
    for (Step step{&history, 0}; step.index < std::ssize(history.events); ++step.index) {
        const ProbeKind kind = step.probe().kind;
        if (kind == ProbeKind::Load || kind == ProbeKind::Call || isMereName(step)) {
            continue;
        }
        if (trace.steps.size() == mostSteps) {
            isCut = true;
            break;
        }
        trace.steps.push_back(describe(step));
    }
    if (isCut && !trace.steps.empty()) {
        std::string& remark = trace.steps.back().remark;
        remark += fmt::format("{}the work-item goes on, and only its first {} are shown", remark.empty() ? "" : "; ",
                              counted(trace.steps.size(), "step"));
    }
    return trace;
}

}  // namespace clcheck::trace
