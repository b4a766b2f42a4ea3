// For Python's ctypes. Answers are JSON, and last until the thread's next call.

#include <functional>

#include "tools/client/session_client.hpp"

namespace clcheck {
namespace {

/// Never destroyed, as a thread may still ask while the process ends.
SessionClient* pythonClient = nullptr;

const char* answerWith(const std::function<nlohmann::json()>& work) {
    thread_local std::string answer;
    try {
        answer = asLine(work());
    } catch (const std::exception& failure) {
        answer = asLine({{"error", failure.what()}});
    }
    return answer.c_str();
}

}  // namespace
}  // namespace clcheck

// NOLINTBEGIN(readability-identifier-naming): they are C functions.
extern "C" const char* clcheck_client_start(const char* const* arguments, std::size_t count) {
    return clcheck::answerWith([&] {
        clcheck::pythonClient = new clcheck::SessionClient({arguments, arguments + count});
        return nlohmann::json{{"variables", clcheck::pythonClient->variables()}};
    });
}

extern "C" const char* clcheck_client_ask(const char* request) {
    return clcheck::answerWith([&] { return clcheck::pythonClient->ask(nlohmann::json::parse(request)); });
}
// NOLINTEND(readability-identifier-naming)
