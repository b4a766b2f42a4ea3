#include <fmt/core.h>

#include <cstdlib>
#include <iterator>
#include <mutex>
#include <sstream>

#include "cases/references/reference_runner.hpp"
#include "cases/references/wide_source.hpp"
#include "core/process/process.hpp"
#include "core/support/cache.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/install_paths.hpp"
#include "core/support/memory_file.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> compilerWords() {
    const char* chosen = std::getenv("CXX");
    std::istringstream words(chosen == nullptr ? "" : chosen);
    std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
    if (command.empty()) {
        command.emplace_back("c++");
    }
    return command;
}

std::vector<std::string> compileCommand(const fs::path& source) {
    auto command = compilerWords();
    // Without contraction a reference gives the same floats on every processor.
    command.insert(command.end(),
                   {"-std=c++20", "-O2", "-ffp-contract=off", "-fwrapv", "-D_GLIBCXX_ASSERTIONS", "-Werror=return-type",
                    "-fPIC", "-shared", "-Wl,--no-undefined", "-Wl,--defsym=clcheck_needs_reference=reference",
                    "-I" + (installPrefix() / "include").string(), "-x", "c++", source.string()});
    return command;
}

/// The files that a Make rule's one target depends on.
std::vector<std::string> prerequisitesOf(std::string_view rule) {
    std::vector<std::string> files(1);
    for (std::size_t index = rule.find(':') + 1; index < rule.size(); ++index) {
        const std::string_view pair = rule.substr(index, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            files.back() += rule[++index];
        } else if (pair[0] == ' ' || pair[0] == '\n' || pair == "\\\n") {
            files.emplace_back();
        } else {
            files.back() += pair[0];
        }
    }
    std::erase(files, "");
    return files;
}

/// Stands for the request, and for what the files that the compiler read hold now.
std::string libraryKey(std::string request, const std::string& rule) {
    for (const std::string& file : prerequisitesOf(rule)) {
        request += fs::is_regular_file(file) ? contentHash(readFile(file)) : "missing";
    }
    return request;
}

ProcessResult startCompiler(const std::vector<std::string>& command, const fs::path& source) try {
    return runProcess(command);
} catch (const Error& error) {
    throw Error(fmt::format("the reference {} needs a C++ compiler: {}; install g++ or set CXX", source.string(),
                            error.what()));
}

std::string compilerVersion(const fs::path& source) {
    auto command = compilerWords();
    command.emplace_back("--version");
    return startCompiler(command, source).output;
}

/// The library stays in memory, where neither trimming nor a mount that forbids execution can get at it.
fs::path loadablePath(const std::string& library) {
    static std::mutex mutex;
    static std::map<std::string, MemoryFile> libraries;
    const std::lock_guard lock(mutex);
    return libraries.try_emplace(contentHash(library), library).first->second.path();
}

void runCompiler(const std::vector<std::string>& command, const fs::path& source, const fs::path& scratch) {
    ProcessResult result = startCompiler(command, source);
    if (result.status == 0) {
        return;
    }
    // Throws if the fault is a full disk's and not the reference's.
    constexpr std::size_t roomForCompiling = 4 << 20;
    writeFileAtomically(scratch / "room-for-the-compiler", std::string(roomForCompiling, ' '));
    constexpr std::size_t longestLog = 6000;
    if (const auto end = result.errors.find('\n', longestLog); end != std::string::npos) {
        result.errors.replace(end, std::string::npos, "\n(further messages are left out)\n");
    }
    throw Error(
        fmt::format("the reference {} does not compile. It must include <clcheck/reference.hpp> and define "
                    "`void reference(clcheck::Args& args)`.\n{}",
                    source.string(), result.errors.substr(0, result.errors.find_last_not_of('\n') + 1)));
}

/// `otherText` takes the place of the file's.
fs::path compileOrFind(const fs::path& source, const std::optional<std::string>& otherText) {
    auto command = compileCommand(fs::absolute(source));
    std::string request = otherText.value_or(readFile(source)) + '\0' + compilerVersion(source);
    for (const std::string& word : command) {
        request += '\0' + word;
    }
    // The variants of a case start together, and one compilation serves them all.
    const CacheLock lock(request);
    if (const auto rule = readCached(CacheTopic::References, request)) {
        if (const auto library = readCached(CacheTopic::References, libraryKey(request, *rule))) {
            return loadablePath(*library);
        }
    }
    const TemporaryDirectory scratch;
    const fs::path built = scratch.path() / "reference.so";
    const fs::path ruleFile = scratch.path() / "reference.d";
    if (otherText) {
        command.back() = scratch.path() / "in-double.cpp";
        writeFileAtomically(command.back(), *otherText);
    }
    command.insert(command.end(), {"-o", built.string(), "-MMD", "-MT", "library", "-MF", ruleFile.string()});
    runCompiler(command, source, scratch.path());
    const std::string rule = readFile(ruleFile);
    const std::string library = readFile(built);
    if (otherText) {
        // The key must be the same when it is gone.
        fs::remove(scratch.path() / "in-double.cpp");
    }
    writeCached(CacheTopic::References, request, rule);
    writeCached(CacheTopic::References, libraryKey(request, rule), library);
    return loadablePath(library);
}

}  // namespace

fs::path compileReference(const fs::path& source) {
    return compileOrFind(source, std::nullopt);
}

fs::path compileReferenceInDouble(const fs::path& source) {
    const auto text = referenceWithDoubles(readFile(source));
    return text ? compileOrFind(source, text) : throw Error("the reference includes a file");
}

}  // namespace clcheck
