#include "tools/cli/explain_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "core/support/console.hpp"
#include "core/support/error.hpp"
#include "reports/kind_guide.hpp"

namespace clcheck {

int explainCommand(Command& command) {
    std::string name;
    command.positional("KIND", "A kind such as race, or a rule's id. Without it, all kinds are listed", name, false);
    bool listsRules = false;
    command.flag("--rules", "List every rule, in Markdown", listsRules);
    command.parse();
    if (listsRules) {
        printText(stdout, renderRuleIndex());
        return exitPassed;
    }
    if (name.empty()) {
        for (const std::string_view known : kindNames) {
            const std::string summary = summaryOfKind(*parseKind(known));
            printTo(stdout, "{:19} {}\n", known, summary.substr(0, (summary + " ").find(". ") + 1));
        }
        printTo(stdout, "\n'clcheck explain KIND' tells more, with a faulty and a fixed example.\n");
        return exitPassed;
    }
    const std::optional<Selector> selector = parseSelector(name);
    if (!selector) {
        throw Error(whyNoSelector(name));
    }
    printText(stdout, renderKindGuide(*selector, terminalStyleFor(STDOUT_FILENO)));
    return exitPassed;
}

}  // namespace clcheck
