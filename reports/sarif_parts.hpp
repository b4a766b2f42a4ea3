#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "core/results/result.hpp"

// The objects that a SARIF log is made of.

namespace clcheck {

using SarifJson = nlohmann::ordered_json;

SarifJson sarifMessage(std::string_view words);
SarifJson sarifLocation(const Location& location, const RunResult& run);
/// All edits together, since only that is validated.
SarifJson sarifFix(const Fix& fix, const RunResult& run);
/// One for each kind, in the order of the kinds.
SarifJson sarifRules();

inline constexpr std::string_view unnoticedRuleId = "unnoticed-mistake";
/// For the survivors of `mutate`.
SarifJson sarifUnnoticedRule();

}  // namespace clcheck
