#pragma once

#include <list>
#include <memory>

#include "core/process/worker.hpp"
#include "core/protocol/encoding.hpp"

namespace clcheck::fix {

/// A signal has asked clcheck to stop.
struct Interrupted {};

/// Work in processes of its own, which may load a driver or run the program. What is unfinished ends with this.
class Jobs {
public:
    using OnFailure = std::function<void(const std::string&)>;

    /// `onResult` gets what `work` returns. If it throws or crashes, `onFailure` gets the reason; without one,
    /// `awaitOne` throws Error.
    template <typename Work, typename OnResult>
    void start(const Work& work, OnResult onResult, const OnFailure& onFailure = {}) {
        add([&] { return encode(work()); },
            [onResult](std::string bytes) { onResult(decode<decltype(work())>(std::move(bytes))); }, onFailure);
    }

    /// Starts it and waits for it. Others may end meanwhile.
    template <typename Work>
    auto run(const Work& work) {
        std::optional<decltype(work())> result;
        start(work, [&](auto given) { result = std::move(given); });
        while (!result) {
            awaitOne();
        }
        return std::move(*result);
    }

    /// Returns when a job has ended, or after a moment. Throws Interrupted.
    void awaitOne();
    void awaitAll();
    [[nodiscard]] std::size_t size() const { return running_.size(); }

private:
    struct Job {
        std::unique_ptr<Worker> worker;
        std::function<void(std::string)> onResult;
        OnFailure onFailure;
    };

    void add(const std::function<std::string()>& work, std::function<void(std::string)> onResult, OnFailure onFailure);

    std::list<Job> running_;
};

}  // namespace clcheck::fix
