#include <fmt/core.h>

#include <clcheck/kernel_test.hpp>
#include <cstring>
#include <list>
#include <numeric>

#include "cases/references/reference_args.hpp"
#include "core/process/process.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/install_paths.hpp"
#include "core/support/shell_word.hpp"
#include "reports/results_json.hpp"
#include "reports/terminal.hpp"
#include "tools/test_api/struct_sizes.hpp"
#include "tools/test_api/test_case_file.hpp"
#include "tools/test_api/test_case_folder.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

void writeBytes(const fs::path& file, const std::vector<std::byte>& bytes) {
    writeFileAtomically(file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void writeInputs(const detail::TestLaunch& launch, const fs::path& folder) {
    for (const auto& [name, data] : launch.data) {
        const auto shape = shapeOf(data);
        const std::size_t count = std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
        if (data.bytes.empty()) {
            throw Error(fmt::format("the vector for `{}` is empty; give it the size of the buffer", name));
        }
        if (count * data.type.size != data.bytes.size()) {
            throw Error(fmt::format("the shape of `{}` has {} elements, but its vector has {}", name, count,
                                    data.bytes.size() / data.type.size));
        }
        writeBytes(folder / inputFileOf(name), data.bytes);
        fs::remove(folder / actualFileOf(name));
    }
}

/// The arrays go into `storage`.
ReferenceArgument referenceArgumentOf(const std::string& name, const detail::TestData& data,
                                      std::list<Array>& storage) {
    ReferenceArgument argument{.name = name, .isScalar = data.role.empty()};
    Array& array = storage.emplace_back(Array{{}, shapeOf(data), data.bytes});
    if (data.type.scalar == nullptr) {
        // Only the kernel knows the members, and a reference needs no more than the size.
        argument.layout.fields.push_back({.name = "bytes", .count = data.type.size});
        array.shape.push_back(data.type.size);
    } else {
        array.type = parseElementType(typeNameOf(data.type)).value();
    }
    if (data.role == "out" || data.role == "scratch") {
        std::fill(array.bytes.begin(), array.bytes.end(), std::byte{});
        argument.output = &array;
    } else {
        argument.input = &array;
        argument.output = data.role == "inout" ? &storage.emplace_back(array) : nullptr;
    }
    return argument;
}

void writeExpected(const detail::TestLaunch& launch, const KernelTest::Reference& reference, const fs::path& folder) {
    std::list<Array> storage;
    std::vector<ReferenceArgument> arguments;
    arguments.reserve(launch.data.size());
    for (const auto& [name, data] : launch.data) {
        arguments.push_back(referenceArgumentOf(name, data, storage));
    }
    ReferenceArgs args(arguments, {});
    reference(args);
    for (const ReferenceArgument& argument : arguments) {
        if (argument.output != nullptr) {
            writeBytes(folder / expectedFileOf(argument.name), argument.output->bytes);
        }
    }
}

fs::path clcheckProgram() {
    return installPrefix() / "bin" / "clcheck";
}

/// A project that builds clcheck along with itself does not have it on the PATH.
std::string withProgramsPath(std::string text, const RunResult& run) {
    constexpr std::string_view name = "clcheck";
    const std::string arguments = run.reproduce.substr(std::min(std::strlen("clcheck run"), run.reproduce.size()));
    const std::size_t at = text.find("clcheck trace" + arguments);
    if (at == std::string::npos) {
        return text;
    }
    const std::string found = runProcess({"/bin/sh", "-c", "command -v clcheck"}).output;
    std::error_code isMissing;
    return fs::equivalent(found.substr(0, found.find('\n')), clcheckProgram(), isMissing)
               ? text
               : text.replace(at, name.size(), shellWord(clcheckProgram()));
}

std::vector<RunResult> runCase(const detail::TestLaunch& launch, const fs::path& caseFile, const fs::path& results) {
    std::vector<std::string> command{clcheckProgram(), "run", caseFile, "--json", results};
    command.insert(command.end(), launch.runOptions.begin(), launch.runOptions.end());
    const ProcessResult process = runProcess(command);
    if (process.status > 1 || !fs::exists(results)) {
        throw Error(fmt::format("clcheck could not run the kernel (status {}):\n{}", process.status, process.errors));
    }
    return resultsFromJson(readFile(results), results.string());
}

void readOutputs(const detail::TestLaunch& launch, const fs::path& folder) {
    for (const auto& [name, data] : launch.data) {
        if (const fs::path file = folder / actualFileOf(name); fs::exists(file)) {
            const std::string bytes = readFile(file);
            if (bytes.size() != data.bytes.size()) {
                throw Error(fmt::format("`{}` takes {} bytes in the kernel's type, but {} in the test's", name,
                                        bytes.size(), data.bytes.size()));
            }
            std::memcpy(data.destination, bytes.data(), bytes.size());
        }
    }
}

void addToOutcome(const RunResult& run, detail::Site test, KernelTest::Outcome& outcome) {
    if (run.verdict == Verdict::Skipped) {
        outcome.skipReason = run.reason;
    }
    // Under --strict a run fails on warnings alone.
    const bool warningsFail = run.verdict == Verdict::Fail &&
                              std::none_of(run.findings.begin(), run.findings.end(),
                                           [](const Finding& finding) { return finding.severity == Severity::Error; });
    for (const Finding& finding : run.findings) {
        KernelTest::Diagnostic diagnostic{std::string(nameOf(finding.kind)), test.file, test.line,
                                          withProgramsPath(renderFinding(finding, run, {}), run)};
        if (finding.location.line != 0) {
            diagnostic.file = (fs::path(run.sourceDirectory) / finding.location.file).lexically_normal();
            diagnostic.line = finding.location.line;
        }
        (finding.severity == Severity::Error || warningsFail ? outcome.failures : outcome.warnings)
            .push_back(diagnostic);
    }
    if (run.verdict == Verdict::Fail && run.findings.empty()) {
        throw Error(run.reason);
    }
}

/// A case has no way to say that its structs are not the kernel's, so that shows only as data which does not fit.
void runAndRead(const detail::TestLaunch& launch, const fs::path& caseFile, KernelTest::Outcome& outcome) try {
    const TemporaryDirectory scratch;
    for (const RunResult& result : runCase(launch, caseFile, scratch.path() / "results.json")) {
        addToOutcome(result, launch.site, outcome);
    }
    readOutputs(launch, caseFile.parent_path());
} catch (const Error&) {
    const RunResult sizes = compareStructSizes(launch);
    if (sizes.findings.empty()) {
        throw;
    }
    addToOutcome(sizes, launch.site, outcome);
}

}  // namespace

KernelTest::Outcome KernelTest::run(const Reference& reference) const {
    Outcome outcome;
    std::optional<TestCaseFolder> own;
    try {
        const fs::path folder = launch_.caseFolder.empty() ? own.emplace().path() : fs::absolute(launch_.caseFolder);
        const fs::path caseFile = folder / fs::path(launch_.source).filename().replace_extension(".toml");
        writeInputs(launch_, folder);
        if (reference) {
            writeExpected(launch_, reference, folder);
        }
        writeFileAtomically(caseFile, testCaseText(launch_, static_cast<bool>(reference)));
        runAndRead(launch_, caseFile, outcome);
    } catch (const ReferenceMisuse& misuse) {
        outcome.failures.push_back({"", misuse.site.file, misuse.site.line, "the reference failed: " + misuse.message});
    } catch (const Error& error) {
        outcome.failures.push_back({"", launch_.site.file, launch_.site.line, error.what()});
    }
    if (own && !outcome.failures.empty()) {
        own->keep();
    }
    return outcome;
}

}  // namespace clcheck
