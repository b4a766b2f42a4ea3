#include "reports/terminal_fix.hpp"

#include <fmt/core.h>

#include <set>
#include <sstream>

#include "reports/paint.hpp"
#include "reports/printable.hpp"
#include "reports/source_paths.hpp"

namespace clcheck {
namespace {

std::string fixLine(const Location& location, const std::string& message, const RunResult& run) {
    const std::string place =
        location.line == 0 ? "" : fmt::format("{}:{}: ", shownSourcePath(run, location.file), location.line);
    return "  " + printableLine(place + message) + "\n";
}

std::string paintedDiff(const std::string& patch, TerminalStyle style) {
    std::string text;
    std::istringstream lines(printable(patch));
    for (std::string line; std::getline(lines, line);) {
        const bool isChange = line.starts_with('+') || line.starts_with('-');
        const Ink ink = line.starts_with('+') ? Ink::Green : Ink::Red;
        text += (isChange ? paint(line, ink, style) : line) + "\n";
    }
    return text;
}

}  // namespace

std::string renderFix(const RunResult& run, TerminalStyle style) {
    if (!run.fix) {
        return {};
    }
    const Fix& fix = *run.fix;
    std::string text;
    if (fix.edits.empty()) {
        text = fix.isComplete ? "" : paint("no fix:", Ink::Red, style) + " ";
    } else {
        text = fix.isComplete ? paint("fix:", Ink::Green, style) : paint("partial fix:", Ink::Yellow, style);
        text += "\n";
        std::set<std::string> said;
        for (const FixEdit& edit : fix.edits) {
            const std::string line = fixLine(edit.location, edit.message, run);
            text += said.insert(line).second ? line : "";
        }
        text += fix.patch.empty() ? "\n" : "\n" + paintedDiff(fix.patch, style) + "\n";
    }
    text += printableLine(fix.testedOn) + "\n";
    if (!fix.left.empty()) {
        const char* heading = fix.isComplete ? "also:" : "left:";
        text += paint(fix.edits.empty() ? "closest:" : heading, Ink::Plain, style) + "\n";
    }
    for (const Note& note : fix.left) {
        text += fixLine(note.location, note.message, run);
    }
    return text;
}

}  // namespace clcheck
