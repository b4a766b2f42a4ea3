#pragma once

#include <exception>
#include <type_traits>
#include <utility>

#include "device/opencl.hpp"
// After the bindings, which choose the version of the API.
#include <CL/cl_layer.h>

namespace clcheck::layer {

using Dispatch = cl_icd_dispatch;

/// While one says `true`, the OpenCL calls of this thread are clcheck's own and pass through the layer untouched.
class OwnCalls {
public:
    explicit OwnCalls(bool own) : before_(std::exchange(flag(), own)) {}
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
};

/// Never destroyed: programs call OpenCL from the destructors of their static objects.
template <typename State>
State& processWide() {
    static auto* const state = new State;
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

/// Puts `hook(next, arguments...)` in place of an entry, where `next` calls what was there. Hooks capture nothing.
template <auto Entry, typename Hook>
void intercept(auto& table, Hook /*hook*/) {
    static const auto previous = table.*Entry;
    static constexpr auto next = [](auto... arguments) {
        const OwnCalls theProgramsCall(false);
        return previous(arguments...);
    };
    if (previous != nullptr) {
        table.*Entry = [](auto... arguments) {
            if (OwnCalls::active()) {
                return previous(arguments...);
            }
            const OwnCalls own(true);
            return Hook{}(next, arguments...);
        };
    }
}

/// Calls `observer(arguments...)` before the entry.
template <auto Entry, typename Observer>
void before(Dispatch& table, Observer /*observer*/) {
    intercept<Entry>(table, [](auto next, auto... arguments) {
        contained([&] { Observer{}(arguments...); });
        return next(arguments...);
    });
}

/// Calls `observer(arguments...)` when the entry has succeeded. What an entry creates comes as the first argument.
template <auto Entry, typename Observer>
void after(auto& table, Observer /*observer*/) {
    intercept<Entry>(table, [](auto next, auto... arguments) {
        const auto result = next(arguments...);
        if constexpr (std::is_pointer_v<decltype(result)>) {
            if (result != nullptr) {
                contained([&] { Observer{}(result, arguments...); });
            }
        } else if (result == CL_SUCCESS) {
            contained([&] { Observer{}(arguments...); });
        }
        return result;
    });
}

}  // namespace clcheck::layer
