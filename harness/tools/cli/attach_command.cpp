#include "tools/cli/attach_command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/error.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "tools/attach/serve.hpp"
#include "tools/cli/shared_options.hpp"
#include "tools/cli/suppression_options.hpp"

namespace clcheck {
namespace {

ServeOptions parseAttachOptions(Command& command) {
    ServeOptions options;
    AttachOptions& session = options.session;
    CheckOptions check;
    command.nameAfterVariable("CLCHECK_OPTIONS");
    addCheckOptions(command, check);
    addWriteSuppressionsOption(command, options.newSuppressions);
    command.option("--loader", "FILE|own", "The libOpenCL.so.1 to use", session.loader);
    command.hiddenFlag("--has-heap-hook", session.hasHeapHook);
    addReportOptions(command, options.reports);
    command.program(session.command);
    command.parse();
    // The client puts the program after `--`. An earlier word would be taken for it, and hide the options that follow.
    const std::vector<std::string>& words = command.arguments();
    if (std::ssize(session.command) >= words.end() - std::ranges::find(words, "--")) {
        throw Error(fmt::format("'CLCHECK_OPTIONS' has the word '{}', which is no option", session.command.front()));
    }
    checkReportFiles(options.reports);
    session.checks = check.checks;
    session.strict = check.strict;
    session.suppressions = readSuppressions({check.suppressionFiles.begin(), check.suppressionFiles.end()});
    checkNewSuppressions(options.newSuppressions);
    warnOfUnusableCache();
    return options;
}

}  // namespace

int attachCommand(Command& command) {
    serveProgram([&] { return parseAttachOptions(command); });
    return exitPassed;
}

}  // namespace clcheck
