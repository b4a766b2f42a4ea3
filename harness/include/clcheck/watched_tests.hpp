#pragma once

#include <string>
#include <vector>

// Checks a test program's own OpenCL calls. The GoogleTest listener is made of this, and other frameworks can be.

namespace clcheck::watched_tests {

struct Message {
    bool fails = false;
    std::string file;  ///< Empty if it has no place.
    unsigned line = 0;
    std::string text;
};

/// Before the first OpenCL call. Options come from the variable CLCHECK_OPTIONS. If it fails, so does each test.
void start(const char* program);

/// `file` holds the test, and `argument` makes the program run it alone.
void beginTest(const std::string& id, const std::string& file, const std::string& argument);
/// One for each finding of the test.
std::vector<Message> endTest();

/// Writes the reports. It gives what was found outside the tests, and how much was checked.
Message finish(bool hasPassed);

}  // namespace clcheck::watched_tests
