#include <gmock/gmock.h>

#include "core/process/process.hpp"
#include "core/support/files.hpp"

namespace clcheck {
namespace {

ProcessResult checkEngineThatIncludes(const std::string& header) {
    const TemporaryDirectory root;
    writeFileAtomically(root.path() / "engine/part/file.cpp", "#include <sys/wait.h>\n#include \"" + header + "\"\n");
    const std::string script = CLCHECK_SOURCE_DIR "/cmake/CheckIncludes.cmake";
    return runProcess(
        {CMAKE_PROGRAM, "-DFOLDER=" + (root.path() / "engine").string(), "-DUSES=core,driver", "-P", script});
}

TEST(Layering, AFolderIncludesOnlyItselfAndWhatItUses) {
    EXPECT_EQ(checkEngineThatIncludes("engine/other.hpp").status, 0);
    EXPECT_EQ(checkEngineThatIncludes("driver/devices/drivers.hpp").status, 0);
    EXPECT_NE(checkEngineThatIncludes("../../reports/html.hpp").status, 0);
    const ProcessResult refused = checkEngineThatIncludes("reports/html.hpp");
    EXPECT_NE(refused.status, 0);
    EXPECT_THAT(refused.errors, testing::HasSubstr("`engine` may not use `reports`"));
}

}  // namespace
}  // namespace clcheck
