#include "tools/fix_program/jobs.hpp"

#include <poll.h>

#include "core/process/interruption.hpp"

namespace clcheck::fix {

void Jobs::add(const std::function<std::string()>& work, std::function<void(std::string)> onResult,
               OnFailure onFailure) {
    auto worker = std::make_unique<Worker>([&](const Channel& channel) { channel.send(MessageType::Result, work()); });
    running_.push_back({std::move(worker), std::move(onResult), std::move(onFailure)});
}

void Jobs::awaitOne() {
    constexpr int momentMilliseconds = 100;
    std::vector<pollfd> channels;
    std::ranges::transform(running_, std::back_inserter(channels), [](const Job& job) {
        return pollfd{job.worker->descriptor(), POLLIN};
    });
    poll(channels.data(), channels.size(), momentMilliseconds);
    if (interruption() != 0) {
        throw Interrupted{};
    }
    for (auto job = running_.begin(); job != running_.end(); ++job) {
        std::vector<Message> messages = job->worker->receive();
        if (messages.empty() && !job->worker->isSilent()) {
            continue;
        }
        const Job ended = std::move(*job);
        running_.erase(job);
        const std::string ending = ended.worker->stop();
        if (!messages.empty() && messages.front().type == MessageType::Result) {
            ended.onResult(std::move(messages.front().payload));
            return;
        }
        const std::string reason =
            messages.empty() ? "a process of the search ended unexpectedly (" + ending + ")" : messages.front().payload;
        if (!ended.onFailure) {
            throw Error(reason);
        }
        ended.onFailure(reason);
        return;
    }
}

void Jobs::awaitAll() {
    while (!running_.empty()) {
        awaitOne();
    }
}

}  // namespace clcheck::fix
