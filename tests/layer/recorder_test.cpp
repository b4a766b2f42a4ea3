#include <gmock/gmock.h>

#include <cstring>

#include "driver/probes/describe.hpp"
#include "engine/replay/replay.hpp"
#include "intercept/capture/recorder.hpp"

namespace clcheck::layer {
namespace {

using testing::ElementsAre;

/// Launches a kernel that adds 1 to a buffer, as a program would, and records that.
class Recorded : public testing::Test {
protected:
    void launch() {
        const std::vector<Argument> arguments{BufferArgument{buffer}};
        std::vector<cl::Event> copies;
        const Snapshot before = takeSnapshot(session.queue, arguments, range, copies, SnapshotExtent::Whole);
        enqueuePlain(session.queue, kernel, arguments, range).wait();
        recorder.add(source, describeProgram(source).kernels.at(0), before, &arguments);
    }

    void write(std::array<cl_int, 2> values) const {
        session.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
    }

    static std::array<cl_int, 2> valuesIn(const PassOutputs& outputs) {
        std::array<cl_int, 2> values{};
        std::memcpy(values.data(), outputs.contents.at(0).data(), sizeof values);
        return values;
    }

    const ProgramSource source{{"add.cl", "kernel void add(global int* v) { v[get_global_id(0)] += 1; }"}};
    const Range range{.global = {2, 1, 1}};
    const DeviceSession session{selectDevices(listDevices(), "").front().index};
    cl::Kernel kernel{buildPlainProgram({source}, session).program, "add"};
    const cl::Buffer buffer{session.context, CL_MEM_READ_WRITE, 2 * sizeof(cl_int)};
    Recorder recorder;
};

TEST_F(Recorded, AWriteBetweenLaunchesIsReplayedInItsPlaceInEveryPass) {
    write({10, 20});
    launch();
    launch();
    write({100, 200});
    launch();
    Recording& recording = recorder.recording;
    ASSERT_THAT(recording.transfers, ElementsAre(testing::Field(&Transfer::launchesBefore, 2)));
    EXPECT_EQ(recording.programs.size(), 1U);

    recording.transfers.push_back({Transfer::Direction::Read, 0, 3});
    const auto runPlain = [&](std::size_t index, DeviceMemory& memory) {
        enqueuePlain(session.queue, kernel, memory.argumentsOf(recording.launches[index]),
                     recording.launches[index].range);
    };
    Replay replay(session, recording, DeviceMemory::Start::Tracked, runPlain);
    EXPECT_THAT(valuesIn(replay.finish()), ElementsAre(101, 201));
    replay.restart(runPlain);
    replay.runLaunches(2);
    EXPECT_THAT(valuesIn({{{0, replay.memory().read(0)}}}), ElementsAre(12, 22));
    EXPECT_THAT(valuesIn(replay.finish()), ElementsAre(101, 201));
}

}  // namespace
}  // namespace clcheck::layer
