#pragma once

#include <pthread.h>

#include <exception>
#include <type_traits>
#include <utility>

#include "driver/devices/opencl.hpp"
// After the bindings, which choose the version of the API.
#include <CL/cl_layer.h>

#include "intercept/hooks/own_events.hpp"
#include "intercept/process/sanitizer_blinds.hpp"

namespace clcheck::layer {

using Dispatch = cl_icd_dispatch;

/// While one says `true`, the OpenCL calls of this thread are clcheck's own and pass through the layer untouched.
class OwnCalls {
public:
    explicit OwnCalls(bool own) : before_(std::exchange(flag(), own)), hidden_(own) {}
    ~OwnCalls() { flag() = before_; }
    OwnCalls(const OwnCalls&) = delete;
    OwnCalls& operator=(const OwnCalls&) = delete;

    static bool active() { return flag(); }

private:
    static bool& flag() {
        thread_local bool own = false;
        return own;
    }

    bool before_;
    HiddenWork hidden_;
};

/// Never destroyed: programs call OpenCL from the destructors of their static objects.
template <typename State>
State& processWide() {
    static auto* const state = new State;
    return *state;
}

/// Unlike a `thread_local`, it is still there for the destructors of the program's static objects.
template <typename State>
State& perThread() {
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        pthread_key_create(&made, [](void* state) { delete static_cast<State*>(state); });
        return made;
    }();
    auto* state = static_cast<State*>(pthread_getspecific(key));
    if (state == nullptr) {
        pthread_setspecific(key, state = new State);
    }
    return *state;
}

/// Tells `exec`, which fails unless this is a call that the driver has refused.
void reportLayerFailure(const std::exception& failure);

/// No failure of clcheck's may unwind into the program.
template <typename Work>
void contained(const Work& work) noexcept {
    try {
        work();
    } catch (const std::exception& failure) {
        reportLayerFailure(failure);
    }
}

/// Throws if the entry has a hook already.
void claimEntry(const void* entry);

/// Puts `hook(next, arguments...)` in place of an entry, where `next` calls what was there. Hooks capture nothing.
template <auto Entry, typename Hook>
void intercept(auto& table, Hook /*hook*/) {
    claimEntry(&(table.*Entry));
    static const auto previous = table.*Entry;
    static constexpr auto next = [](auto... arguments) {
        const OwnCalls theProgramsCall(false);
        return previous(arguments...);
    };
    if (previous != nullptr) {
        table.*Entry = [](auto... arguments) {
            if (OwnCalls::active()) {
                return OwnEvents::pass(previous, arguments...);
            }
            const OwnCalls own(true);
            return Hook{}(next, arguments...);
        };
    }
}

}  // namespace clcheck::layer
