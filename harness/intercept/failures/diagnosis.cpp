#include "intercept/failures/diagnosis.hpp"

#include <algorithm>

#include "intercept/failures/status_codes.hpp"

namespace clcheck::host {

Finding Diagnosis::finding(std::string_view function, CallSite site) const {
    auto violation = std::ranges::find(violations_, status_, &Violation::status);
    violation = violation == violations_.end() ? violations_.begin() : violation;
    Finding finding = findingOf(Rule::FailedCall, site.location(),
                                fmt::format("{} failed with {}: {}", function, openClErrorName(status_),
                                            isExplained() ? violation->reason : openClErrorMeaning(status_)),
                                isExplained() ? violation->help : "");
    if (isExplained()) {
        finding.notes = violation->notes;
    } else if (!arguments_.empty()) {
        finding.notes = {{"its arguments are " + arguments_}};
    }
    return finding;
}

Finding Diagnosis::firstViolation(Rule rule, const std::string& outcome, CallSite site) const {
    const Violation& violation = violations_.front();
    Finding finding = findingOf(rule, site.location(), outcome + ": " + violation.reason, violation.help);
    finding.notes = violation.notes;
    return finding;
}

Finding Diagnosis::findingIfFatal(std::string_view function, CallSite site) const {
    return firstViolation(Rule::FailedCall, fmt::format("{} did not return", function), site);
}

Finding Diagnosis::findingIfAccepted(std::string_view function, CallSite site) const {
    return firstViolation(
        Rule::InvalidAccepted,
        fmt::format("{} should have failed with {}", function, openClErrorName(violations_.front().status)), site);
}

}  // namespace clcheck::host
