// Linking clcheck::gtest_listener compiles this file into a test program, against that program's own GoogleTest.

#include <gtest/gtest.h>

#include <cerrno>
#include <clcheck/watched_tests.hpp>
#include <iostream>

/// The allocator hook works only if the program itself depends on its library, which linkers drop if it is not used.
extern "C" const char clcheckHeapHook[];  // NOLINT(modernize-avoid-c-arrays)

namespace clcheck {
namespace {

void show(const watched_tests::Message& message, const char* file, int line) {
    if (!message.fails) {
        std::cout << message.text << std::flush;
    } else if (message.file.empty()) {
        ADD_FAILURE_AT(file, line) << message.text;
    } else {
        ADD_FAILURE_AT(message.file.c_str(), static_cast<int>(message.line)) << message.text;
    }
}

class Listener : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo& test) override {
        const std::string id = std::string(test.test_suite_name()) + "." + test.name();
        watched_tests::beginTest(id, test.file(), "--gtest_filter=" + id);
    }

    void OnTestEnd(const testing::TestInfo& test) override {
        for (const watched_tests::Message& message : watched_tests::endTest()) {
            show(message, test.file(), test.line());
        }
    }

    /// A failure after this would not reach the exit status.
    void OnTestIterationEnd(const testing::UnitTest& tests, int /*iteration*/) override {
        show(watched_tests::finish(tests.Passed()), "clcheck", -1);
    }
};

/// It runs before the program's static objects are made, which may use OpenCL.
[[gnu::constructor(101)]] void startWatching() {
    [[maybe_unused]] const void* volatile hook = clcheckHeapHook;
    watched_tests::start(program_invocation_name);
}

[[gnu::constructor]] void listen() {
    testing::UnitTest::GetInstance()->listeners().Append(new Listener);
}

}  // namespace
}  // namespace clcheck
