#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/devices_command.hpp"
#include "cli/exec_command.hpp"
#include "cli/explain_command.hpp"
#include "cli/explore_command.hpp"
#include "cli/init_command.hpp"
#include "cli/report_command.hpp"
#include "cli/run_command.hpp"
#include "support/error.hpp"
#include "support/nearest_name.hpp"

namespace clcheck {
namespace {

struct CommandEntry {
    const char* name;
    const char* summary;
    int (*function)(Command&);
};

constexpr std::array commands{
    CommandEntry{"run", "Run case files, or every case under a folder", runCommand},
    CommandEntry{"init", "Write a case and a reference skeleton from a kernel's signature", initCommand},
    CommandEntry{"explore", "Search sizes and values for a failing input, and shrink it", exploreCommand},
    CommandEntry{"exec", "Run an unmodified OpenCL program with its kernels checked", execCommand},
    CommandEntry{"report", "Render and merge saved results", reportCommand},
    CommandEntry{"explain", "Describe a kind of finding, with a faulty and a mended example", explainCommand},
    CommandEntry{"devices", "List the OpenCL devices", devicesCommand},
};

void printUsage(std::FILE* stream) {
    fmt::print(stream, "clcheck finds the cause of wrong OpenCL kernel output.\n");
    fmt::print(stream, "Usage: clcheck COMMAND [OPTIONS]\n\nCommands:\n");
    for (const auto& entry : commands) {
        fmt::print(stream, "  {:9} {}\n", entry.name, entry.summary);
    }
    fmt::print(stream,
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
        fmt::print("clcheck {}\n", CLCHECK_VERSION);
        return exitPassed;
    }
    std::vector<std::string> names;
    for (const auto& entry : commands) {
        if (words[0] == entry.name) {
            Command command(entry.name, entry.summary, {words.begin() + 1, words.end()});
            return entry.function(command);
        }
        names.emplace_back(entry.name);
    }
    throw Error(fmt::format("there is no command '{}'; {}", words[0], suggestName(words[0], names)));
}

}  // namespace
}  // namespace clcheck

int main(int argc, char** argv) {
    try {
        return clcheck::dispatch({argv + 1, argv + argc});
    } catch (const clcheck::HelpShown&) {
        return clcheck::exitPassed;
    } catch (const std::exception& error) {
        clcheck::printError(error.what());
        return clcheck::exitUnable;
    }
}
