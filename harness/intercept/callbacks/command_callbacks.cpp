#include "intercept/callbacks/command_callbacks.hpp"

#include <cstring>
#include <set>

#include "driver/probes/describe.hpp"
#include "intercept/callbacks/held_callbacks.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/objects/program_record.hpp"

namespace clcheck::layer {
namespace {

/// A first look at a source may need a probe kernel, for which a driver that is in a callback may have no thread left.
/// The answers are cached. Few programs are looked at, since most of a large library's never run.
void describeProgramsAhead() {
    constexpr std::size_t mostPrograms = 8;
    struct Described {
        std::mutex mutex;
        std::set<std::string> fingerprints;
    };
    auto& [mutex, fingerprints] = processWide<Described>();
    const std::unique_lock turn(mutex, std::try_to_lock);
    if (!turn || fingerprints.size() >= mostPrograms || mayDriverBeStalled() || settings().session.neverWaits) {
        return;
    }
    for (const auto& program : programsBuiltSinceLastLook()) {
        for (const auto& [device, build] : program->builds()) {
            if (!build->obstacle && fingerprints.size() < mostPrograms &&
                fingerprints.insert(build->fingerprint).second) {
                describeProgram(build->source, cl::Device(device, true));
            }
        }
    }
}

/// Adds a blocker, which `abandon` must remove if the driver refuses the call.
void expectCallback(Call& call, std::function<void()> abandon) {
    contained(describeProgramsAhead);
    addBlocker(Blocker::Callback);
    call.afterDriver([abandon = std::move(abandon)](cl_int status) {
        if (status != CL_SUCCESS) {
            abandon();
        }
    });
}

struct EventRelay {
    EventCallback notify;
    void* data;
    host::ObjectPointer event;  ///< Null if the model does not know it.
    host::CallSite site;
    std::shared_ptr<ThreadActivity> thread = ThreadActivity::ofThisThread();

    /// What the program has not waited for, of the command and those before it.
    [[nodiscard]] host::Clock outstanding() const {
        const Model model;
        const auto* command = event ? std::get_if<host::CommandPointer>(&event->details) : nullptr;
        return command == nullptr || (*command)->tick.isComplete() ? host::Clock{} : (*command)->clock;
    }

    static void end(EventRelay* relay) {
        const Model model;
        if (relay->event) {
            model.objects().endCallback(relay->event);
        }
        delete relay;
    }

    static void CL_CALLBACK run(cl_event handle, cl_int status, void* self) {
        auto* relay = static_cast<EventRelay*>(self);
        host::Clock commands = status <= CL_COMPLETE ? relay->outstanding() : host::Clock{};
        if (commands.isEmpty()) {
            const CallbackScope scope;
            relay->notify(handle, status, relay->data);
            end(relay);
        } else {
            const OwnCalls own(true);
            clRetainEvent(handle);
            holdCallback({std::move(commands), relay->site, relay->thread, [=] {
                              relay->notify(handle, status, relay->data);
                              end(relay);
                              const OwnCalls ownAgain(true);
                              clReleaseEvent(handle);
                          }});
        }
        removeBlocker(Blocker::Callback);
    }
};

/// Host code that is a command of its own, and so knows that those before it are over.
struct HostCommand {
    host::Clock predecessors;
    host::CommandPointer command;

    void run(const std::function<void()>& code) const {
        const host::CallSite site = command ? command->site : host::CallSite{};
        contained([&] { Model().checker().wait(predecessors, site); });
        const CallbackScope scope;
        code();
        contained([&] {
            if (command) {
                Model().checker().wait(command->clock, site);
            }
        });
    }
};

/// It lives until the command has ended, which it may do without running.
template <typename Relay>
Relay* relayHostCommand(Call& call, Relay relay) {
    auto* kept = new Relay(std::move(relay));
    const auto end = [](cl_event, cl_int, void* self) {
        delete static_cast<Relay*>(self);
        removeBlocker(Blocker::Callback);
    };
    expectCallback(call, [=] { end(nullptr, 0, kept); });
    call.request().runsHostCode = true;
    call.needEvent();
    call.beforeDriver = [&call, kept] { kept->host = {call.predecessors(), call.command()}; };
    call.afterDriver([=, &call](cl_int status) {
        if (status == CL_SUCCESS) {
            clSetEventCallback(call.event(), CL_COMPLETE, end, kept);
        }
    });
    return kept;
}

struct FreeRelay {
    FreeCallback notify;
    void* data;
    HostCommand host;
};

struct NativeRelay {
    NativeKernel function;
    bool hasArguments;
    std::vector<std::byte> arguments;
    std::vector<const void*> places;
    HostCommand host;
};

/// The driver's copy of the arguments begins with the relay's address. The rest stays as aligned as the copy is.
constexpr std::size_t nativeHeaderBytes = 128;

}  // namespace

void relayEventCallback(Call& call, cl_event event, EventCallback& notify, void*& data) {
    if (notify == nullptr) {
        return;
    }
    auto* relay = new EventRelay{notify, data, nullptr, call.site()};
    if (const Model model; const host::ObjectPointer& object = model.objects().find(event, host::ObjectType::Event)) {
        if (object->isAlive()) {
            model.objects().holdForCallback(relay->event = object);
        }
    }
    expectCallback(call, [relay] {
        EventRelay::end(relay);
        removeBlocker(Blocker::Callback);
    });
    notify = EventRelay::run;
    data = relay;
}

void relayFreeCallback(Call& call, FreeCallback& notify, void*& data) {
    data = relayHostCommand(call, FreeRelay{notify, data});
    notify = [](cl_command_queue queue, cl_uint count, void** pointers, void* self) {
        const auto& relay = *static_cast<const FreeRelay*>(self);
        relay.host.run([&] { relay.notify(queue, count, pointers, relay.data); });
    };
}

void relayNativeKernel(Call& call, NativeKernel& function, void*& arguments, std::size_t& size, cl_uint memoryCount,
                       const void**& places) {
    // The driver must see what is wrong with such a call.
    if (function == nullptr || (arguments == nullptr) != (size == 0) ||
        (memoryCount != 0 && (places == nullptr || arguments == nullptr))) {
        return;
    }
    NativeRelay* relay =
        relayHostCommand(call, NativeRelay{function, size != 0, std::vector<std::byte>(nativeHeaderBytes + size)});
    std::byte* copy = relay->arguments.data();
    std::memcpy(copy, &relay, sizeof(void*));
    std::copy_n(static_cast<const std::byte*>(arguments), size, copy + nativeHeaderBytes);
    for (const void* place : std::span(places, memoryCount)) {
        relay->places.push_back(copy + nativeHeaderBytes + (host::addressOf(place) - host::addressOf(arguments)));
    }
    places = memoryCount == 0 ? places : relay->places.data();
    arguments = copy;
    size += nativeHeaderBytes;
    function = [](void* block) {
        const NativeRelay* own = nullptr;
        std::memcpy(&own, block, sizeof(void*));
        own->host.run(
            [&] { own->function(own->hasArguments ? static_cast<std::byte*>(block) + nativeHeaderBytes : nullptr); });
    };
}

}  // namespace clcheck::layer
