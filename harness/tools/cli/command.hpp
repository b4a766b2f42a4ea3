#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clcheck {

/// Exit statuses. Throwing Error gives the last one.
inline constexpr int exitPassed = 0;
inline constexpr int exitFailed = 1;
inline constexpr int exitUnable = 2;

/// The command line of one command. CLI11 stays behind it, because it takes long to compile.
/// A command's function declares its options, calls `parse`, does its work and returns the exit status.
class Command {
public:
    using Handler = std::function<void(const std::string&)>;

    Command(const std::string& name, const std::string& summary, std::vector<std::string> arguments);
    ~Command();
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;

    /// `names` is "--jobs" or "-j,--jobs". The handler sees every occurrence, and throws Error to refuse one.
    void option(const std::string& names, const std::string& valueName, const std::string& help, Handler handler);
    void option(const std::string& names, const std::string& valueName, const std::string& help, std::string& value);
    /// May be repeated.
    void option(const std::string& names, const std::string& valueName, const std::string& help,
                std::vector<std::string>& values);
    void flag(const std::string& names, const std::string& help, bool& value);
    /// One that only clcheck itself passes.
    void hiddenFlag(const std::string& name, bool& value);

    /// For a command that users never type, and whose options they put into this variable. It has no --help.
    void nameAfterVariable(const std::string& variable);

    void positional(const std::string& name, const std::string& help, std::string& value, bool required = true);
    /// One or more.
    void positional(const std::string& name, const std::string& help, std::vector<std::string>& values);
    /// Everything after `--` or from the first word that is no option, untouched. Throws Error when there is nothing.
    void program(std::vector<std::string>& words);

    /// Shown at the end of --help.
    void footer(const std::string& text);

    /// Throws Error for a bad command line, and HelpShown after printing --help.
    void parse();

    /// The words after the command's name, as they were given.
    [[nodiscard]] const std::vector<std::string>& arguments() const;

private:
    struct Parser;
    std::unique_ptr<Parser> parser_;
};

struct HelpShown {};

/// To standard error, for what gives `exitUnable`.
void printError(const std::string& message);

/// Read the value of an option. They throw Error, to which `parse` adds the option's name.
std::uint64_t parseWholeNumber(const std::string& text, std::uint64_t least = 0);
double parseSeconds(const std::string& text);

}  // namespace clcheck
