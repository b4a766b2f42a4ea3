#include "tools/fix_program/host_edit.hpp"

#include <gtest/gtest.h>

namespace clcheck::fix {
namespace {

const std::string embeddedKernel =
    "kernel void halve(global int* values, int count) {\n"
    "    int i = get_global_id(0);\n"
    "    values[i] = values[i] / 3;\n"
    "}\n";

/// The host's text after `text` has replaced `length` bytes of the kernel, from where it has `place`.
std::string hostAfter(const std::string& file, const std::string& host, const std::string& place, std::size_t length,
                      const std::string& text) {
    const auto edit = editInHost({"k.cl", embeddedKernel.find(place), length, text}, embeddedKernel, file, host);
    return edit ? withEdits(host, {*edit}) : "(none)";
}

const std::string literalsOfC = R"(// It's "quoted".
const char *source =
    "kernel void halve(global int* values, int count) {\n"
    "    int i = get_global_id(0);\n"  // the element
    "    values[i] = values[i] / 3;\n"
    "}\n";
)";

TEST(HostEdit, ChangesOnlyItsTokenInLiteralsOfC) {
    EXPECT_EQ(hostAfter("host.c", literalsOfC, "3;", 1, "2"), replaceAll(literalsOfC, "/ 3", "/ 2"));
}

TEST(HostEdit, GivesANewLineALiteralOfItsOwn) {
    EXPECT_EQ(hostAfter("host.c", literalsOfC, "values[i] =", 0, "if (i >= count) return;\n    "),
              replaceAll(literalsOfC, "    values[i] =", "    if (i >= count) return;\\n\"\n    \"    values[i] ="));
}

TEST(HostEdit, BreaksTheLineOfARawString) {
    const std::string host = "auto source = R\"cl(" + embeddedKernel + ")cl\";\n";
    EXPECT_EQ(hostAfter("host.cpp", host, "kernel", 0, "#pragma a \"b\"\n"),
              replaceAll(host, "kernel", "#pragma a \"b\"\nkernel"));
}

TEST(HostEdit, DoublesTheSignsOfPythonsFormatStrings) {
    const std::string braces = "source = f'''" + replaceAll(replaceAll(embeddedKernel, "{", "{{"), "}", "}}") + "'''\n";
    EXPECT_EQ(hostAfter("host.py", braces, "int i =", 3, "{} long"), replaceAll(braces, "int i =", "{{}} long i ="));
    const std::string percent = "source = \"\"\"" + embeddedKernel + "\"\"\" % names\n";
    EXPECT_EQ(hostAfter("host.py", percent, "/ 3", 1, "%"), replaceAll(percent, "/ 3", "%% 3"));
}

TEST(HostEdit, LeavesAValueThatTheHostFillsIn) {
    EXPECT_EQ(hostAfter("host.c", replaceAll(literalsOfC, "/ 3", "/ %d"), "/ 3", 3, "* 2"), "(none)");
}

}  // namespace
}  // namespace clcheck::fix
