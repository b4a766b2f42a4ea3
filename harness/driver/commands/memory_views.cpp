#include "driver/commands/memory_views.hpp"

namespace clcheck {

cl_mem memoryOf(const Argument& argument) {
    if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
        return buffer->buffer();
    }
    const auto* image = std::get_if<ImageArgument>(&argument);
    return image == nullptr ? nullptr : image->image();
}

cl_mem parentOf(cl_mem memory) {
    const cl::Image2D object(memory, true);
    cl_mem parent = nullptr;
    clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, nullptr);
    // See Quirk::HidesSharedBuffer.
    if (std::size_t size = 0;
        parent != nullptr && clGetMemObjectInfo(parent, CL_MEM_SIZE, sizeof size, &size, nullptr) != CL_SUCCESS) {
        return nullptr;
    }
    // Some drivers name an image's buffer in only one of the two places.
    if (parent == nullptr && object.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER) {
        clGetImageInfo(memory, CL_IMAGE_BUFFER, sizeof(cl_mem), &parent, nullptr);
    }
    return parent;
}

cl_mem rootOf(cl_mem memory) {
    while (cl_mem parent = parentOf(memory)) {
        memory = parent;
    }
    return memory;
}

std::array<std::size_t, 3> wholeRegionOf(cl_mem image) {
    const cl::Image2D object(image, true);
    const std::size_t width = object.getImageInfo<CL_IMAGE_WIDTH>();
    const std::size_t height = object.getImageInfo<CL_IMAGE_HEIGHT>();
    switch (object.getInfo<CL_MEM_TYPE>()) {
        case CL_MEM_OBJECT_IMAGE1D_ARRAY:
            return {width, object.getImageInfo<CL_IMAGE_ARRAY_SIZE>(), 1};
        case CL_MEM_OBJECT_IMAGE2D:
            return {width, height, 1};
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            return {width, height, object.getImageInfo<CL_IMAGE_ARRAY_SIZE>()};
        case CL_MEM_OBJECT_IMAGE3D:
            return {width, height, object.getImageInfo<CL_IMAGE_DEPTH>()};
        default:
            return {width, 1, 1};
    }
}

bool updatesImageMemory(const KernelSignature& signature, const std::vector<Argument>& arguments) {
    for (std::size_t image = 0; image < signature.parameters.size(); ++image) {
        if (signature.parameters[image].kind != ParameterKind::Image || memoryOf(arguments[image]) == nullptr) {
            continue;
        }
        cl_mem root = rootOf(memoryOf(arguments[image]));
        bool isRead = false;
        bool isWritten = false;
        for (std::size_t other = 0; other < signature.parameters.size(); ++other) {
            if (cl_mem memory = memoryOf(arguments[other]); memory != nullptr && rootOf(memory) == root) {
                isRead = isRead || signature.parameters[other].isRead;
                isWritten = isWritten || signature.parameters[other].isWritten;
            }
        }
        if (isRead && isWritten) {
            return true;
        }
    }
    return false;
}

}  // namespace clcheck
