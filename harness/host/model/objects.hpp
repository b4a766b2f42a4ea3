#pragma once

#include <deque>
#include <memory>
#include <unordered_map>
#include <variant>
#include <vector>

#include "host/model/memory.hpp"

namespace clcheck::host {

enum class ObjectType { Device, Context, Queue, Memory, Sampler, Program, Kernel, Event, SharedVirtual };

struct Object;
using ObjectPointer = std::shared_ptr<Object>;

struct KernelArgument {
    bool isSet = false;
    std::uint64_t bits = 0;  ///< The value, if it has 8 bytes or fewer.
    ObjectPointer object;    ///< The memory object or sampler whose handle the value is. OpenCL does not retain it.
    std::optional<CallSite> sized;     ///< For local memory, whose size is in `bits`.
    std::optional<CallSite> noHandle;  ///< For a value with the size of a handle that is not null, and none.
    std::optional<CallSite> refused;   ///< The last attempt to set it, if that failed.
};

struct Kernel {
    std::string name;
    std::vector<KernelArgument> arguments;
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
    const void* context = nullptr;
    /// An event has its command. A dead object has nothing, nor has one that the model does not look into.
    std::variant<std::monostate, QueueOrder, Memory, Kernel, Program, CommandPointer> details;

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

    /// From now on its handle is an unknown one.
    void forget(const ObjectPointer& object);
    /// Objects can now come from calls that are not seen, and so take the handle of a dead one.
    void forgetTheDead();
    [[nodiscard]] bool seesAllCreations() const { return mostDead_ != 0; }

    [[nodiscard]] const std::unordered_map<const void*, ObjectPointer>& all() const { return objects_; }

private:
    void buryIfDead(ObjectPointer object);

    std::unordered_map<const void*, ObjectPointer> objects_;
    std::deque<ObjectPointer> dead_;
    std::size_t mostDead_ = 4096;
};

}  // namespace clcheck::host
