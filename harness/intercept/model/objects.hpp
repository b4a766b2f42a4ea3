#pragma once

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "intercept/model/argument_value.hpp"
#include "intercept/model/memory.hpp"

namespace clcheck::host {

enum class ObjectType { Device, Context, Queue, Memory, Sampler, Program, Kernel, Event, SharedVirtual };

struct Object;
using ObjectPointer = std::shared_ptr<Object>;

struct KernelArgument {
    std::shared_ptr<const ArgumentValue> value;  ///< Null until it is set.
    ObjectPointer object;  ///< The memory object or sampler whose handle the value is. OpenCL does not retain it.
    std::optional<CallSite> refused;  ///< The last attempt to set it, if that failed.
};

/// The settings by which a kernel reaches shared memory that is no argument.
using SharedMemoryGrants = std::map<cl_kernel_exec_info, std::vector<std::byte>>;

struct Kernel {
    std::string name;
    std::vector<KernelArgument> arguments;
    SharedMemoryGrants grants;
};

struct Program {
    bool isBuilt = false;
    std::optional<CallSite> failedBuild;
};

struct Object {
    ObjectType type = ObjectType::Context;
    const void* handle = nullptr;
    CallSite created;
    CallSite released;           ///< Where the last reference was given up.
    std::size_t references = 1;  ///< The program's.
    std::size_t children = 0;    ///< Live objects that keep this one alive.
    /// The driver has handed the program the handle without a reference, as a query or a callback does.
    bool isLent = false;
    std::size_t queues = 0;  ///< The children that are queues.
    ObjectPointer parent;
    std::vector<ObjectPointer> devices;  ///< The sub-devices that a context keeps alive.
    const void* context = nullptr;
    /// An event has its command. A dead object has nothing, nor has one that the model does not look into.
    std::variant<std::monostate, QueueOrder, Memory, Kernel, Program, CommandPointer> details;
    /// What the layer keeps for the object and cannot be modelled without a driver, such as checked kernels.
    std::shared_ptr<void> attachment;

    [[nodiscard]] bool isAlive() const { return references + children != 0; }
    /// A copy that holds nothing of the model.
    [[nodiscard]] Object lifetime() const { return {type, handle, created, released, references, children, isLent}; }
    [[nodiscard]] bool mayBeUsed() const { return references != 0 || (isLent && children != 0); }
};

/// Follows the program's references. It remembers the latest objects that were released, too.
class ObjectTable {
public:
    const ObjectPointer& create(ObjectType type, const void* handle, CallSite site, ObjectPointer parent);
    /// Null for a handle that is not known.
    [[nodiscard]] const ObjectPointer& find(const void* handle) const;
    [[nodiscard]] const ObjectPointer& find(const void* handle, ObjectType type) const;

    template <typename Details>
    [[nodiscard]] Details* detailsOf(const void* handle) const {
        const ObjectPointer& object = find(handle);
        return object ? std::get_if<Details>(&object->details) : nullptr;
    }

    /// `site` matters for the last reference only.
    void release(const ObjectPointer& object, CallSite site);
    void lend(const void* handle);
    /// A callback will be given the object, and may use it whatever became of the program's references.
    void holdForCallback(const ObjectPointer& object);
    void endCallback(const ObjectPointer& object);
    void keepDeviceAlive(const ObjectPointer& context, const void* device) const;
    /// The attachments of objects that have died. Destroying them calls the driver, which the model must not.
    std::vector<std::shared_ptr<void>> takeOrphans() { return std::exchange(orphans_, {}); }

    /// From now on its handle is an unknown one.
    void forget(const ObjectPointer& object);
    /// A call that is not understood may have made objects, and given them the handles of dead ones.
    void forgetTheDead();
    [[nodiscard]] bool seesAllCreations() const { return seesAllCreations_; }

    [[nodiscard]] const std::unordered_map<const void*, ObjectPointer>& all() const { return objects_; }

private:
    void buryIfDead(const ObjectPointer& object);
    void orphanAttachment(Object& object);

    std::unordered_map<const void*, ObjectPointer> objects_;
    std::deque<ObjectPointer> dead_;
    std::vector<std::shared_ptr<void>> orphans_;
    bool seesAllCreations_ = true;
};

}  // namespace clcheck::host
