#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <iterator>
#include <sstream>

#include "compare/reference_runner.hpp"
#include "support/cache.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/install_paths.hpp"
#include "support/process.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

/// The variants of a case start together, and one compilation serves them all.
class CompilationLock {
public:
    explicit CompilationLock(const fs::path& file)
        : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
        flock(descriptor_, LOCK_EX);
    }
    ~CompilationLock() { close(descriptor_); }
    CompilationLock(const CompilationLock&) = delete;
    CompilationLock& operator=(const CompilationLock&) = delete;

private:
    int descriptor_;
};

std::vector<std::string> compileCommand(const fs::path& source) {
    const char* chosen = std::getenv("CXX");
    std::istringstream words(chosen == nullptr ? "" : chosen);
    std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
    if (command.empty()) {
        command.emplace_back("c++");
    }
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

/// The library's name stands for the command and for what the files that it read hold now.
fs::path libraryFor(const fs::path& ruleFile) {
    std::string contents = ruleFile.filename().string();
    for (const std::string& file : prerequisitesOf(readFile(ruleFile))) {
        contents += fs::is_regular_file(file) ? contentHash(readFile(file)) : "missing";
    }
    return ruleFile.parent_path() / (contentHash(contents) + ".so");
}

void runCompiler(const std::vector<std::string>& command, const fs::path& source) {
    ProcessResult result;
    try {
        result = runProcess(command);
    } catch (const Error& error) {
        throw Error(fmt::format("the reference {} needs a C++ compiler: {}; install g++ or set CXX", source.string(),
                                error.what()));
    }
    if (result.status == 0) {
        return;
    }
    constexpr std::size_t longestLog = 6000;
    if (const auto end = result.errors.find('\n', longestLog); end != std::string::npos) {
        result.errors.replace(end, std::string::npos, "\n(further messages are left out)\n");
    }
    throw Error(
        fmt::format("the reference {} does not compile. It must include <clcheck/reference.hpp> and define "
                    "`void reference(clcheck::Args& args)`.\n{}",
                    source.string(), result.errors.substr(0, result.errors.find_last_not_of('\n') + 1)));
}

}  // namespace

fs::path compileReference(const fs::path& source) {
    auto command = compileCommand(fs::absolute(source));
    std::string request = readFile(source);
    for (const std::string& word : command) {
        request += '\0' + word;
    }
    const std::string stem = (cacheDirectory("references") / contentHash(request)).string();
    const fs::path ruleFile = stem + ".d";
    const CompilationLock lock(stem + ".lock");
    if (fs::exists(ruleFile)) {
        if (auto library = libraryFor(ruleFile); fs::exists(library)) {
            return library;
        }
    }
    const TemporaryDirectory scratch;
    const fs::path built = scratch.path() / "reference.so";
    const fs::path rule = scratch.path() / "reference.d";
    command.insert(command.end(), {"-o", built.string(), "-MMD", "-MT", "library", "-MF", rule.string()});
    runCompiler(command, source);
    writeFileAtomically(ruleFile, readFile(rule));
    auto library = libraryFor(ruleFile);
    writeFileAtomically(library, readFile(built));
    return library;
}

}  // namespace clcheck
