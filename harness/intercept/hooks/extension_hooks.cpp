// Programs call extension functions directly, past every layer. So they are given relays, which tell the model of each
// call.

#include <array>
#include <mutex>
#include <string>

#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/hook.hpp"
#include "intercept/hooks/initialisation.hpp"
#include "intercept/hooks/queues.hpp"
#include "intercept/hooks/shared_blocks.hpp"
#include "intercept/layer/results.hpp"
#include "intercept/process/call_stack.hpp"
#include "intercept/shared/addressed_launch.hpp"

namespace clcheck::layer {
namespace {

/// OpenCL's functions take only integers and pointers, which Linux passes alike. So one relay with many words serves
/// every signature, and the words beyond a function's own go unused.
using Word = std::uintptr_t;
using Words = std::array<Word, 16>;

struct Extension {
    std::string name;
    void* function = nullptr;

    [[nodiscard]] bool has(std::string_view part) const { return name.find(part) != std::string::npos; }
};

constexpr std::size_t mostExtensions = 256;

struct Extensions {
    std::mutex mutex;
    std::array<Extension, mostExtensions> all;
};

void recordCommandBuffer() {
    for (const auto& buffer : allAttachments<BufferRecord>()) {
        buffer->written->assumeWritten(Region(buffer->span));
    }
    KernelLog& log = resultsOf({.caseName = "(command buffers)"}, "").log;
    log.add({uncheckedBecause("it was enqueued in a command buffer (cl_khr_command_buffer)")}, 1);
    log.countLaunch(CheckedBy::Nothing, {});
}

void followUnknownCommand(const Extension& extension, const Words& words, host::CallSite site) {
    if (extension.has("CommandBuffer")) {
        recordCommandBuffer();
    }
    // Nothing tells when such a command lets its queue go on.
    if (extension.has("Wait")) {
        addBlocker(Blocker::WaitingCommand);
    }
    for (const Word word : words) {
        stopTrackingInitialisation(reinterpret_cast<const void*>(word));
    }
    Model().checker().forgetOutstanding(extension.name, site);
}

/// Forgets what the call may have changed, and no more.
void followUnknownCall(const Extension& extension, const Words& words, Word result) {
    const host::CallSite site = currentCallSite();
    const auto* first = reinterpret_cast<const void*>(words[0]);
    if (extension.has("SetKernelArg")) {
        const Model model;
        auto* kernel = model.objects().detailsOf<host::Kernel>(first);
        if (const auto index = static_cast<cl_uint>(words[1]); kernel != nullptr && index < kernel->arguments.size()) {
            kernel->arguments[index] = {};
        }
    } else if (extension.has("CreateCommandQueue") && result != 0) {
        const auto queue = reinterpret_cast<cl_command_queue>(result);
        {
            const Model model;
            model.objects().create(host::ObjectType::Queue, queue, site, model.objects().find(first));
        }
        followNewQueue(queue, site);
    } else {
        Model().objects().forgetTheDead();
        if (extension.has("Enqueue") && static_cast<cl_int>(result) == CL_SUCCESS) {
            followUnknownCommand(extension, words, site);
        }
    }
}

Word callExtension(std::size_t number, const Words& words) {
    const Extension& extension = processWide<Extensions>().all[number];
    const Word result = std::apply(
        [&](auto... each) { return reinterpret_cast<Word (*)(decltype(each)...)>(extension.function)(each...); },
        words);
    const OwnCalls own(true);
    contained([&] { followUnknownCall(extension, words, result); });
    return result;
}

template <std::size_t Number, typename... Each>
Word relayExtension(Each... words) {
    return callExtension(Number, {words...});
}

template <std::size_t... Numbers>
void* relayNumbered(std::size_t number, std::index_sequence<Numbers...> /*all*/) {
    return std::apply(
        [&](auto... words) {
            return reinterpret_cast<void*>(std::array{&relayExtension<Numbers, decltype(words)...>...}.at(number));
        },
        Words{});
}

void* relayFor(const Extension& extension) {
    auto& [mutex, all] = processWide<Extensions>();
    const std::lock_guard lock(mutex);
    auto* entry = std::ranges::find_if(
        all, [&](const Extension& known) { return known.function == nullptr || known.function == extension.function; });
    void* relay = relayNumbered(entry - all.begin(), std::make_index_sequence<mostExtensions>());
    if (entry->function == nullptr) {
        *entry = extension;
    }
    return relay;
}

void* followExtension(cl_platform_id platform, const char* name, void* function) {
    if (function == nullptr) {
        return nullptr;
    }
    if (void* watched = watchUnifiedMemory(platform, name, function)) {
        return watched;
    }
    const Extension extension{name, function};
    // This cannot wait for the call: once the variables have moved, it would find stale ones.
    if (extension.has("GlobalVariable") || extension.has("CommandNDRangeKernel")) {
        leaveVariablesWhereTheyAre();
    }
    if (extension.has("Enqueue") || extension.has("Create") || extension.has("Import") || extension.has("Alloc") ||
        extension.has("SetKernelArg")) {
        contained([&] { function = relayFor(extension); });
    }
    return function;
}

}  // namespace

void hookExtensions(Dispatch& table) {
    intercept<&Dispatch::clGetExtensionFunctionAddress>(
        table, [](auto next, const char* name) { return followExtension(nullptr, name, next(name)); });
    intercept<&Dispatch::clGetExtensionFunctionAddressForPlatform>(
        table, [](auto next, cl_platform_id platform, const char* name) {
            return followExtension(platform, name, next(platform, name));
        });
}

}  // namespace clcheck::layer
