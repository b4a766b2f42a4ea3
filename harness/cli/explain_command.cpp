#include "cli/explain_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "reports/kind_guide.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/nearest_name.hpp"

namespace clcheck {

int explainCommand(Command& command) {
    std::string name;
    command.positional("KIND", "The name in a finding's brackets, such as race. Without it, all kinds are listed", name,
                       false);
    command.parse();
    if (name.empty()) {
        for (const std::string_view known : kindNames) {
            const std::string summary = summaryOfKind(*parseKind(known));
            printTo(stdout, "{:19} {}\n", known, summary.substr(0, (summary + " ").find(". ") + 1));
        }
        printTo(stdout, "\n'clcheck explain KIND' tells more, with a faulty and a mended example.\n");
        return exitPassed;
    }
    const std::optional<Kind> kind = parseKind(name);
    if (!kind) {
        throw Error(
            fmt::format("no kind is called '{}'; {}", name, suggestName(name, {kindNames.begin(), kindNames.end()})));
    }
    printText(stdout, renderKindGuide(*kind, terminalStyleFor(STDOUT_FILENO)));
    return exitPassed;
}

}  // namespace clcheck
