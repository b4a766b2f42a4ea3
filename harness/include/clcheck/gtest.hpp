#pragma once

#include <gtest/gtest.h>

#include <iostream>

#include "kernel_test.hpp"

namespace clcheck {

/// Runs the kernel. Each error, and each output that differs from the reference's, is a GoogleTest failure at its line.
/// Warnings are printed. Gives true when the kernel ran and there was no failure.
inline bool expectCorrect(const KernelTest& test, const KernelTest::Reference& reference = {}) {
    const KernelTest::Outcome outcome = test.run(reference);
    for (const auto& warning : outcome.warnings) {
        std::cout << warning.text << '\n';
    }
    for (const auto& failure : outcome.failures) {
        ADD_FAILURE_AT(failure.file.c_str(), static_cast<int>(failure.line)) << failure.text;
    }
    if (!outcome.skipReason.empty()) {
        // The macro returns, without a value.
        [&] { GTEST_SKIP() << outcome.skipReason; }();
    }
    return outcome.failures.empty() && outcome.skipReason.empty();
}

}  // namespace clcheck
