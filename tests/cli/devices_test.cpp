#include "project.hpp"

namespace clcheck {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using DevicesCommand = Project;

TEST_F(DevicesCommand, SaysWhyADriverDoesNotLoad) {
    write("vendors/gone.icd", "libgone.so\n");
    write("vendors/saved on windows.icd", "libm.so.6\r\n");
    write("vendors/math.icd", "libm.so.6");
    write("vendors/empty.icd", "");
    for (const std::string command : {"devices", "run a.toml"}) {
        writeScaleCase("a.toml");
        const ProcessResult result = shell("OCL_ICD_VENDORS=vendors clcheck " + command);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors,
                    AllOf(HasSubstr("gone.icd is not available: it does not load: libgone.so: cannot open"),
                          HasSubstr("carriage return"), HasSubstr("libm.so.6 is no OpenCL driver"),
                          HasSubstr("empty.icd is not available: the file names no library"),
                          Not(HasSubstr("install a driver"))));
    }
}

TEST_F(DevicesCommand, NamesAFailedDriverBesideThoseThatWork) {
    write("vendors/gone.icd", "libgone.so\n");
    const ProcessResult result =
        shell(R"(cp "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd vendors; OCL_ICD_VENDORS=vendors clcheck devices)");
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.output, AllOf(HasSubstr("default)"), HasSubstr("gone.icd is not available")));
}

}  // namespace
}  // namespace clcheck
