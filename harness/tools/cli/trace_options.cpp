#include "tools/cli/trace_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/error.hpp"
#include "tools/cli/case_options.hpp"

namespace clcheck {
namespace {

WorkItem parseWorkItem(const std::string& text) {
    const Shape numbers = parseNumberList(text, 0);
    WorkItem id{};
    if (numbers.empty() || numbers.size() > id.size()) {
        throw Error(fmt::format("'{}' is not of the form X[,Y[,Z]]", text));
    }
    std::ranges::copy(numbers, id.begin());
    return id;
}

}  // namespace

void addTraceOptions(Command& command, TraceRequest& request) {
    command.option("--element", "'NAME[I,...]'", "Show how this element got its value (default: the worst wrong one)",
                   request.element);
    command.option("--work-item", "X[,Y[,Z]]", "Show each step of the work-item with this global id instead",
                   [&](const std::string& text) { request.workItem = parseWorkItem(text); });
    command.option("--launch", "N", "The work-item's launch (default: 1), or the element as it is after this one",
                   [&](const std::string& text) { request.launch = parseWholeNumber(text, 1); });
    command.option("--steps", "N", "Show this many steps of a work-item at most (default: 2000)",
                   [&](const std::string& text) { request.mostSteps = parseWholeNumber(text, 1); });
}

void checkTraceOptions(const TraceRequest& request) {
    if (request.workItem && !request.element.empty()) {
        throw Error("--element and --work-item ask for different traces; give one of them");
    }
    if (request.launch != 0 && !request.workItem && request.element.empty()) {
        throw Error("--launch needs --work-item or --element");
    }
}

}  // namespace clcheck
