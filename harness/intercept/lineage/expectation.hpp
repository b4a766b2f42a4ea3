#pragma once

#include <clcheck/expect.h>

namespace clcheck::layer {

/// Compares the data, and leaves what is wrong in the session's folder. Gives what `clcheck_expect_that` does.
int checkExpectation(const clcheck_expectation& given);

}  // namespace clcheck::layer
