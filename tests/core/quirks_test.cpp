#include <gmock/gmock.h>

#include "core/support/files.hpp"
#include "driver/devices/drivers.hpp"

namespace clcheck {
namespace {

std::string allTextUnder(const std::string& folder) {
    std::string text;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(CLCHECK_SOURCE_DIR "/" + folder)) {
        if (entry.path().extension() == ".cpp" || entry.path().extension() == ".hpp" ||
            entry.path().extension() == ".cl") {
            text += entry.path().stem().string() + "\n" + readFile(entry.path());
        }
    }
    return text;
}

TEST(Quirks, ADriverIsKnownByItsNameAndNotByWhatItIsNot) {
    EXPECT_TRUE(quirksOf("Intel(R) OpenCL", "3.1", true).has(Quirk::FillsSlowly));
    EXPECT_FALSE(quirksOf("rusticl", "3.1", true).has(Quirk::FillsSlowly));
    EXPECT_EQ(quirksOf("Intel(R) OpenCL Graphics", "3.1", false), Quirks{});
    EXPECT_FALSE(quirksOf("Portable Computing Language", "3.1+debian", true).has(Quirk::StaleGlobalId));
    EXPECT_TRUE(quirksOf("Portable Computing Language", "7.1", true).has(Quirk::StaleGlobalId));
    EXPECT_EQ(quirksOf("Another platform", "3.1", true), Quirks{});
    EXPECT_TRUE(quirksOf("Portable Computing Language", "3.1", true).has(Quirk::SerialGroups));
    EXPECT_FALSE(quirksOf("Portable Computing Language", "3.1", false).has(Quirk::SerialGroups));
    EXPECT_TRUE(quirksOf("Portable Computing Language", "3.1", false).has(Quirk::CompilesAtLaunch));
}

TEST(Quirks, EachRowHasItsWorkaroundAndTheTestThatItNames) {
    struct Row {
        std::string name;
        std::string reproducer;
    };
    const std::vector<Row> rows{
#define CLCHECK_QUIRK(name, drivers, versions, reproducer, effect) {#name, reproducer},
#include "core/protocol/quirks.inc"
    };
    ASSERT_LE(rows.size(), 64U);
    const std::string code = allTextUnder("harness");
    const std::string tests = allTextUnder("tests");
    for (const auto& [name, reproducer] : rows) {
        EXPECT_NE(code.find("Quirk::" + name), std::string::npos) << name;
        EXPECT_TRUE(!reproducer.starts_with("test ") || tests.find(reproducer.substr(5)) != std::string::npos)
            << reproducer;
    }
}

}  // namespace
}  // namespace clcheck
