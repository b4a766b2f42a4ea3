#include "tools/fix_program/program_runs.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <regex>
#include <thread>

#include "core/process/process_tree.hpp"
#include "core/protocol/edit_request.hpp"
#include "core/support/error.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "driver/devices/drivers.hpp"
#include "intercept/session/expectation_files.hpp"
#include "intercept/session/layer_health.hpp"
#include "tools/exec/child_environment.hpp"
#include "tools/why/find_suspects.hpp"

namespace clcheck::fix {
namespace {

constexpr std::size_t mostOutputBytes = std::size_t{64} << 20U;

std::regex compiledPattern(const std::string& pattern) {
    return std::regex(pattern, std::regex::ECMAScript | std::regex::multiline);
}

/// The lines that the first match touches.
std::optional<std::string> lineMatching(const std::string& pattern, const std::string& output) {
    std::smatch match;
    if (!std::regex_search(output, match, compiledPattern(pattern))) {
        return std::nullopt;
    }
    const auto at = static_cast<std::size_t>(match.position());
    const std::size_t begin = at == 0 ? 0 : output.rfind('\n', at - 1) + 1;
    return output.substr(begin, output.find('\n', at + 1) - begin);
}

std::string lastLinesOf(const std::string& output) {
    constexpr int mostLines = 6;
    constexpr std::size_t mostBytes = 1000;
    std::string tail = output.substr(output.size() - std::min(output.size(), mostBytes));
    tail.erase(tail.find_last_not_of(" \r\n") + 1);
    std::size_t begin = tail.size();
    for (int line = 0; line < mostLines && begin != std::string::npos && begin != 0; ++line) {
        begin = tail.rfind('\n', begin - 1);
    }
    return tail.substr(begin + 1 > tail.size() ? 0 : begin + 1);
}

/// Gives the program that this process is about to start its plan, and takes its output.
class EditedRun {
public:
    EditedRun(const Program& program, const EditPlan& plan, const std::filesystem::path& folder) : program_(program) {
        writePlan(folder, plan);
        setenv(editFolderVariable, folder.c_str(), 1);
        // Its cache has a lock file, which a run that is stopped would leave behind.
        setenv("PYOPENCL_NO_CACHE", "1", 1);
        dup2(output_.descriptor(), STDOUT_FILENO);
        dup2(output_.descriptor(), STDERR_FILENO);
        if (program.inputFile >= 0) {
            dup2(open(fmt::format("/proc/self/fd/{}", program.inputFile).c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        }
    }

    [[nodiscard]] Outcome judge(const Ending& ending, bool meetsExpectations) const {
        const std::string output = output_.text();
        Outcome outcome{.isSudden = ending.timedOut || ending.signal != 0 || ending.crashed(),
                        .timedOut = ending.timedOut,
                        .status = ending.status,
                        .ending = ending.inWords(),
                        .matchedLine = program_.pattern ? lineMatching(*program_.pattern, output) : std::nullopt,
                        .lastOutput = lastLinesOf(output),
                        .seconds = secondsSince(start_)};
        outcome.passes = !outcome.isSudden &&
                         (program_.pattern ? outcome.matchedLine.has_value() : ending.status == 0 && meetsExpectations);
        return outcome;
    }

private:
    const Program& program_;
    SharedFile output_{mostOutputBytes};
    Clock::time_point start_ = Clock::now();
};

/// Unlike `runChild`, it sees the end at once in a thread that gets no signals, and spares no process.
Ending runToEnd(ProgramKeeper& keeper, const std::vector<std::string>& command, double secondsLimit) {
    sigset_t relayed;
    sigset_t inherited;
    sigemptyset(&relayed);
    sigaddset(&relayed, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &relayed, &inherited);
    ProcessTree tree;
    const auto start = Clock::now();
    keeper.start(command, relayed, inherited);
    tree.spare(keeper.process());
    std::optional<int> status;
    while (!(status = keeper.statusIfEnded()) && secondsSince(start) < secondsLimit) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    tree.end(std::chrono::milliseconds(0));
    if (!status) {
        return {.status = 128 + SIGTERM, .timedOut = true};
    }
    const int signal = WIFSIGNALED(*status) ? WTERMSIG(*status) : 0;
    return {.status = signal != 0 ? 128 + signal : WEXITSTATUS(*status), .signal = signal};
}

std::vector<std::uint32_t> wordsIn(const std::filesystem::path& file) {
    const std::string bytes = std::filesystem::exists(file) ? readFile(file) : "";
    std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
    std::copy_n(bytes.data(), words.size() * sizeof(std::uint32_t), reinterpret_cast<char*>(words.data()));
    return words;
}

Expectations expectationsIn(const Session& session) {
    Expectations expectations{.met = metExpectationsOf(session)};
    for (const UnmetExpectation& unmet : takeUnmetExpectations(session)) {
        ++expectations.unmet;
        expectations.wrongElements += unmet.wrong;
        expectations.comparedElements += unmet.count;
        expectations.trouble = unmet.finding.kind == Kind::Mismatch ? expectations.trouble : unmet.finding.message;
    }
    return expectations;
}

}  // namespace

Outcome runPlain(const Program& program, EditPlan plan, double secondsLimit, Purpose purpose) {
    const TemporaryDirectory folder;
    Session session{.checks = CheckSet::none(), .keepsLineages = program.hasExpectations};
    openSession(session, folder.path(), {});
    plan.checks = program.hasExpectations;
    ProgramKeeper keeper(session.folder);
    const LayerHealth health(session);
    for (const auto& [name, value] : layerVariables(session, program.loader)) {
        setenv(name.c_str(), value.c_str(), 1);
    }
    if (purpose == Purpose::Screening) {
        // See Quirk::CompilesAtLaunch.
        setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    }
    const std::filesystem::path edits = session.folder / "edits";
    const EditedRun run(program, plan, edits);
    const Ending ending = runToEnd(keeper, program.options.command, secondsLimit);
    const Expectations expectations = expectationsIn(session);
    // An edit must not pass by keeping the program from its expectations.
    Outcome outcome = run.judge(ending, expectations.unmet == 0 && (expectations.met != 0 || !program.hasExpectations));
    outcome.expectations = expectations;
    outcome.hasLoadedLayer = health.hasLoaded();
    outcome.calls = readCalls(edits);
    outcome.table = wordsIn(tableFileIn(edits));
    const std::vector<std::uint32_t> nans = wordsIn(nanFileIn(edits));
    outcome.nans = nans.empty() ? 0 : nans.front();
    return outcome;
}

CheckedProgram runChecked(const Program& program, EditPlan plan, double secondsLimit, bool wantsSuspects) {
    plan.checks = true;
    const EditedRun run(program, plan, program.scratchFolder / std::to_string(getpid()));
    ProgramOptions options = program.options;
    options.timeout = secondsLimit;
    options.session.keepsJournal = wantsSuspects;
    options.examination.replays = wantsSuspects;
    const ProcessTree tree;
    const WatchedProgram watched(options);
    const bool meetsExpectations = std::ranges::none_of(watched.runs, [](const RunResult& one) {
        return std::ranges::count(one.findings, Kind::Mismatch, &Finding::kind) != 0;
    });
    CheckedProgram checked{run.judge(watched.ending, meetsExpectations), watched.runs};
    for (const LoggedKernel& kernel : watched.kernels) {
        std::ranges::copy(kernel.run.findings, std::back_inserter(checked.kernelFindings));
    }
    if (wantsSuspects) {
        constexpr double shareOfBudget = 0.1;
        const auto end = Clock::now() + std::chrono::round<Clock::duration>(
                                            std::chrono::duration<double>(shareOfBudget * program.budgetSeconds));
        checked.suspects = findSuspects(watched, options.command, {end, end}).suspects;
    }
    if (watched.ending.leftProcesses) {
        tree.end(std::chrono::milliseconds(0));
    }
    return checked;
}

void checkPattern(const std::string& pattern) try {
    if (lineMatching(pattern, "") && lineMatching(pattern, "\1")) {
        throw Error(fmt::format("'{}' matches any output, so it cannot tell a pass from a failure", pattern));
    }
} catch (const std::regex_error& error) {
    throw Error(fmt::format("'{}' is no valid regular expression ({}); a backslash makes a sign such as ( literal",
                            pattern, error.what()));
}

}  // namespace clcheck::fix
