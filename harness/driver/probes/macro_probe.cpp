#include "driver/probes/macro_probe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "core/protocol/encoding.hpp"
#include "core/support/build_options.hpp"
#include "core/support/cache.hpp"
#include "core/support/error.hpp"
#include "driver/builds/background_build.hpp"
#include "driver/builds/driver_build.hpp"
#include "driver/commands/own_wait.hpp"
#include "driver/probes/call_probe.hpp"

namespace clcheck {
namespace {

constexpr std::size_t mostAnswerBytes = 1 << 20;

/// Those that can change the driver's own macros.
std::string optionsThatMatter(const std::string& buildOptions) {
    std::string options = "-w";
    for (const BuildOption& option : splitBuildOptions(buildOptions)) {
        const bool isReserved = option.value.starts_with("__") || option.value.starts_with("cl_");
        const bool matters = option.flag == "-D" || option.flag == "-U"
                                 ? isReserved
                                 : option.flag != "-I" && option.flag != "-w" && option.flag != "-Werror";
        options += matters ? " " + option.spelling : "";
    }
    return options;
}

std::set<std::string> namesIn(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char character) { return std::isalnum(character) == 0 && character != '_'; }, ' ');
    std::istringstream words(text);
    std::set<std::string> names;
    for (std::string word; words >> word;) {
        if (std::isdigit(static_cast<unsigned char>(word[0])) == 0 && word != "defined") {
            names.insert(word);
        }
    }
    return names;
}

/// A line of the answer: the expansion in parentheses, or nothing.
std::string answerLine(const std::string& name, const std::string& expression) {
    return fmt::format("#ifdef {}\nCLC_TEXT({})\n#endif\n\"\\n\"\n", name, expression);
}

/// The value as the driver has read it, with the macros in it left unexpanded.
std::string definitionProbe(const BuildOption& definition) {
    std::string hide;
    std::string restore;
    for (const std::string& name : namesIn(definition.value)) {
        if (name != definition.macroName()) {
            hide += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
            restore += fmt::format("#pragma pop_macro(\"{}\")\n", name);
        }
    }
    return hide + answerLine(definition.macroName(), definition.macroHead()) + restore;
}

std::string probeFor(const std::string& question) {
    if (question.starts_with("-D")) {
        return definitionProbe(splitBuildOptions(question.substr(2)).at(0));
    }
    const std::string name = question.substr(0, question.find('('));
    // A feature test without its argument is an error.
    const bool needsArgument = name == question && (name.starts_with("__has_") || name.starts_with("__is_"));
    return answerLine(name, needsArgument ? "1" : question);
}

std::string probeSource(const std::set<std::string>& questions) {
    std::string source =
        "#define CLC_QUOTE(text) #text\n#define CLC_TEXT(text) CLC_QUOTE_ALL((text))\n"
        "#define CLC_QUOTE_ALL(text) CLC_QUOTE(text)\n__constant char clc_answers[] = \"\"\n";
    for (const std::string& question : questions) {
        source += probeFor(question);
    }
    return source + fmt::format(
                        ";\n__kernel void clc_probe(__global char *clc_out) {{\n"
                        "for (uint clc_at = 0; clc_at < sizeof clc_answers && clc_at < {}; clc_at++)\n"
                        "clc_out[clc_at] = clc_answers[clc_at];\n}}\n",
                        mostAnswerBytes);
}

/// Such a definition cannot be the argument of a macro.
bool leavesParenthesisOpen(const BuildOption& option) {
    return std::ranges::count(option.value, '(') != std::ranges::count(option.value, ')');
}

std::string runProbe(const cl::Device& device, const std::set<std::string>& questions, std::string options) {
    for (const std::string& question : questions) {
        options += question.starts_with("-D") ? " " + question.substr(2) : "";
    }
    const std::string source = probeSource(questions);
    if (std::ranges::any_of(splitBuildOptions(options), leavesParenthesisOpen) &&
        logOfFailingBuild({device, source, options})) {
        options = "-w";
    }
    const cl::Context context(device);
    const cl::Program program(context, source);
    try {
        program.build(device, options.c_str());
    } catch (const cl::Error&) {
        // The user's own build reports the options that the driver refuses.
        program.build(device, "-w");
    }
    std::string answers(mostAnswerBytes, '\0');
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, answers.size(), answers.data());
    cl::Kernel kernel(program, "clc_probe");
    kernel.setArg(0, buffer);
    const cl::CommandQueue queue(context, device);
    cl::Event probed;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, cl::NullRange, nullptr, &probed);
    queue.flush();
    if (!waitUnlessStalled(probed, std::chrono::seconds(5))) {
        throw cl::Error(CL_DEVICE_NOT_AVAILABLE,
                        "the driver's threads were in callbacks, and asking it for its macros");
    }
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, answers.size(), answers.data());
    return answers;
}

void readAnswers(const std::string& answers, const std::set<std::string>& questions, DriverMacros& macros) {
    std::istringstream lines(answers);
    for (const std::string& question : questions) {
        std::string line;
        if (!std::getline(lines, line) || lines.eof()) {
            throw Error("the driver does not tell the value of `" + question + "`");
        }
        if (line.empty()) {
            macros.undefined.insert(question);
        } else {
            macros.defined[question] = line.substr(1, line.size() - 2);
        }
    }
}

}  // namespace

void askDriver(const cl::Device& device, const std::string& buildOptions, const std::set<std::string>& questions,
               DriverMacros& macros) {
    const std::string options = optionsThatMatter(buildOptions);
    const std::string key = "macro answers\n" + driverIdentity(device) + options;
    const auto cached = readCached(CacheTopic::Devices, key);
    DriverMacros known = cached ? decode<DriverMacros>(*cached) : DriverMacros{};
    std::set<std::string> open = questions;
    std::erase_if(open, [&](const std::string& question) { return known.knows(question); });
    if (!open.empty()) {
        std::set<std::string> calls = open;
        std::erase_if(calls, [](const std::string& question) { return !question.starts_with(callQuestionMark); });
        std::erase_if(open, [&](const std::string& question) { return calls.contains(question); });
        if (!open.empty()) {
            readAnswers(runProbe(device, open, options), open, known);
        }
        askAboutCalls(device, options, std::move(calls), known);
        writeCached(CacheTopic::Devices, key, encode(known));
    }
    // Only these, so that what other programs have asked does not change this one's request.
    for (const std::string& question : questions) {
        if (known.defined.contains(question)) {
            macros.defined[question] = known.defined[question];
        } else {
            macros.undefined.insert(question);
        }
    }
}

}  // namespace clcheck
