#pragma once

#include "intercept/session/expectation_files.hpp"

namespace clcheck::layer {

/// Saves the commands that lead to a failed expectation as a case, if captures are wanted.
void captureExpectation(const RecordedData& data, const std::vector<std::byte>& actual);

}  // namespace clcheck::layer
