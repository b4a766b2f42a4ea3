#include "engine/replay/device_memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/commands/fill.hpp"

namespace clcheck {
namespace {

using Region = std::array<std::size_t, 3>;

Region regionOf(const RecordedBuffer& image) {
    Region region{1, 1, 1};
    std::copy(image.contents.shape.rbegin(), image.contents.shape.rend(), region.begin());
    region[0] = image.rowLength == 0 ? region[0] : image.rowLength;
    return region;
}

std::size_t rowPitchOf(const RecordedBuffer& image) {
    return image.rowLength == 0 ? 0 : image.contents.shape.back() * image.element.size;
}

cl::Image2D createImage(const cl::Context& context, const RecordedBuffer& image, const cl::Buffer& storage) {
    const Region region = regionOf(image);
    const cl_image_format format{image.image->channelOrder, image.image->channelType};
    cl_image_desc description{};
    description.image_type = image.image->objectType;
    description.image_width = region[0];
    const bool isRowArray = description.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    (isRowArray ? description.image_array_size : description.image_height) = region[1];
    (description.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? description.image_array_size : description.image_depth) =
        region[2];
    description.buffer = storage();
    cl_int status = CL_SUCCESS;
    cl_mem handle = clCreateImage(context(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status);
    if (status != CL_SUCCESS) {
        throw cl::Error(status, "clCreateImage");
    }
    return cl::Image2D(handle);
}

}  // namespace

std::string unsupportedImage(const Recording& recording, const DeviceSession& session) {
    for (const auto& buffer : recording.buffers) {
        if (!buffer.image) {
            continue;
        }
        std::vector<cl::ImageFormat> formats;
        session.context.getSupportedImageFormats(CL_MEM_READ_WRITE, buffer.image->objectType, &formats);
        if (std::none_of(formats.begin(), formats.end(), [&](const cl::ImageFormat& format) {
                return format.image_channel_order == buffer.image->channelOrder &&
                       format.image_channel_data_type == buffer.image->channelType;
            })) {
            return fmt::format("the device lacks the image format of `{}` ({})", buffer.name, buffer.image->name());
        }
    }
    return "";
}

DeviceMemory::DeviceMemory(const DeviceSession& session, const Recording& recording, Start start)
    : session_(session), recording_(recording), tracksWrites_(start == Start::Tracked) {
    for (const auto& host : recording.buffers) {
        Allocation& allocation = allocations_.emplace_back();
        if (!host.image || host.image->objectType == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
            allocation.buffer = cl::Buffer(session.context, CL_MEM_READ_WRITE, host.byteCount);
        }
        if (host.image) {
            allocation.image = createImage(session.context, host, allocation.buffer);
        }
        const std::size_t index = allocations_.size() - 1;
        upload(index, host.contents.bytes,
               host.role == Role::Out && start != Start::Plain ? imageMarker : std::byte{0});
        setWrittenMap(index, host.written);
        if (tracksWrites_ && host.written.empty() && host.startsUninitialized()) {
            const std::size_t entries = host.image ? ImageArgument{allocation.image}.pixels() : host.byteCount;
            allocation.writtenMap = cl::Buffer(session.context, CL_MEM_READ_WRITE, entries);
            fillBytes(session.queue, allocation.writtenMap, 0, entries, 0);
        }
    }
    session.queue.finish();
}

void DeviceMemory::setWrittenMap(std::size_t buffer, const std::vector<std::uint8_t>& written) {
    const bool hasMap = tracksWrites_ && !written.empty() && !recording_.buffers[buffer].image;
    allocations_[buffer].writtenMap =
        hasMap ? cl::Buffer(session_.queue, written.begin(), written.end(), false) : cl::Buffer();
}

void DeviceMemory::markPart(std::size_t buffer, Span part, const std::vector<std::uint8_t>& written) {
    cl::Buffer& map = allocations_[buffer].writtenMap;
    if (tracksWrites_ && map() == nullptr && !written.empty()) {
        setWrittenMap(buffer, std::vector<std::uint8_t>(recording_.buffers[buffer].byteCount, 1));
    }
    if (map() != nullptr && written.empty()) {
        fillBytes(session_.queue, map, part.begin, part.size(), 1);
    } else if (map() != nullptr) {
        session_.queue.enqueueWriteBuffer(map, CL_TRUE, part.begin, part.size(), written.data());
    }
}

void DeviceMemory::carryOut(const Transfer& transfer) {
    const Span part = transfer.span();
    const cl::Buffer& target = allocations_[transfer.buffer].buffer;
    if (transfer.direction == Transfer::Direction::Copy) {
        const Allocation& source = allocations_[transfer.source.buffer];
        session_.queue.enqueueCopyBuffer(source.buffer, target, transfer.source.offset, part.begin, part.size());
        std::vector<std::uint8_t> written(source.writtenMap() == nullptr ? 0 : part.size());
        if (!written.empty()) {
            session_.queue.enqueueReadBuffer(source.writtenMap, CL_TRUE, transfer.source.offset, written.size(),
                                             written.data());
        }
        markPart(transfer.buffer, part, written);
    } else if (part.size() == recording_.buffers[transfer.buffer].byteCount) {
        upload(transfer.buffer, transfer.bytes, std::byte{0});
        setWrittenMap(transfer.buffer, transfer.written);
    } else {
        session_.queue.enqueueWriteBuffer(target, CL_TRUE, part.begin, part.size(), transfer.bytes.data());
        markPart(transfer.buffer, part, transfer.written);
    }
}

void DeviceMemory::upload(std::size_t buffer, const std::vector<std::byte>& bytes, std::byte background) {
    const RecordedBuffer& host = recording_.buffers[buffer];
    const Allocation& allocation = allocations_[buffer];

    if (host.image) {
        const std::vector<std::byte> blank(bytes.empty() ? host.byteCount : 0, background);
        session_.queue.enqueueWriteImage(allocation.image, CL_TRUE, {0, 0, 0}, regionOf(host), rowPitchOf(host), 0,
                                         bytes.empty() ? blank.data() : bytes.data());
    } else if (bytes.empty()) {
        fillBytes(session_.queue, allocation.buffer, 0, host.byteCount, 0);
    } else {
        session_.queue.enqueueWriteBuffer(allocation.buffer, CL_TRUE, 0, host.byteCount, bytes.data());
    }
}

void DeviceMemory::resetForPlainLaunches() {
    variables_ = PassVariables(session_);
    tracksWrites_ = false;
    for (std::size_t buffer = 0; buffer < allocations_.size(); ++buffer) {
        allocations_[buffer].writtenMap = cl::Buffer();
        const RecordedBuffer& host = recording_.buffers[buffer];
        if (!host.writers.empty() || host.role != Role::In ||
            std::ranges::count(recording_.transfers, buffer, &Transfer::buffer) != 0) {
            upload(buffer, host.contents.bytes, std::byte{0});
        }
    }
    session_.queue.finish();
}

Argument DeviceMemory::argumentOf(const BufferBinding& part) {
    const RecordedBuffer& host = recording_.buffers[part.buffer];
    Allocation& allocation = allocations_[part.buffer];
    if (host.image) {
        return ImageArgument{allocation.image, allocation.writtenMap};
    }
    const cl_buffer_region region{part.offset, part.size};
    return BufferArgument{part.size == host.byteCount ? allocation.buffer
                                                      : allocation.buffer.createSubBuffer(
                                                            CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region),
                          allocation.writtenMap, host.element.type};
}

std::vector<Argument> DeviceMemory::argumentsOf(const RecordedLaunch& launch) {
    std::vector<Argument> arguments;
    for (const auto& binding : launch.bindings) {
        if (const auto* part = std::get_if<BufferBinding>(&binding)) {
            arguments.push_back(argumentOf(*part));
        } else if (const auto* value = std::get_if<HostValue>(&binding)) {
            arguments.emplace_back(ValueArgument{value->contents.bytes});
        } else if (const auto* local = std::get_if<LocalSpec>(&binding)) {
            arguments.emplace_back(LocalArgument{local->bytes});
        } else if (const auto* sampler = std::get_if<SamplerSpec>(&binding)) {
            // The bindings would call clCreateSamplerWithProperties, which OpenCL 1.2 lacks.
            cl_int status = CL_SUCCESS;
            const cl::Sampler made(clCreateSampler(session_.context(), sampler->normalized ? CL_TRUE : CL_FALSE,
                                                   sampler->addressing, sampler->filter, &status));
            if (status != CL_SUCCESS) {
                throw cl::Error(status, "clCreateSampler");
            }
            arguments.emplace_back(SamplerArgument{made});
        } else {
            arguments.emplace_back(BufferArgument{});
        }
    }
    return arguments;
}

void DeviceMemory::assumeWritten(const RecordedLaunch& launch) {
    for (const auto& binding : launch.bindings) {
        if (const auto* part = std::get_if<BufferBinding>(&binding)) {
            allocations_[part->buffer].writtenMap = cl::Buffer();
        }
    }
}

std::vector<std::byte> DeviceMemory::read(std::size_t buffer) const {
    const RecordedBuffer& host = recording_.buffers[buffer];
    std::vector<std::byte> bytes(host.byteCount);
    if (host.image) {
        session_.queue.enqueueReadImage(allocations_[buffer].image, CL_TRUE, {0, 0, 0}, regionOf(host),
                                        rowPitchOf(host), 0, bytes.data());
    } else {
        session_.queue.enqueueReadBuffer(allocations_[buffer].buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    }
    return bytes;
}

std::vector<std::uint8_t> DeviceMemory::readWrittenMap(std::size_t buffer) const {
    const cl::Buffer& map = allocations_[buffer].writtenMap;
    const RecordedBuffer& host = recording_.buffers[buffer];
    // The map of an image has no entries for bytes.
    std::vector<std::uint8_t> bytes(map() == nullptr || host.image ? 0 : host.byteCount);
    if (!bytes.empty()) {
        session_.queue.enqueueReadBuffer(map, CL_TRUE, 0, bytes.size(), bytes.data());
    }
    return bytes;
}

}  // namespace clcheck
