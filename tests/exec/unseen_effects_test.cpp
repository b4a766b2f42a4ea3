// What `exec` says where it cannot see what the program does, or where a command never runs.

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/exec/own_program.hpp"

namespace clcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

class UnseenEffects : public OwnProgram {
protected:
    /// The statements have `kernel`, which reads and writes all of the new `buffer`, and 16 `numbers`.
    ExecResult runWithBuffer(const std::string& statements) {
        return runC(R"(
            cl_kernel kernel = build_kernel("kernel void bump(global uint* a) { a[get_global_id(0)] += 1; }", "bump");
            cl_uint numbers[16] = {0};
            const size_t count = 16;
            cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof numbers, NULL, NULL);
            clSetKernelArg(kernel, 0, sizeof buffer, &buffer);)" +
                    statements);
    }

    const std::string write_ = "clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 64, numbers, 0, NULL, NULL);";
    const std::string launch_ = "clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);";
};

TEST_F(UnseenEffects, MemoryThatWasOnlyMappedIsCheckedInPart) {
    const std::string map = R"(
        void* mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, NULL);
        memset(mapped, 0, 64);
        clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);)";
    const ExecResult result = runWithBuffer(map + launch_);
    EXPECT_THAT(result.findings(), testing::IsEmpty());
    EXPECT_THAT(result.errors, HasSubstr("\nchecked only in part: uninitialized\n"));
    EXPECT_THAT(result.runs.at(0).assumptions, testing::ElementsAre(testing::Key("uninitialized")));
    EXPECT_THAT(runWithBuffer(write_ + map + launch_).errors, Not(HasSubstr("only in part")));
}

TEST_F(UnseenEffects, ATargetThatIsUsedBeforeItsWaitIsNamed) {
    int watched = 0;
    perf_event_attr probe{};
    probe.type = PERF_TYPE_BREAKPOINT;
    probe.size = sizeof probe;
    probe.exclude_kernel = probe.exclude_hv = 1;
    probe.bp_type = HW_BREAKPOINT_RW;
    probe.bp_addr = reinterpret_cast<std::uintptr_t>(&watched);
    probe.bp_len = HW_BREAKPOINT_LEN_1;
    if (close(static_cast<int>(syscall(SYS_perf_event_open, &probe, 0, -1, -1, 0))) != 0) {
        GTEST_SKIP() << "the system allows no hardware breakpoints";
    }
    const std::string read = write_ + "clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 64, numbers, 0, NULL, NULL);";
    const std::string use = R"(printf("%u", numbers[0]);)";
    EXPECT_THAT(runWithBuffer(read + use + "clFinish(queue);").errors, HasSubstr("touches its memory before"));
    EXPECT_THAT(runWithBuffer(read + R"(printf("%u", numbers[15]);)").errors, HasSubstr("touches its memory before"));
    EXPECT_THAT(runWithBuffer(read + "clFinish(queue);" + use).findings(), testing::IsEmpty());

    const std::string besideText = R"(struct { char text[4]; cl_uint numbers[16]; } both = {"abc"};
        clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 64, both.numbers, 0, NULL, NULL);
        puts(both.text);)";
    EXPECT_THAT(runWithBuffer(write_ + besideText).findings(), testing::IsEmpty());

    const std::string lend = R"(buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof numbers, numbers, NULL);
                                clSetKernelArg(kernel, 0, sizeof buffer, &buffer);)" +
                             launch_;
    EXPECT_THAT(runWithBuffer(lend + use).errors,
                HasSubstr("the launch of `bump` does not block, and the host touches"));
    EXPECT_THAT(runWithBuffer(lend + "clFinish(queue);" + use).findings(), testing::IsEmpty());
}

TEST_F(UnseenEffects, ALaunchBehindAFailedUserEventFailsAsItDoesAlone) {
    const ExecResult result = runWithBuffer(write_ + launch_ + R"(
        clFinish(queue);
        cl_event done, userEvent = clCreateUserEvent(context, NULL);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 1, &userEvent, &done);
        clSetUserEventStatus(userEvent, -5);
        printf("%d", clWaitForEvents(1, &done));
        return 0;)");
    EXPECT_EQ(result.output, runProcess({path("app")}).output);
    EXPECT_EQ(result.status, 0) << result.errors;
}

TEST_F(UnseenEffects, ALaunchThatCannotBeRepeatedMayConflictWithALateQueue) {
    const ExecResult result = runWithBuffer(write_ + R"(
        cl_event userEvent = clCreateUserEvent(context, NULL);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
        cl_command_queue late = clCreateCommandQueue(context, device, 0, NULL);
        clEnqueueReadBuffer(late, buffer, CL_TRUE, 0, 64, numbers, 0, NULL, NULL);
        clSetUserEventStatus(userEvent, CL_COMPLETE);)");
    EXPECT_THAT(result.errors, HasSubstr("[ordering]: "));
}

}  // namespace
}  // namespace clcheck
