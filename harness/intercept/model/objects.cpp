#include "intercept/model/objects.hpp"

#include <utility>

namespace clcheck::host {
namespace {

/// Never destroyed: programs call OpenCL from the destructors of their static objects.
const ObjectPointer& noObject() {
    static const auto* const none = new ObjectPointer;
    return *none;
}

}  // namespace

const ObjectPointer& ObjectTable::create(ObjectType type, const void* handle, CallSite site, ObjectPointer parent) {
    ObjectPointer& entry = objects_[handle];
    // A device's default queue is given to everyone who creates it.
    if (entry && type == ObjectType::Queue && entry->type == type && entry->references != 0) {
        ++entry->references;
        return entry;
    }
    if (entry) {
        orphanAttachment(*entry);
    }
    entry = std::make_shared<Object>(Object{.type = type, .handle = handle, .created = site});
    entry->context = type == ObjectType::Context ? handle : nullptr;
    if (parent && parent->isAlive()) {
        ++parent->children;
        parent->queues += type == ObjectType::Queue ? 1 : 0;
        entry->context = type == ObjectType::Context ? handle : parent->context;
        entry->parent = std::move(parent);
    }
    return entry;
}

const ObjectPointer& ObjectTable::find(const void* handle) const {
    const auto entry = objects_.find(handle);
    return entry == objects_.end() ? noObject() : entry->second;
}

const ObjectPointer& ObjectTable::find(const void* handle, ObjectType type) const {
    const ObjectPointer& object = find(handle);
    return object && object->type == type ? object : noObject();
}

void ObjectTable::release(const ObjectPointer& object, CallSite site) {
    if (object->references != 0 && --object->references == 0) {
        object->released = site;
        buryIfDead(object);
    }
}

void ObjectTable::lend(const void* handle) {
    if (const ObjectPointer object = find(handle)) {
        object->isLent = true;
        if (!object->isAlive()) {
            forget(object);  // Something keeps it alive that the model does not know of.
        }
    }
}

void ObjectTable::holdForCallback(const ObjectPointer& object) {
    object->isLent = true;
    ++object->children;
}

void ObjectTable::endCallback(const ObjectPointer& object) {
    --object->children;
    buryIfDead(object);
}

void ObjectTable::forgetTheDead() {
    seesAllCreations_ = false;
    for (const ObjectPointer& object : std::exchange(dead_, {})) {
        forget(object);
    }
}

void ObjectTable::keepDeviceAlive(const ObjectPointer& context, const void* device) const {
    if (const ObjectPointer& object = find(device, ObjectType::Device); object && object->isAlive()) {
        ++object->children;
        context->devices.push_back(object);
    }
}

void ObjectTable::orphanAttachment(Object& object) {
    if (object.attachment) {
        orphans_.push_back(std::move(object.attachment));
    }
}

void ObjectTable::buryIfDead(const ObjectPointer& object) {
    constexpr std::size_t mostDead = 4096;
    if (object->isAlive()) {
        return;
    }
    object->details = {};
    orphanAttachment(*object);
    dead_.push_back(object);
    std::vector<ObjectPointer> kept = std::move(object->devices);
    if (object->parent) {
        object->parent->queues -= object->type == ObjectType::Queue ? 1 : 0;
        kept.push_back(std::move(object->parent));
    }
    for (const ObjectPointer& other : kept) {
        --other->children;
        buryIfDead(other);
    }
    for (; dead_.size() > mostDead; dead_.pop_front()) {
        forget(dead_.front());
    }
}

void ObjectTable::forget(const ObjectPointer& object) {
    if (const auto entry = objects_.find(object->handle); entry != objects_.end() && entry->second == object) {
        orphanAttachment(*object);
        objects_.erase(entry);
    }
}

}  // namespace clcheck::host
