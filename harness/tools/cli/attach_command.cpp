#include "tools/cli/attach_command.hpp"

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
    addCheckOptions(command, check);
    addWriteSuppressionsOption(command, options.newSuppressions);
    command.option("--loader", "FILE|own", "The libOpenCL.so.1 to use", session.loader);
    command.flag("--has-heap-hook", "The program has clcheck's allocator hook", session.hasHeapHook);
    addReportOptions(command, options.reports);
    command.program(session.command);
    command.parse();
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
