#include "driver/probes/call_probe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "driver/builds/background_build.hpp"

namespace clcheck {
namespace {

// Compilers stop after 20 errors.
constexpr std::size_t mostCallsInProbe = 8;

std::vector<std::string> resultTypes(const cl::Device& device) {
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    std::vector<std::string> scalars{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"};
    for (const auto& [extension, type] : {std::pair("cl_khr_fp16", "half"), std::pair("cl_khr_fp64", "double")}) {
        if (extensions.find(extension) != std::string::npos) {
            scalars.emplace_back(type);
        }
    }
    std::vector<std::string> types{"void", "bool"};
    for (const std::string& scalar : scalars) {
        for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
            types.push_back(scalar + lanes);
        }
    }
    return types;
}

std::string calleeOf(const std::string& question) {
    return question.substr(1, question.find('(') - 1);
}

std::string answerName(std::size_t number, const std::string& type) {
    return fmt::format("clc_call{}_gives_{}_", number, type);
}

/// Of its arrays, only that for the call's type has a negative size, so the build log names that one.
std::string callProbe(std::size_t number, const std::string& question, const std::vector<std::string>& types) {
    const std::size_t open = question.find('(');
    std::istringstream list(question.substr(open + 1, question.size() - open - 2));
    std::string parameters = "int clc_none";
    std::string arguments;
    int count = 0;
    for (std::string type; std::getline(list, type, ','); ++count) {
        parameters += fmt::format(", {} clc_a{}", type, count);
        arguments += fmt::format("{}clc_a{}", count == 0 ? "" : ", ", count);
    }
    std::string text = fmt::format("void clc_probe{}({}) {{\ntypedef __typeof__({}({})) clc_result;\n", number,
                                   parameters, calleeOf(question), arguments);
    for (const std::string& type : types) {
        text += fmt::format("typedef char {}[__builtin_types_compatible_p(clc_result, {}) ? -1 : 1];\n",
                            answerName(number, type), type);
    }
    return text + "}\n";
}

/// The log tells a refused call by its function's name, so each name may be there once.
std::vector<std::string> takeCalls(std::set<std::string>& questions) {
    std::vector<std::string> taken;
    for (auto next = questions.begin(); next != questions.end() && taken.size() < mostCallsInProbe;) {
        if (taken.empty() || calleeOf(taken.back()) != calleeOf(*next)) {
            taken.push_back(questions.extract(next++).value());
        } else {
            ++next;
        }
    }
    return taken;
}

}  // namespace

void askAboutCalls(const cl::Device& device, const std::string& options, std::set<std::string> questions,
                   DriverMacros& macros) {
    while (!questions.empty()) {
        const std::vector<std::string> types = resultTypes(device);
        const std::vector<std::string> calls = takeCalls(questions);
        std::string source;
        // See Quirk::AcceptsUnknownFunctions.
        source += "#pragma clang diagnostic error \"-Wimplicit-function-declaration\"\n";
        for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
            source += fmt::format("#ifdef {0}\n#pragma OPENCL EXTENSION {0} : enable\n#endif\n", extension);
        }
        for (std::size_t number = 0; number < calls.size(); ++number) {
            source += callProbe(number, calls[number], types);
        }
        const std::string log = logOfFailingBuild({device, source, options}).value_or("");
        const auto isInLog = [&](const std::string& text) { return log.find(text) != std::string::npos; };
        for (std::size_t number = 0; number < calls.size(); ++number) {
            const auto type =
                std::ranges::find_if(types, [&](const auto& one) { return isInLog(answerName(number, one)); });
            // After an error a compiler goes on with `int`, and may have renamed the built-in by then.
            const std::string name = calleeOf(calls[number]);
            if (type == types.end() || isInLog("'" + name + "'") || isInLog("'_cl_" + name + "'")) {
                macros.undefined.insert(calls[number]);
            } else {
                macros.defined[calls[number]] = *type;
            }
        }
    }
}

}  // namespace clcheck
