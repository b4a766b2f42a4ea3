#pragma once

#include <pthread.h>

#include <memory>
#include <system_error>
#include <utility>

namespace clcheck::layer {

/// Unlike std::thread, it is detached from the start. To detach one that has ended frees its thread-local memory, which
/// a program's ThreadSanitizer takes for a race. Throws std::system_error.
template <typename Task>
void startDetached(Task task) {
    auto owned = std::make_unique<Task>(std::move(task));
    const auto run = [](void* own) noexcept -> void* {
        (*std::unique_ptr<Task>(static_cast<Task*>(own)))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread{};
    Task* given = owned.release();
    const int failure = pthread_create(&thread, &attributes, run, given);
    pthread_attr_destroy(&attributes);
    if (failure != 0) {
        owned.reset(given);
        throw std::system_error(failure, std::generic_category(), "cannot start a thread");
    }
}

}  // namespace clcheck::layer
