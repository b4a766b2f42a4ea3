#include "cases/references/python/python_reference.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <cstring>

#include "cases/references/reference_args.hpp"
#include "core/support/error.hpp"
#include "diagnose/compare/value_grid.hpp"

namespace clcheck {
namespace {

using Request = std::vector<std::string>;

/// The names of fields are C's, and so need no escapes.
std::string layoutAsJson(const Array& array, const BufferLayout& layout) {
    const auto typeKeys = [](ElementType type) {
        return fmt::format(R"("scalar": "{}", "lanes": {})", nameOf(type.scalar), type.lanes);
    };
    std::vector<std::string> fields;
    fields.reserve(layout.fields.size());
    for (const Field& field : layout.fields) {
        fields.push_back(fmt::format(R"({{"name": "{}", {}, "offset": {}, "count": {}}})", field.name,
                                     typeKeys(field.type), field.offset, field.count));
    }
    const ValueGrid grid(array, layout);
    return fmt::format(R"({{{}, "size": {}, "shape": [{}], "row_length": {}, "fields": [{}]}})", typeKeys(array.type),
                       grid.elementSize(), fmt::join(grid.shape(), ", "), layout.rowLength, fmt::join(fields, ", "));
}

/// The line is Python's to find, so the sites are blank.
void answerRequest(const PythonProcess& python, ReferenceArgs& args, const Request& request) try {
    const std::string& verb = request.at(0);
    const std::string& name = request.at(1);
    if (verb == "param") {
        python.send({"ok", std::to_string(args.param(name, {}))});
    } else if (verb == "checkpoint") {
        args.checkpoint(name, std::strtoll(request.at(2).c_str(), nullptr, 10), {});
        python.send({"ok"});
    } else if (verb == "unheld") {
        if (BufferHistory* history = args.findBuffer(name, true, {}).history) {
            auto& [beyond, inexact, tiny] = history->unheld;
            *std::array{&beyond, &inexact, &tiny}.at(std::stoul(request.at(2)) - 1) = {
                std::stoull(request.at(3)), std::strtold(request.at(4).c_str(), nullptr),
                parseElementType(request.at(5)).value_or(ElementType{}).scalar};
        }
        python.send({"ok"});
    } else if (verb == "store") {
        auto& bytes = args.findBuffer(name, true, {}).output->bytes;
        std::memcpy(bytes.data(), request.at(2).data(), std::min(bytes.size(), request[2].size()));
        python.send({"ok"});
    } else {
        const bool writes = verb == "output";
        const ReferenceArgument& argument =
            verb == "scalar" ? args.findScalar(name, {}) : args.findBuffer(name, writes, {});
        const Array& array = writes ? *argument.output : *argument.input;
        python.send({"ok",
                     layoutAsJson(array, argument.layout),
                     {reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()}});
    }
} catch (const ReferenceMisuse& misuse) {
    python.send({"misuse", misuse.message});
}

PythonOutcome serveReference(PythonProcess& python, ReferenceArgs& args, const std::filesystem::path& source) {
    while (const auto request = python.receive()) {
        const std::string& verb = request->at(0);
        if (verb == "done") {
            return {.seconds = std::strtod(request->at(1).c_str(), nullptr)};
        }
        if (verb == "failed") {
            return {
                referenceFailure(request->at(1), {request->at(2), static_cast<unsigned>(std::stoul(request->at(3)))})};
        }
        if (verb == "refused") {
            throw Error(fmt::format("the reference {} {}", source.string(), request->at(1)));
        }
        answerRequest(python, args, *request);
    }
    return {.death = python.wait()};
}

std::string whyUnfit(PythonProcess& python, const std::optional<Request>& greeting) {
    if (greeting) {
        return fmt::format("cannot import NumPy ({})", greeting->at(1));
    }
    const int status = python.wait();
    const bool isMissing = WIFEXITED(status) && WEXITSTATUS(status) == PythonProcess::cannotStart;
    return isMissing ? "cannot be started" : "does not run as Python 3.8 or later";
}

}  // namespace

PythonOutcome PythonReference::run(const std::vector<ReferenceArgument>& arguments,
                                   const std::map<std::string, std::int64_t>& params, bool isInDouble) {
    ReferenceArgs args(arguments, params);
    python_->send({"ok", isInDouble ? "in double" : "as written"});
    return serveReference(*python_, args, source_);
}

PythonReference::PythonReference(std::filesystem::path source) : source_(std::move(source)) {
    std::vector<std::string> objections;
    for (const std::string& interpreter : pythonInterpreters()) {
        python_.emplace(interpreter, std::filesystem::absolute(source_).lexically_normal());
        const auto greeting = python_->receive();
        if (greeting && greeting->at(0) == "started") {
            return;
        }
        objections.push_back(interpreter + " " + whyUnfit(*python_, greeting));
    }
    if (objections.empty()) {
        objections.emplace_back("there is no python3 on the PATH");
    }
    throw Error(fmt::format(
        "the reference {} needs Python 3 with NumPy, but {}; install python3-numpy, or set CLCHECK_PYTHON to an "
        "interpreter that has it",
        source_.string(), fmt::join(objections, ", and ")));
}

}  // namespace clcheck
