#pragma once

#include <tuple>

#include "intercept/hooks/call.hpp"
#include "intercept/hooks/intercept.hpp"

/// An entry of the dispatch table, and its name.
#define CLCHECK_ENTRY(function) &Dispatch::function, #function

namespace clcheck::layer {

template <std::size_t Size>
struct FunctionName {
    constexpr FunctionName(const char (&name)[Size]) { std::copy_n(name, Size, letters); }
    char letters[Size]{};
};

inline constexpr auto nothingMore = [](Call&, auto&...) {};

/// Follows the program's calls of an entry, which returns a status or has `errcode_ret` last. `body(call,
/// arguments...)` runs before the driver, and may change the arguments. Hooks capture nothing.
template <auto Entry, FunctionName Name, typename Hook = decltype(nothingMore)>
void hook(auto& table, Hook /*body*/ = {}) {
    intercept<Entry>(table, [](auto next, auto... arguments) {
        using Result = decltype(next(arguments...));
        Call call(Name.letters, typeOfHandle<Result>);
        (call.note(arguments), ...);
        contained([&] {
            call.admit();
            if (!call.isRefused()) {
                Hook{}(call, arguments...);
            }
            if (!call.isRefused()) {
                call.begin();
            }
        });
        cl_int status = call.ownStatus().value_or(CL_SUCCESS);
        void* pointer = nullptr;
        if constexpr (std::is_pointer_v<Result>) {
            cl_int*& statusOut = std::get<sizeof...(arguments) - 1>(std::tie(arguments...));
            cl_int* const programs = std::exchange(statusOut, &status);
            pointer = call.ownStatus() ? nullptr : next(arguments...);
            if (programs != nullptr) {
                *programs = status;
            }
        } else if (!call.ownStatus()) {
            status = next(arguments...);
        }
        contained([&] { call.end(status, pointer); });
        if constexpr (std::is_pointer_v<Result>) {
            return static_cast<Result>(pointer);
        } else {
            return status;
        }
    });
}

/// Gives each entry that clcheck follows its one hook.
void installHooks(Dispatch& table);

// The parts of that.
void hookPlatforms(Dispatch& table);
void hookObjects(Dispatch& table);
void hookQueries(Dispatch& table);
void hookMemoryObjects(Dispatch& table);
void hookPrograms(Dispatch& table);
void hookKernels(Dispatch& table);
void hookLaunches(Dispatch& table);
void hookWaits(Dispatch& table);
void hookTransfers(Dispatch& table);
void hookDeviceCommands(Dispatch& table);
void hookMappings(Dispatch& table);
void hookSharedMemory(Dispatch& table);
void hookExtensions(Dispatch& table);

}  // namespace clcheck::layer
