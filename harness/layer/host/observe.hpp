#pragma once

#include <tuple>

#include "layer/hooks/intercept.hpp"
#include "layer/host/call.hpp"

/// An entry of the dispatch table, and its name.
#define CLCHECK_ENTRY(function) &Dispatch::function, #function

namespace clcheck::layer {

template <std::size_t Size>
struct FunctionName {
    constexpr FunctionName(const char (&name)[Size]) { std::copy_n(name, Size, letters); }
    char letters[Size]{};
};

inline constexpr auto nothingMore = [](Call&, auto&...) {};

/// Follows the program's calls of an entry, which returns a status or has `errcode_ret` last. `hook(call,
/// arguments...)` runs before the driver, and may change the arguments. Hooks capture nothing.
template <auto Entry, FunctionName Name, typename Hook = decltype(nothingMore)>
void observe(auto& table, Hook /*hook*/ = {}) {
    intercept<Entry>(table, [](auto next, auto... arguments) {
        using Result = decltype(next(arguments...));
        Call call(Name.letters, typeOfHandle<Result>);
        (call.note(arguments), ...);
        contained([&] {
            call.admit();
            if (!call.refusal()) {
                Hook{}(call, arguments...);
            }
            if (!call.refusal()) {
                call.begin();
            }
        });
        cl_int status = call.refusal().value_or(CL_SUCCESS);
        void* pointer = nullptr;
        if constexpr (std::is_pointer_v<Result>) {
            cl_int*& statusOut = std::get<sizeof...(arguments) - 1>(std::tie(arguments...));
            cl_int* const programs = std::exchange(statusOut, &status);
            pointer = call.refusal() ? nullptr : next(arguments...);
            if (programs != nullptr) {
                *programs = status;
            }
        } else if (!call.refusal()) {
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

void observeObjects(Dispatch& table);
void observeQueries(Dispatch& table);
void observeMemoryObjects(Dispatch& table);
void observePrograms(Dispatch& table);
void observeKernels(Dispatch& table);
void observeWaits(Dispatch& table);
void observeTransfers(Dispatch& table);
void observeDeviceCommands(Dispatch& table);
void observeMappings(Dispatch& table);
void observeSharedMemory(Dispatch& table);

}  // namespace clcheck::layer
