#include "driver/builds/build_log.hpp"

#include <gmock/gmock.h>

namespace clcheck {
namespace {

TEST(BuildLog, PlacesAreTakenFromEitherStyle) {
    const auto findings = findingsInBuildLog(
        "warning: /tmp/tempfile_x.cl:1:1: unused\n"
        "error: /tmp/tempfile_x.cl:3:7 <Spelling=/tmp/tempfile_x.cl:1:9>: no such thing: y\n"
        "./inc/util.h:12:2: fatal error: stop\n"
        "<kernel>:5:1: error: expected ';'\n",
        "src/k.cl", {{"src/k.cl", ""}, {"src/inc/util.h", ""}});
    ASSERT_EQ(findings.size(), 3U);
    EXPECT_EQ(findings[0].location, (Location{"src/k.cl", 3, 7}));
    EXPECT_EQ(findings[0].message, "no such thing: y");
    EXPECT_EQ(findings[1].location, (Location{"src/inc/util.h", 12, 2}));
    EXPECT_EQ(findings[1].message, "stop");
    EXPECT_EQ(findings[2].location, (Location{"src/k.cl", 5, 1}));
}

TEST(BuildLog, ALogWithoutPlacesIsQuoted) {
    const auto findings = findingsInBuildLog("Cannot find symbol helper\n", "k.cl", {});
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].kind, Kind::BuildError);
    EXPECT_THAT(findings[0].message, testing::EndsWith("Cannot find symbol helper"));
}

}  // namespace
}  // namespace clcheck
