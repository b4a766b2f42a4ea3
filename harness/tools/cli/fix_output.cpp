#include "tools/cli/fix_output.hpp"

#include <fmt/core.h>

#include "core/process/interruption.hpp"
#include "core/support/files.hpp"
#include "reports/printable.hpp"

namespace clcheck {

void addSearchOptions(Command& command, SearchOptions& options) {
    command.option("--patch", "FILE", "Write the patch there, for 'git apply'", options.patchFile);
    command.flag("--apply", "Change the files, if the patch is validated", options.applies);
    command.option("--budget", "SECONDS", "Search this long at most; validation may take 40% more (default: 60)",
                   [&](const std::string& text) { options.budgetSeconds = parseSeconds(text); });
    command.flag("--verbose", "Print what each step of the search gave", options.isVerbose);
}

std::string stepLine(Clock::time_point start, const std::string& text) {
    return printableLine(fmt::format("[{:.1f} s] {}", secondsSince(start), text)) + "\n";
}

int deliverPatch(const std::optional<fix::UserFiles>& files, bool isFixed, const SearchOptions& options,
                 ProgressLine& progress) {
    if (files && files->root() != std::filesystem::current_path()) {
        progress.print(printableLine("The patch's paths are relative to " + files->root().string()) + "\n");
    }
    if (interruption() != 0) {
        progress.print("Interrupted: the search was cut short, and no patch was written or applied.\n");
        return 128 + interruption();
    }
    if (!options.patchFile.empty() && files) {
        writeFileAtomically(options.patchFile, files->diff());
    }
    if (options.applies && files && isFixed) {
        files->write();
        progress.print("Applied.\n");
    } else if (options.applies && files) {
        progress.print("Not applied, since it is not validated; --patch FILE saves it.\n");
    }
    return isFixed ? exitPassed : exitFailed;
}

}  // namespace clcheck
