#include "diagnose/refusals/diagnosis.hpp"

#include <algorithm>

#include "diagnose/refusals/status_codes.hpp"

namespace clcheck {

Finding Diagnosis::finding(std::string_view function, const Location& call, Rule rule) const {
    auto violation = std::ranges::find(violations_, status_, &Violation::status);
    violation = violation == violations_.end() ? violations_.begin() : violation;
    Finding finding = findingOf(rule, call,
                                fmt::format("{} failed with {}: {}", function, openClErrorName(status_),
                                            isExplained() ? violation->reason.text : openClErrorMeaning(status_)),
                                isExplained() ? violation->help : "");
    finding.function = function;
    finding.parties = isExplained() ? violation->reason.parties : finding.parties;
    finding.parties.insert(finding.parties.end(), {finding.function, std::to_string(status_)});
    if (isExplained()) {
        finding.notes = violation->notes;
    } else if (!arguments_.empty()) {
        finding.notes = {{"its arguments are " + arguments_}};
    }
    return finding;
}

Finding Diagnosis::firstViolation(Rule rule, std::string_view function, std::string_view outcome,
                                  const Location& call) const {
    const Violation& violation = violations_.front();
    Finding finding =
        findingOf(rule, call, fmt::format("{} {}: {}", function, outcome, violation.reason.text), violation.help);
    finding.notes = violation.notes;
    finding.parties = violation.reason.parties;
    finding.parties.emplace_back(function);
    return finding;
}

Finding Diagnosis::findingIfFatal(std::string_view function, const Location& call) const {
    return firstViolation(Rule::FailedCall, function, "did not return", call);
}

Finding Diagnosis::findingIfAccepted(std::string_view function, const Location& call) const {
    return firstViolation(Rule::InvalidAccepted, function,
                          fmt::format("should have failed with {}", openClErrorName(violations_.front().status)), call);
}

}  // namespace clcheck
