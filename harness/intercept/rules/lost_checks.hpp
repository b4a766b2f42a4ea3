#pragma once

#include <string>

#include "core/results/sentence.hpp"
#include "intercept/model/call_site.hpp"

namespace clcheck::host {

/// Says that a check could not be made at this call. `selector` is the id of its kind or rule.
inline Finding lostCheck(std::string selector, Sentence message, CallSite site) {
    Finding finding = findingOf(Rule::UncheckedKind, site.location(), std::move(message));

    finding.object = std::move(selector);
    return finding;
}

}  // namespace clcheck::host
