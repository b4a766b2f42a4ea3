#include "tools/exec/watched_program.hpp"

#include "core/support/console.hpp"
#include "tools/exec/child_environment.hpp"

namespace clcheck {

WatchedProgram::WatchedProgram(const ProgramOptions& options) {
    const auto loader = chooseLoader(options.loader);
    session = options.session;
    examination = options.examination;
    examination.compares = session.checks.has(Kind::Mismatch);
    openSession(session, folder_.path(), options.suppressions);
    ending = runChild(keeper_, options.command, layerVariables(session, loader), options.timeout);
    gather(options.command, options.suppressions, !loader.empty());
}

void WatchedProgram::printRemarks() const {
    if (ending.status != 0 || ending.timedOut) {
        printTo(stderr, "clcheck: the program {}\n", ending.inWords());
    }
    printText(stderr, remarks());
}

}  // namespace clcheck
