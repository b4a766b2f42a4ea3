#pragma once

#include <string>

namespace clcheck {

/// Says which installed drivers give no device, and why; the loader passes over them without a word. Each line of the
/// text starts with its line break, and there is none if all drivers work.
std::string describeDriverFailures();

}  // namespace clcheck
