#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "driver/devices/opencl.hpp"
#include "intercept/callbacks/thread_activity.hpp"
#include "intercept/launch/launch_witness.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/session/open_calls.hpp"

namespace clcheck::layer {

template <typename Handle>
inline constexpr std::optional<host::ObjectType> typeOfHandle{};
template <>
inline constexpr std::optional typeOfHandle<cl_device_id> = host::ObjectType::Device;
template <>
inline constexpr std::optional typeOfHandle<cl_context> = host::ObjectType::Context;
template <>
inline constexpr std::optional typeOfHandle<cl_command_queue> = host::ObjectType::Queue;
template <>
inline constexpr std::optional typeOfHandle<cl_mem> = host::ObjectType::Memory;
template <>
inline constexpr std::optional typeOfHandle<cl_sampler> = host::ObjectType::Sampler;
template <>
inline constexpr std::optional typeOfHandle<cl_program> = host::ObjectType::Program;
template <>
inline constexpr std::optional typeOfHandle<cl_kernel> = host::ObjectType::Kernel;
template <>
inline constexpr std::optional typeOfHandle<cl_event> = host::ObjectType::Event;

/// One call of the program. It does what all calls have in common: lifetimes, new objects, commands and failures.
class Call {
public:
    /// `creates` is the type of the object that the function returns.
    Call(std::string_view function, std::optional<host::ObjectType> creates);
    ~Call();
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    /// Give it each argument in turn.
    template <typename Argument>
    void note(Argument& argument);

    /// Checks the lifetimes of the objects among the arguments.
    void admit();
    [[nodiscard]] bool isRefused() const { return isRefused_; }
    /// Set when the driver must not see the call; the program gets this status.
    [[nodiscard]] std::optional<cl_int> ownStatus() const { return ownStatus_; }
    void begin();
    void end(cl_int status, void* result);

    // For the hook of one function, which runs between `admit` and `begin`.

    [[nodiscard]] std::string_view function() const { return function_; }
    /// Taken when it is first needed. Commands and creations have it from the start, and others must hold no lock.
    host::CallSite site();
    /// Only for a function that enqueues.
    host::Request& request() { return *request_; }
    [[nodiscard]] const host::CommandPointer& command() const { return attempt_.command; }
    /// The new object keeps this one alive. Usually that is the call's first.
    void setParent(const void* handle) { parent_ = handle; }
    /// A later success about the same subject makes a failure good. Without one, a failure counts as noticed.
    void setSubject(std::uintptr_t subject) { subject_ = subject; }
    /// A failure of the call only answers a question.
    void markAsProbe() { isProbe_ = true; }
    /// Memory that lasts as long as the call, for an argument that a hook replaces.
    const std::size_t* keep(const Triple& sides) { return (keptSides_ = sides).data(); }
    /// The call has no effect, in the model either.
    void refuse(cl_int status) {
        ownStatus_ = status;
        isRefused_ = true;
    }
    /// The hook has done what the driver would.
    void answer(cl_int status) { ownStatus_ = status; }
    /// The hook adds the object that the function returns to the model itself.
    void leaveCreationToHook() { isCreationLeft_ = true; }
    /// When it returns, the program may know that commands are over. A blocking command needs no such mark.
    void markAsWait();
    [[nodiscard]] std::chrono::nanoseconds pauseBefore() const { return thread_.sinceLastCall(); }
    /// Reports the use of an object that the program has released, and refuses the call if the driver's is gone.
    void reportStale(const host::Object& object, Finding finding);

    // For a command.

    /// These two are there from `beforeDriver` on.
    [[nodiscard]] const host::Clock& predecessors() const { return attempt_.predecessors; }
    [[nodiscard]] const LaunchWitness& witness() const { return witness_; }
    /// Whether it follows a user event or host code, so that later calls may still come before it.
    [[nodiscard]] bool isHeldUp() const;
    [[nodiscard]] cl::CommandQueue queue() const;
    /// Empty if the call's list is not valid, or has an event that has failed.
    [[nodiscard]] std::optional<std::vector<cl::Event>> waitList() const;
    /// Orders the command behind one of ours in the same queue.
    void followOwnCommand(const cl::Event& event);
    /// Makes the driver give an event, whether or not the program asks for one.
    void needEvent();
    [[nodiscard]] cl_event& event() const { return **event_; }

    /// Runs once the model has the command. It may change the arguments, or answer the call.
    std::function<void()> beforeDriver;
    /// Whatever the status, and before the model learns of it.
    void afterDriver(std::function<void(cl_int status)> work) { afterDriver_.push_back(std::move(work)); }
    /// These run without the model's lock. `result` is what the function returned, if that is a pointer.
    std::function<void(void* result)> onSuccess;
    std::function<void(Diagnosis&, void* result)> onFailure;

private:
    static constexpr std::size_t mostArguments = 14;

    void noteHandle(const host::HandleArgument& argument) { handles_[handleCount_++] = argument; }
    [[nodiscard]] std::span<const host::HandleArgument> handles() const { return {handles_.data(), handleCount_}; }
    void checkHandles();
    [[nodiscard]] bool mayMoveData() const { return function_ != "clSetKernelArg"; }
    void announceIfFatal();
    void updateModel(cl_int status, void* result);
    void reportFailure(cl_int status, void* result);

    std::string_view function_;
    std::optional<host::ObjectType> creates_;
    std::optional<host::CallSite> site_;
    std::array<std::uint64_t, mostArguments> values_;
    std::array<bool, mostArguments> isPointer_;
    unsigned count_ = 0;
    std::array<host::HandleArgument, 4> handles_;
    std::size_t handleCount_ = 0;
    // These point to the arguments.
    cl_event** event_ = nullptr;
    cl_uint* lastCount_ = nullptr;
    cl_uint* waitCount_ = nullptr;
    const cl_event** waitList_ = nullptr;
    std::vector<cl::Event> longerWaitList_;
    cl::Event ownEvent_;
    const void* parent_ = nullptr;
    std::optional<std::uintptr_t> subject_;
    Triple keptSides_;
    std::optional<host::Request> request_;
    host::Attempt attempt_;
    LaunchWitness witness_;
    std::vector<std::function<void(cl_int)>> afterDriver_;
    ThreadActivity& thread_ = *ThreadActivity::ofThisThread();
    ThreadCalls& openCalls_;
    ThreadCalls::Current outerCall_;
    std::optional<cl_int> ownStatus_;
    std::optional<Finding> ifAccepted_;
    bool isRefused_ = false;
    bool isWork_;
    bool isWait_ = false;
    bool isProbe_ = false;
    bool isCreationLeft_ = false;
    HostRecord* lastWords_ = nullptr;
    bool usesStaleObject_ = false;
};

template <typename Argument>
void Call::note(Argument& argument) {
    using Pointee = std::remove_pointer_t<Argument>;
    isPointer_[count_] = std::is_pointer_v<Argument>;
    if constexpr (std::is_pointer_v<Argument>) {
        values_[count_++] = reinterpret_cast<std::uintptr_t>(argument);
    } else {
        values_[count_++] = argument;
    }
    if constexpr (typeOfHandle<Argument>.has_value()) {
        noteHandle({*typeOfHandle<Argument>, count_, argument});
    } else if constexpr (std::is_const_v<Pointee> && typeOfHandle<std::remove_const_t<Pointee>>.has_value()) {
        // Every list comes right after its count.
        noteHandle({*typeOfHandle<std::remove_const_t<Pointee>>, count_, nullptr, true,
                    reinterpret_cast<const void* const*>(argument), values_[count_ - 2]});
    } else if constexpr (std::is_same_v<Argument, cl_event*>) {
        event_ = &argument;
    }
    if constexpr (std::is_same_v<Argument, cl_uint>) {
        lastCount_ = &argument;
    } else if constexpr (std::is_same_v<Argument, const cl_event*>) {
        waitCount_ = lastCount_;
        waitList_ = &argument;
    }
}

}  // namespace clcheck::layer
