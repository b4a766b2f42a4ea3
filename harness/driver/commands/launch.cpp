#include "driver/commands/launch.hpp"

namespace clcheck {
namespace {

cl::NDRange toNdRange(const std::array<std::size_t, 3>& sizes, unsigned dimensions) {
    if (dimensions == 1) {
        return {sizes[0]};
    }
    return dimensions == 2 ? cl::NDRange(sizes[0], sizes[1]) : cl::NDRange(sizes[0], sizes[1], sizes[2]);
}

}  // namespace

std::size_t ImageArgument::width() const {
    std::size_t pixels = 0;
    clGetImageInfo(image(), CL_IMAGE_WIDTH, sizeof pixels, &pixels, nullptr);
    return pixels;
}

cl_channel_type ImageArgument::channelType() const {
    cl_image_format format{};
    clGetImageInfo(image(), CL_IMAGE_FORMAT, sizeof format, &format, nullptr);
    return format.image_channel_data_type;
}

std::array<std::size_t, 3> ImageArgument::extent() const {
    std::array<std::size_t, 3> sizes{1, 1, 1};
    std::size_t axis = 0;
    for (const cl_image_info query : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE}) {
        std::size_t size = 0;
        clGetImageInfo(image(), query, sizeof size, &size, nullptr);
        // Some drivers give 1 for a coordinate that the image lacks.
        const bool isOwn = query == CL_IMAGE_WIDTH || size > 1 ||
                           (query == CL_IMAGE_HEIGHT && image.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_IMAGE1D_ARRAY);
        if (isOwn && axis < sizes.size()) {
            sizes[axis++] = std::max<std::size_t>(size, 1);
        }
    }
    return sizes;
}

std::size_t ImageArgument::pixels() const {
    const auto [x, y, z] = extent();
    return x * y * z;
}

const AddressedMemory* addressedIn(const Argument& argument) {
    const auto* buffer = std::get_if<BufferArgument>(&argument);
    return buffer != nullptr && buffer->addressed ? &*buffer->addressed : nullptr;
}

const cl::Buffer& writtenMapOf(const Argument& argument) {
    static const cl::Buffer none;
    const auto* buffer = std::get_if<BufferArgument>(&argument);
    const auto* image = std::get_if<ImageArgument>(&argument);
    return buffer != nullptr ? buffer->writtenMap : (image != nullptr ? image->writtenMap : none);
}

void setWrittenMap(Argument& argument, const cl::Buffer& map) {
    if (auto* buffer = std::get_if<BufferArgument>(&argument)) {
        buffer->writtenMap = map;
    } else if (auto* image = std::get_if<ImageArgument>(&argument)) {
        image->writtenMap = map;
    }
}

void setArguments(cl::Kernel& kernel, const std::vector<Argument>& arguments) {
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        const Argument& argument = arguments[index];
        if (const auto* value = std::get_if<ValueArgument>(&argument)) {
            kernel.setArg(index, value->bytes.size(), value->bytes.data());
        } else if (const auto* local = std::get_if<LocalArgument>(&argument)) {
            kernel.setArg(index, cl::Local(local->size));
        } else if (const AddressedMemory* memory = addressedIn(argument)) {
            if (const cl_int status = memory->bind(kernel(), index); status != CL_SUCCESS) {
                throw cl::Error(status, "clSetKernelArg");
            }
        } else if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
            kernel.setArg(index, sizeof(cl_mem), buffer->standIn() != nullptr ? &buffer->standIn() : &buffer->buffer());
        } else if (const auto* image = std::get_if<ImageArgument>(&argument)) {
            kernel.setArg(index, sizeof(cl_mem), &image->image());
        } else {
            kernel.setArg(index, sizeof(cl_sampler), &std::get<SamplerArgument>(argument).sampler());
        }
    }
}

cl::Event enqueueRange(const cl::CommandQueue& queue, const cl::Kernel& kernel, const Range& range,
                       const std::vector<cl::Event>& waitFor) {
    cl::Event event;
    if (range.isTask) {
        const cl_int status = clEnqueueTask(queue(), kernel(), static_cast<cl_uint>(waitFor.size()),
                                            waitFor.empty() ? nullptr : &waitFor.front()(), &event());
        return status == CL_SUCCESS ? event : throw cl::Error(status, "clEnqueueTask");
    }
    queue.enqueueNDRangeKernel(
        kernel, toNdRange(range.offset, range.dimensions), toNdRange(range.global, range.dimensions),
        range.local ? toNdRange(*range.local, range.dimensions) : cl::NullRange, &waitFor, &event);
    return event;
}

cl::Event enqueuePlain(const cl::CommandQueue& queue, cl::Kernel& kernel, const std::vector<Argument>& arguments,
                       const Range& range, const std::vector<cl::Event>& waitFor) {
    setArguments(kernel, arguments);
    return enqueueRange(queue, kernel, range, waitFor);
}

}  // namespace clcheck
