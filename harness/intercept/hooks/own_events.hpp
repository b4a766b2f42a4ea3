#pragma once

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "driver/devices/opencl.hpp"

namespace clcheck::layer {

/// Gathers the events of the commands that clcheck enqueues on this thread; see Quirk::CrashesOnFailedUserEvent.
class OwnEvents {
public:
    OwnEvents() : outer_(std::exchange(current(), this)) {}
    ~OwnEvents() { current() = outer_; }
    OwnEvents(const OwnEvents&) = delete;
    OwnEvents& operator=(const OwnEvents&) = delete;

    /// Makes one of clcheck's own calls.
    template <typename... Arguments>
    static auto pass(auto function, Arguments... arguments) {
        if constexpr ((std::is_same_v<Arguments, cl_event*> || ...)) {
            if (current() != nullptr) {
                cl::Event event;
                cl_event* const wanted = std::exchange(std::get<cl_event*&>(std::tie(arguments...)), &event());
                const auto result = function(arguments...);
                if (event() != nullptr) {
                    current()->events.push_back(event);
                    if (wanted != nullptr) {
                        *wanted = std::exchange(event(), nullptr);
                    }
                }
                return result;
            }
        }
        return function(arguments...);
    }

    std::vector<cl::Event> events;

private:
    static OwnEvents*& current() {
        thread_local OwnEvents* gathering = nullptr;
        return gathering;
    }

    OwnEvents* outer_;
};

}  // namespace clcheck::layer
