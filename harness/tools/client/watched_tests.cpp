#include <wordexp.h>

#include <algorithm>
#include <clcheck/watched_tests.hpp>
#include <cstdlib>

#include "core/support/error.hpp"
#include "core/support/shell_word.hpp"
#include "tools/client/session_client.hpp"

namespace clcheck::watched_tests {
namespace {

struct Watch {
    std::string program;
    std::optional<SessionClient> client;
    std::string failure;  ///< Once there is one, nothing is checked any more.

    /// Null after a failure.
    nlohmann::json ask(const nlohmann::json& request) try {
        return client && failure.empty() ? client->ask(request) : nlohmann::json();
    } catch (const std::exception& error) {
        failure = error.what();
        return {};
    }

    [[nodiscard]] Message failureMessage() const { return {.fails = true, .text = "clcheck: error: " + failure}; }
};

Watch& watch() {
    static Watch one{.failure = "watched_tests::start was not called"};
    return one;
}

std::vector<std::string> optionsOfEnvironment() {
    const char* text = std::getenv("CLCHECK_OPTIONS");
    wordexp_t words{};
    if (wordexp(text == nullptr ? "" : text, &words, WRDE_NOCMD) != 0) {
        throw Error("CLCHECK_OPTIONS is not a list of words as a shell reads them; is a quote missing?");
    }
    std::vector<std::string> options(words.we_wordv, words.we_wordv + words.we_wordc);
    wordfree(&words);
    return options;
}

}  // namespace

void start(const char* program) try {
    std::vector<std::string> arguments = optionsOfEnvironment();
    arguments.insert(arguments.end(), {"--", program});
    watch().program = program;
    watch().client.emplace(arguments);
    watch().failure.clear();
} catch (const std::exception& error) {
    watch().failure = error.what();
}

void beginTest(const std::string& id, const std::string& file, const std::string& argument) {
    const std::string reproduce = shellWord(watch().program) + " " + shellWord(argument);
    watch().ask(
        {{"request", "take"}, {"telling", "untold"}, {"next", {{"id", id}, {"file", file}, {"reproduce", reproduce}}}});
}

std::vector<Message> endTest() {
    const auto answer = watch().ask({{"request", "take"}, {"telling", "told"}, {"next", nlohmann::json::object()}});
    if (answer.is_null()) {
        return {watch().failureMessage()};
    }
    std::vector<Message> messages;
    std::ranges::transform(answer.at("findings"), std::back_inserter(messages), [](const nlohmann::json& finding) {
        return Message{finding.at("fails"), finding.at("file"), finding.at("line"), finding.at("text")};
    });
    return messages;
}

Message finish(bool hasPassed) {
    // ctest runs each test in a process of its own, and not every test uses OpenCL.
    const auto answer = watch().ask(
        {{"request", "end"}, {"status", hasPassed ? 0 : 1}, {"lists_warnings", false}, {"may_be_idle", true}});
    return answer.is_null() ? watch().failureMessage()
                            : Message{.fails = answer.at("status") != 0, .text = answer.at("text")};
}

}  // namespace clcheck::watched_tests
