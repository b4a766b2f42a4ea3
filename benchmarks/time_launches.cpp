// time_launches DEVICE CASE VARIANT REPEATS [PARAM=VALUE | plain | CHECKS]...
// Prints one line per mode: the mode, the best wall-clock seconds of a launch, and the number of findings.
// The time of a checked launch includes clearing its shadows and fetching its findings.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "cases/read/case_file.hpp"
#include "cases/read/make_recording.hpp"
#include "driver/commands/fill.hpp"
#include "engine/checked/checked_kernel.hpp"
#include "engine/replay/device_memory.hpp"
#include "engine/replay/plain_program.hpp"

namespace clcheck {
namespace {

double bestSeconds(int repeats, const std::function<void()>& launch) {
    // The first launch compiles. A single one is for a simulator, which does not.
    if (repeats > 1) {
        launch();
    }
    std::chrono::duration<double> best = std::chrono::hours(24);
    for (int repeat = 0; repeat < repeats; ++repeat) {
        const auto start = std::chrono::steady_clock::now();
        launch();
        best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - start);
    }
    return best.count();
}

void clearWrittenMaps(const cl::CommandQueue& queue, const std::vector<Argument>& arguments) {
    for (const Argument& argument : arguments) {
        const auto* buffer = std::get_if<BufferArgument>(&argument);
        if (buffer != nullptr && buffer->writtenMap() != nullptr) {
            fillBytes(queue, buffer->writtenMap, 0, buffer->writtenMap.getInfo<CL_MEM_SIZE>(), 0);
        }
    }
}

void timeModes(const DeviceSession& session, const Variant& variant, int repeats,
               const std::vector<std::string>& modes) {
    std::filesystem::current_path(variant.directory);
    const LaunchSpec& spec = variant.launches.at(0);
    const PlainProgram program = buildPlainProgram(VariantPrograms(variant).programs.at(0), session);
    const KernelSignature& signature = chooseKernel(spec, program.description.kernels);
    const Recording recording = makeRecording(variant, {signature}, session.info.largestBuffer);
    const Range& range = recording.launches.at(0).range;
    for (const std::string& mode : modes) {
        const CheckSet checks = mode == "plain" ? CheckSet::none() : parseChecks(mode);
        const bool tracksWrites = checks.has(Kind::Uninitialized) || checks.has(Kind::UnwrittenOutput);
        DeviceMemory memory(session, recording,
                            tracksWrites ? DeviceMemory::Start::Tracked : DeviceMemory::Start::Untracked);
        const std::vector<Argument> arguments = memory.argumentsOf(recording.launches.at(0));
        cl::Kernel plain(program.program, signature.name.c_str());
        CheckedKernel checked(session.context, session.device, program.source, signature, checks);
        std::size_t findings = 0;
        const double seconds = bestSeconds(repeats, [&] {
            clearWrittenMaps(session.queue, arguments);
            if (mode == "plain") {
                enqueuePlain(session.queue, plain, arguments, range).wait();
            } else {
                findings = checked.enqueue(session.queue, arguments, range).collect().findings.size();
            }
        });
        fmt::print("{} {} {}\n", mode, seconds, findings);
    }
}

void run(const std::vector<std::string>& words) {
    Overrides overrides;
    std::vector<std::string> modes;
    for (std::size_t index = 4; index < words.size(); ++index) {
        if (const std::size_t equals = words[index].find('='); equals != std::string::npos) {
            overrides.params[words[index].substr(0, equals)] = words[index].substr(equals + 1);
        } else {
            modes.push_back(words[index]);
        }
    }
    const DeviceSession session(selectDevices(listDevices(), words.at(0)).front().index);
    const CaseFile file(words.at(1));
    timeModes(session, file.instantiate({words.at(2), words.at(2)}, overrides), std::stoi(words.at(3)), modes);
}

}  // namespace
}  // namespace clcheck

int main(int count, char** words) {
    try {
        clcheck::run({words + 1, words + count});
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "time_launches: {}\n", error.what());
        return 2;
    }
}
