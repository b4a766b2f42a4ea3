// Unwinding takes microseconds. So each stack is unwound once, and is known again by the return addresses that stand at
// the same places in it.

#include "intercept/process/call_stack.hpp"

#include <unwind.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "intercept/hooks/intercept.hpp"
#include "intercept/process/loaded_modules.hpp"
#include "intercept/process/python_frames.hpp"
#include "intercept/process/sanitizer_blinds.hpp"

namespace clcheck::layer {
namespace {

constexpr std::size_t deepestStack = 28;
constexpr std::size_t mostStacks = 50'000;

struct Return {
    std::uintptr_t address = 0;
    const std::uintptr_t* slot = nullptr;  ///< Where it stands on the stack, if the processor keeps it there.
};

/// A word of the stack, which may by now belong to any variable.
[[gnu::no_sanitize_address]] std::uintptr_t wordAt(const std::uintptr_t* slot) {
    return *slot;
}

/// What a frame pointer holds in the function that returns through this slot.
std::uintptr_t framePointerFor(const std::uintptr_t* slot) {
    return reinterpret_cast<std::uintptr_t>(slot - 1);
}

/// A frame whose size varies, as with an array of variable length, can hold an old return address just where its own
/// stood before. But it has a frame pointer, which one of its callees saves among the registers that it pushes first.
const std::uintptr_t* savedFramePointer(const void* top, std::span<const Return> callees, const Return& frame) {
    constexpr int mostPushes = 6;
    for (std::size_t index = callees.size(); index-- > 0;) {
        const Return& callee = callees[index];
        for (const std::uintptr_t* slot = callee.slot - 1; slot >= callee.slot - mostPushes && slot >= top; --slot) {
            if (wordAt(slot) == framePointerFor(frame.slot)) {
                return slot;
            }
        }
    }
    return nullptr;
}

struct NativeStack {
    std::string placeholder;
    bool isUnderPython = false;
    host::Stack belowPython;  ///< The frames between the interpreter and the call, without the bindings'.
    std::map<PythonStack, std::string> withPython;
};

/// The stacks that agree up to a frame.
struct Branch {
    std::uintptr_t address = 0;
    const std::uintptr_t* nextSlot = nullptr;
    const std::uintptr_t* framePointer = nullptr;  ///< Where it is saved, if the next frame has one.
    std::vector<Branch> callers;
    NativeStack* stack = nullptr;  ///< At the last frame.
};

struct KnownStacks {
    HiddenMutex<std::mutex> mutex;
    std::unordered_map<const void*, Branch> byTop;
    std::size_t pathCount = 0;
    std::map<std::vector<std::uintptr_t>, NativeStack> byAddresses;

    NativeStack* recognise(const void* top) {
        const auto root = byTop.find(top);
        Branch* branch = root == byTop.end() ? nullptr : &root->second;
        while (branch != nullptr && branch->nextSlot != nullptr) {
            if (branch->framePointer != nullptr && wordAt(branch->framePointer) != framePointerFor(branch->nextSlot)) {
                return nullptr;
            }
            const auto caller = std::ranges::find(branch->callers, wordAt(branch->nextSlot), &Branch::address);
            branch = caller == branch->callers.end() ? nullptr : &*caller;
        }
        return branch == nullptr ? nullptr : branch->stack;
    }

    void remember(const void* top, const std::vector<Return>& returns, NativeStack& stack) {
        if (!std::ranges::all_of(returns, [](const Return& frame) { return wordAt(frame.slot) == frame.address; })) {
            return;
        }
        // Each new thread, and each depth of a recursion, has other places.
        if (++pathCount % (mostStacks / 10) == 0) {
            byTop.clear();
        }
        Branch* branch = &byTop[top];
        for (std::size_t depth = 0; depth < returns.size(); ++depth) {
            const Return& frame = returns[depth];
            branch->framePointer = savedFramePointer(top, std::span(returns).first(depth), frame);
            if (std::exchange(branch->nextSlot, frame.slot) != frame.slot) {
                branch->callers.clear();
            }
            const auto caller = std::ranges::find(branch->callers, frame.address, &Branch::address);
            branch = caller != branch->callers.end() ? &*caller : &branch->callers.emplace_back(Branch{frame.address});
        }
        *branch = {.address = branch->address, .stack = &stack};
    }
};

std::vector<Return> unwindAbove(const void* top) {
    std::vector<Return> returns;
    returns.reserve(deepestStack);
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* list) {
            auto& found = *static_cast<std::vector<Return>*>(list);
            if (const std::uintptr_t address = _Unwind_GetIP(context); address != 0) {
                found.push_back({address, reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1});
            }
            return found.size() < deepestStack ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &returns);
    std::erase_if(returns, [&](const Return& frame) { return frame.slot < top; });
    return returns;
}

bool nameBeginsWith(const std::filesystem::path& module, std::initializer_list<std::string_view> beginnings) {
    const std::string name = module.filename();
    return std::ranges::any_of(beginnings, [&](std::string_view beginning) { return name.starts_with(beginning); });
}

NativeStack describeStack(const std::vector<std::uintptr_t>& addresses) {
    const auto interpreter = moduleAt(pythonInterpreter());
    NativeStack native;
    host::Stack frames;
    for (const std::uintptr_t address : addresses) {
        const auto module = moduleAt(address);
        if (!module || nameBeginsWith(module->path, {"libclcheck-", "libOpenCL.so"})) {
            continue;
        }
        frames.push_back({module->path, address - module->base});
        native.isUnderPython = native.isUnderPython || (interpreter && module->path == interpreter->path);
        if (!native.isUnderPython && !nameBeginsWith(module->path, {"_cl.", "_ctypes.", "libffi"})) {
            native.belowPython.push_back(frames.back());
        }
    }
    native.placeholder = host::placeholderOf(frames);
    return native;
}

const std::string& placeholderWithPython(NativeStack& native, const PythonStack& python) {
    const auto [entry, isNew] = native.withPython.try_emplace(python);
    if (isNew) {
        host::Stack frames = native.belowPython;
        for (const auto& [function, line] : python) {
            if (function != nullptr) {
                frames.push_back(
                    {function->file, static_cast<std::uint64_t>(std::max(line, 0)), function->pythonFunction});
            }
        }
        entry->second = host::placeholderOf(frames);
    }
    return entry->second;
}

}  // namespace

std::optional<std::size_t> endOfCallersFrame(std::size_t address) {
    struct Search {
        std::uintptr_t address;
        std::optional<std::size_t> end;
    } search{address};
    if (address < reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))) {
        return std::nullopt;
    }
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* state) {
            auto& [sought, end] = *static_cast<Search*>(state);
            if (const std::uintptr_t border = _Unwind_GetCFA(context); border > sought) {
                end = border;
            }
            return end ? _URC_END_OF_STACK : _URC_NO_REASON;
        },
        &search);
    return search.end;
}

[[gnu::noinline]] host::CallSite currentCallSite() {
    const void* top = __builtin_frame_address(0);
    const HiddenWork hidden(true);
    auto& known = processWide<KnownStacks>();
    std::unique_lock lock(known.mutex);
    NativeStack* native = known.recognise(top);
    if (native == nullptr) {
        // Looking up symbols takes the dynamic linker's lock, whose holder may be calling OpenCL.
        lock.unlock();
        const std::vector<Return> returns = unwindAbove(top);
        std::vector<std::uintptr_t> addresses(returns.size());
        std::ranges::transform(returns, addresses.begin(), &Return::address);
        pythonInterpreter();
        lock.lock();
        auto entry = known.byAddresses.find(addresses);
        if (entry == known.byAddresses.end()) {
            // A recursion can make stacks without end. Later ones are told apart by their innermost frames only.
            addresses.resize(std::min(addresses.size(), known.byAddresses.size() < mostStacks ? deepestStack : 10));
            entry = known.byAddresses.emplace(addresses, describeStack(addresses)).first;
        }
        native = &entry->second;
        known.remember(top, returns, *native);
    }
    if (!native->isUnderPython) {
        return {&native->placeholder};
    }
    lock.unlock();
    const PythonStack python = pythonStack(native->belowPython.empty());
    lock.lock();
    return {python.front().function == nullptr ? &native->placeholder : &placeholderWithPython(*native, python)};
}

}  // namespace clcheck::layer
