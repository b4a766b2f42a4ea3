#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/support/opencl_types.hpp"
#include "intercept/model/command.hpp"
#include "intercept/model/host_memory.hpp"

namespace clcheck {
struct TypedContents;
}

namespace clcheck::layer {
struct Lineage;
struct Version;
}  // namespace clcheck::layer

namespace clcheck::host {

struct ImageShape {
    cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
    cl_image_format format{};
    Box pixels;  ///< All of them. An array's layers are its last side, as in OpenCL's coordinates.

    /// Where a command's pixels lie in the storage.
    [[nodiscard]] Box part(const Triple& origin, const Triple& sides) const {
        return {origin, sides, pixels.unit, pixels.rowStep(), pixels.sliceStep()};
    }
    /// Appends the bytes of these pixels, which are numbered with x fastest.
    void appendPixels(Span numbers, Region& region) const;
    [[nodiscard]] bool holds(const Triple& origin, const Triple& sides) const;
};

/// What the commands of one call site did to a storage.
struct Change {
    enum class Effect { Wrote, MayHaveWritten, LeftUndefined };

    CommandPointer command;
    Effect effect = Effect::Wrote;
    Span hull;
    std::size_t byteCount = 0;
    std::size_t workItems = 0;  ///< Of a launch.
};

/// A transfer or a fill of no more than the start of a buffer.
struct FirstPart {
    CommandPointer command;
    std::size_t size = 0;
    bool isHostAsLarge = false;  ///< The host's block is known to have room for all of the buffer.
};

/// Outstanding accesses that had to make room for later ones.
struct ForgottenAccesses {
    Span hull;
    bool isWrite = false;
    Clock commands;
};

std::uint64_t newVersion();

/// The bytes behind a memory object, which its sub-buffers and the images made from it share.
struct Storage {
    std::uint64_t number = newVersion();  ///< No other has had it.
    CallSite created;
    std::size_t size = 0;
    std::optional<ImageShape> image;
    std::size_t hostAddress = 0;  ///< With CL_MEM_USE_HOST_PTR.
    std::shared_ptr<WatchedBlock> hostBlock;
    bool isShared = false;          ///< A block of shared virtual memory.
    std::size_t sharedAddress = 0;  ///< Where it starts.
    bool isFineGrained = false;     ///< Such a block, which the host may use without a map.
    std::size_t elementBytes = 0;   ///< As the last kernel saw it.

    bool isBlank = false;  ///< Of an image: no command can have written a pixel.
    /// The last read and the last write, while no later one has gone further.
    std::array<std::optional<FirstPart>, 2> firstParts;

    std::vector<AccessPointer> outstanding;  ///< Those that the host has not waited for; the latest few.
    std::vector<ForgottenAccesses> forgotten;
    Clock users;
    CommandPointer lastWritingLaunch;
    std::uint64_t version = newVersion();  ///< Each write gives it one that no storage has had.
    bool mayChangeUnseen = false;  ///< It has been mapped, or given to a command that the model does not follow.
    std::vector<Change> history;   ///< The latest few, oldest first.
    std::shared_ptr<TypedContents> typedContents;  ///< What the layer knows of the type of its bytes.
    std::shared_ptr<layer::Lineage> lineage;
    std::shared_ptr<layer::Version> contents;

    [[nodiscard]] Span hostSpanOf(Span part) const { return {hostAddress + part.begin, hostAddress + part.end}; }
    void addAccess(const AccessPointer& access);
    /// Forgets what the access has made needless, now that its state is known.
    void settle(const AccessPointer& access);
    void remember(const Change& change);
};

struct Memory {
    std::shared_ptr<Storage> storage;
    Span span;  ///< Within the storage.
    cl_mem_flags flags = 0;
    std::optional<ImageShape> image;
    CallSite created;
    bool isSubBuffer = false;

    static Memory create(CallSite site, cl_mem_flags flags, std::size_t size, const std::optional<ImageShape>& image);
    /// A sub-buffer, or an image that is made from this object.
    [[nodiscard]] Memory view(CallSite site, cl_mem_flags ownFlags, Span part,
                              const std::optional<ImageShape>& shape) const;
};

struct Mapping {
    CommandPointer command;
    const void* handle = nullptr;
    std::shared_ptr<Storage> storage;
    Region region;    ///< Within the storage.
    Span objectSpan;  ///< The mapped memory object, within the storage.
    Span host;
    bool isWritable = false;
    std::optional<std::uint64_t> hash;  ///< Of a region that nothing is allowed to change.
};

inline constexpr cl_mem_flags kernelAccessFlags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
inline constexpr cl_mem_flags hostAccessFlags = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags hostPointerFlags = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// 0 for a format that is not valid, or that only an extension knows.
std::size_t pixelBytesOf(const cl_image_format& format);
/// Whether the specification has the format, whatever devices do.
bool isValidFormat(const cl_image_format& format);
/// Tightly packed. Empty for a type that is no image's.
std::optional<ImageShape> shapeOf(const cl_image_format& format, const cl_image_desc& description);

}  // namespace clcheck::host
