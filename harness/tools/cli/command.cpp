#include "tools/cli/command.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "core/support/console.hpp"
#include "core/support/error.hpp"
#include "core/support/nearest_name.hpp"

namespace clcheck {

struct Command::Parser {
    CLI::App app;
    std::vector<std::string> arguments;
    std::vector<std::string>* program = nullptr;

    [[nodiscard]] std::string helpHint() const {
        return app.get_help_ptr() == nullptr ? "" : fmt::format("; see '{} --help'", app.get_name());
    }

    [[noreturn]] void refuse(const std::string& word) const {
        if (!word.starts_with('-')) {
            throw Error(fmt::format("unexpected argument '{}'{}", word, helpHint()));
        }
        std::vector<std::string> known;
        const auto isListed = [](const CLI::Option* option) { return !option->get_group().empty(); };
        for (const CLI::Option* option : app.get_options(isListed)) {
            for (const auto& name : option->get_lnames()) {
                known.push_back("--" + name);
            }
        }
        const std::string name = word.substr(0, word.find('='));
        throw Error(fmt::format("'{}' has no option {}; {}", app.get_name(), name, suggestName(name, known)));
    }

    void takeRemainingWords() const {
        std::vector<std::string> words = app.remaining();
        const bool separated = !words.empty() && words.front() == "--";
        if (separated) {
            words.erase(words.begin());
        }
        if (!words.empty() && (program == nullptr || (!separated && words.front().starts_with('-')))) {
            refuse(words.front());
        }
        if (program != nullptr) {
            if (words.empty()) {
                throw Error(fmt::format("no program to run: {} [OPTIONS] -- PROGRAM [ARG...]", app.get_name()));
            }
            *program = std::move(words);
        }
    }
};

Command::Command(const std::string& name, const std::string& summary, std::vector<std::string> arguments)
    : parser_(std::make_unique<Parser>()) {
    parser_->arguments = std::move(arguments);
    parser_->app.name("clcheck " + name)->description(summary)->allow_extras();
    parser_->app.get_formatter()->label("REQUIRED", "");
}

Command::~Command() = default;

void Command::option(const std::string& names, const std::string& valueName, const std::string& help, Handler handler) {
    const std::string longName = names.substr(names.find("--"));
    const auto handleAll = [longName, handler = std::move(handler)](const CLI::results_t& values) {
        try {
            std::for_each(values.begin(), values.end(), handler);
        } catch (const Error& error) {
            const std::string_view message = error.what();
            throw Error(message.starts_with(longName) ? std::string(message)
                                                      : fmt::format("{}: {}", longName, message));
        }
        return true;
    };
    parser_->app.add_option(names, CLI::callback_t(handleAll), help)->type_name(valueName)->take_all();
}

void Command::option(const std::string& names, const std::string& valueName, const std::string& help,
                     std::string& value) {
    option(names, valueName, help, [&value](const std::string& text) { value = text; });
}

void Command::option(const std::string& names, const std::string& valueName, const std::string& help,
                     std::vector<std::string>& values) {
    option(names, valueName, help, [&values](const std::string& text) { values.push_back(text); });
}

void Command::flag(const std::string& names, const std::string& help, bool& value) {
    parser_->app.add_flag(names, value, help);
}

void Command::hiddenFlag(const std::string& name, bool& value) {
    parser_->app.add_flag(name, value)->group("");
}

void Command::nameAfterVariable(const std::string& variable) {
    parser_->app.name(variable)->set_help_flag();
}

void Command::positional(const std::string& name, const std::string& help, std::string& value, bool required) {
    parser_->app.add_option(name, value, help)->type_name("")->required(required);
}

void Command::positional(const std::string& name, const std::string& help, std::vector<std::string>& values) {
    parser_->app.add_option(name, values, help)->type_name("")->required();
}

void Command::program(std::vector<std::string>& words) {
    parser_->program = &words;
    parser_->app.prefix_command();
}

const std::vector<std::string>& Command::arguments() const {
    return parser_->arguments;
}

void Command::footer(const std::string& text) {
    parser_->app.footer(text);
}

void Command::parse() {
    std::vector<std::string> lastFirst(parser_->arguments.rbegin(), parser_->arguments.rend());
    try {
        parser_->app.parse(lastFirst);
    } catch (const CLI::CallForHelp&) {
        std::string help = parser_->app.help();
        if (const auto usageEnd = help.find("[OPTIONS]\n"); parser_->program != nullptr) {
            help.insert(help.find('\n', usageEnd), " -- PROGRAM [ARG...]");
        }
        printText(stdout, help);
        throw HelpShown{};
    } catch (const CLI::ParseError& error) {
        throw Error(error.what() + parser_->helpHint());
    }
    parser_->takeRemainingWords();
}

void printError(const std::string& message) {
    // A message may quote a case file, whose text must not steer the terminal.
    std::string harmless = message;
    std::replace_if(
        harmless.begin(), harmless.end(),
        [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, '?');
    std::fflush(stdout);
    printTo(stderr, "clcheck: error: {}\n", harmless);
}

std::uint64_t parseWholeNumber(const std::string& text, std::uint64_t least) {
    std::uint64_t value = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure != std::errc{} || end != text.data() + text.size() || value < least) {
        throw Error(fmt::format("'{}' is not a whole number of at least {}", text, least));
    }
    return value;
}

double parseSeconds(const std::string& text) {
    constexpr double year = 365 * 24 * 3600;
    double value = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure != std::errc{} || end != text.data() + text.size() || !(value > 0)) {
        throw Error(fmt::format("'{}' is not a positive number of seconds", text));
    }
    return std::min(value, year);
}

}  // namespace clcheck
