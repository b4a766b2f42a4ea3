#include "tools/fix/ask_worker.hpp"

#include <fmt/core.h>

#include "core/process/interruption.hpp"

namespace clcheck::fix {

std::optional<std::string> askWorker(const Subject& subject, const std::string& activity,
                                     const std::function<std::string()>& answer) {
    Worker worker([&](const Channel& channel) { channel.send(MessageType::Result, answer()); });
    while (Clock::now() < subject.after(1) && interruption() == 0) {
        if (worker.isSilent()) {
            throw Error(fmt::format("a process ended while {} ({})", activity, worker.stop()));
        }
        subject.onProgress(activity);
        for (auto& [type, payload] : worker.receive(std::chrono::milliseconds(100))) {
            if (type == MessageType::Refusal) {
                throw Error(payload);
            }
            if (type == MessageType::Result) {
                return std::move(payload);
            }
        }
    }
    return std::nullopt;
}

}  // namespace clcheck::fix
