#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include <cstring>
#include "core/support/cache.hpp"
#include "core/support/console.hpp"
#include "core/support/error.hpp"
#include "core/support/nearest_name.hpp"
#include "tools/cli/attach_command.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/devices_command.hpp"
#include "tools/cli/exec_command.hpp"
#include "tools/cli/explain_command.hpp"
#include "tools/cli/explore_command.hpp"
#include "tools/cli/fix_command.hpp"
#include "tools/cli/init_command.hpp"
#include "tools/cli/mutate_command.hpp"
#include "tools/cli/report_command.hpp"
#include "tools/cli/run_command.hpp"
#include "tools/cli/trace_command.hpp"
#include "tools/cli/why_command.hpp"

namespace clcheck {
namespace {

struct CommandEntry {
    const char* name;
    const char* summary;
    int (*function)(Command&);
    bool isListed = true;
};

constexpr std::array commands{
    CommandEntry{"run", "Run case files, or every case under a folder", runCommand},
    CommandEntry{"init", "Write a case and a reference skeleton from a kernel's signature", initCommand},
    CommandEntry{"explore", "Search sizes and values for a failing input, and shrink it", exploreCommand},
    CommandEntry{"mutate", "Make small mistakes in a kernel, and list those that its case does not notice",
                 mutateCommand},
    CommandEntry{"trace", "Show how an element got its value, or each step of one work-item", traceCommand},
    CommandEntry{"fix", "Search for a small edit that makes a case or a program pass, and test it", fixCommand},
    CommandEntry{"exec", "Run an unmodified OpenCL program with its kernels checked", execCommand},
    CommandEntry{"why", "Run a program whose result is wrong, and list suspects with their evidence", whyCommand},
    CommandEntry{"report", "Render and merge saved results", reportCommand},
    CommandEntry{"explain", "Describe a kind of finding, with a faulty and a fixed example", explainCommand},
    CommandEntry{"devices", "List the OpenCL devices", devicesCommand},
    CommandEntry{"attach",
                 "Check the program that has started this, for the Python package and the GoogleTest listener",
                 attachCommand, false},
};

void printUsage(std::FILE* stream) {
    printTo(stream, "clcheck finds the cause of wrong OpenCL kernel output.\n");
    printTo(stream, "Usage: clcheck COMMAND [OPTIONS]\n\nCommands:\n");
    for (const auto& entry : commands) {
        if (entry.isListed) {
            printTo(stream, "  {:9} {}\n", entry.name, entry.summary);
        }
    }
    printTo(stream,
            "\n'clcheck COMMAND --help' lists a command's options; 'clcheck --version' prints the version.\n"
            "Exit status: 0 all was as expected, 1 something was not, 2 clcheck could not do the job.\n");
}

int dispatch(std::vector<std::string> words) {
    if (words.empty()) {
        printUsage(stderr);
        return exitUnable;
    }
    if (words.size() == 2 && words[0] == "help") {
        words = {words[1], "--help"};
    }
    if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
        printUsage(stdout);
        return exitPassed;
    }
    if (words[0] == "--version") {
        printTo(stdout, "clcheck {}\n", CLCHECK_VERSION);
        return exitPassed;
    }
    std::vector<std::string> names;
    for (const auto& entry : commands) {
        if (words[0] == entry.name) {
            Command command(entry.name, entry.summary, {words.begin() + 1, words.end()});
            const std::uintmax_t limit = cacheLimit();
            const int status = entry.function(command);
            trimCache(limit);
            return status;
        }
        if (entry.isListed) {
            names.emplace_back(entry.name);
        }
    }
    throw Error(fmt::format("there is no command '{}'; {}", words[0], suggestName(words[0], names)));
}

int runCommandLine(const std::vector<std::string>& words) try { return dispatch(words); } catch (const HelpShown&) {
    return exitPassed;
} catch (const std::exception& error) {
    printError(error.what());
    return exitUnable;
}

}  // namespace
}  // namespace clcheck

int main(int argc, char** argv) {
    using namespace clcheck;
    reserveStandardStreams();
    const int status = runCommandLine({argv + 1, argv + argc});
    if (const int reason = lostOutputReason(); reason != 0) {
        printError(fmt::format("cannot write to standard output: {}", std::strerror(reason)));
        return status == exitPassed ? exitUnable : status;
    }
    return status;
}
