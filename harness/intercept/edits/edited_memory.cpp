// Edits of the calls that make buffers, images and shared memory.

#include "intercept/edits/editing.hpp"

namespace clcheck::layer {
namespace {

/// With the number that the new object will have.
fix::CallFields fieldsOfCreation(cl_mem_flags flags, const void* data) {
    fix::CallFields fields;
    fields[CallField::Flags] = flags;
    fields[CallField::HasHostPointer] = data == nullptr ? 0 : 1;
    const std::lock_guard lock(editing().mutex);
    fields[CallField::Memory] = editing().memory.size();
    editing().memory.push_back(nullptr);
    return fields;
}

cl_mem numbered(const fix::CallFields& fields, cl_mem memory) {
    if (const std::lock_guard lock(editing().mutex); memory != nullptr) {
        editing().memory[fields[CallField::Memory]] = memory;
        editing().numbers[memory] = fields[CallField::Memory];
        editing().references[memory] = 1;
    }
    return memory;
}

void countReference(cl_mem memory, int change) {
    const std::lock_guard lock(editing().mutex);
    const auto number = editing().numbers.find(memory);
    if (number == editing().numbers.end()) {
        return;
    }
    editing().references[memory] += change;
    if (editing().references[memory] == 0) {
        editing().memory[number->second] = nullptr;
        editing().references.erase(memory);
        editing().numbers.erase(number);
    }
}

template <typename Work>
void withQueueOf(cl_context context, const Work& work) {
    std::vector<cl::Device> devices;
    contained([&] {
        const OwnCalls own(true);
        devices = cl::Context(context, true).getInfo<CL_CONTEXT_DEVICES>();
    });
    if (const Dispatch& below = editing().below; !devices.empty()) {
        cl_command_queue queue = below.clCreateCommandQueue(context, devices.front()(), 0, nullptr);
        work(queue);
        below.clReleaseCommandQueue(queue);
    }
}

/// `create(flags, size, data)` makes the call.
template <typename Create>
cl_mem createEditedBuffer(cl_context context, cl_mem_flags flags, size_t size, void* data, const Create& create) {
    fix::CallFields fields = fieldsOfCreation(flags, data);
    fields[CallField::Size] = size;
    fields = editedFields(CallKind::CreateBuffer, fields);
    cl_mem buffer = numbered(fields, create(fields[CallField::Flags], fields[CallField::Size], data));
    if (fields[CallField::Clears] != 0) {
        withQueueOf(context, [&](cl_command_queue queue) { fillBuffer(queue, buffer, 0); });
    }
    return buffer;
}

/// `create(flags, format, description)` makes the call.
template <typename Create>
cl_mem createEditedImage(cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* description,
                         const void* data, const Create& create) {
    if (format == nullptr || description == nullptr) {
        return create(flags, format, description);
    }
    constexpr std::array<cl_mem_object_type, 4> types{0, CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                      CL_MEM_OBJECT_IMAGE3D};
    cl_image_desc shape = *description;
    fix::CallFields fields = fieldsOfCreation(flags, data);
    // Arrays of images count as having no dimensions, and keep their type.
    fields[CallField::Dimensions] =
        static_cast<std::size_t>(std::ranges::find(types, shape.image_type) - types.begin()) % 4;
    fields.setAxes(CallField::Extent0, std::array{shape.image_width, shape.image_height, shape.image_depth}.data());
    fields[CallField::RowPitch] = shape.image_row_pitch;
    fields[CallField::ChannelOrder] = format->image_channel_order;
    fields[CallField::ChannelType] = format->image_channel_data_type;
    fields = editedFields(CallKind::CreateImage, fields);
    shape.image_type = fields[CallField::Dimensions] == 0 ? shape.image_type : types.at(fields[CallField::Dimensions]);
    shape.image_width = fields[CallField::Extent0];
    shape.image_height = fields[CallField::Extent1];
    shape.image_depth = fields[CallField::Extent2];
    shape.image_row_pitch = fields[CallField::RowPitch];
    const cl_image_format channels{static_cast<cl_channel_order>(fields[CallField::ChannelOrder]),
                                   static_cast<cl_channel_type>(fields[CallField::ChannelType])};
    return numbered(fields, create(fields[CallField::Flags], &channels, &shape));
}

void editBuffers(Dispatch& table) {
    editEntry<&Dispatch::clCreateBuffer>(
        table, [](auto next, cl_context context, cl_mem_flags flags, size_t size, void* data, cl_int* status) {
            return createEditedBuffer(context, flags, size, data,
                                      [&](auto... edited) { return next(context, edited..., status); });
        });
    editEntry<&Dispatch::clCreateBufferWithProperties>(
        table, [](auto next, cl_context context, auto properties, auto flags, size_t size, void* data, cl_int* status) {
            return createEditedBuffer(context, flags, size, data,
                                      [&](auto... edited) { return next(context, properties, edited..., status); });
        });
    editEntry<&Dispatch::clCreateSubBuffer>(
        table, [](auto next, cl_mem whole, cl_mem_flags flags, auto type, const void* info, cl_int* status) {
            if (info == nullptr) {
                return next(whole, flags, type, info, status);
            }
            fix::CallFields fields = fieldsOfCreation(flags, nullptr);
            fields[CallField::Offset] = static_cast<const cl_buffer_region*>(info)->origin;
            fields[CallField::Size] = static_cast<const cl_buffer_region*>(info)->size;
            fields = editedFields(CallKind::CreateSubBuffer, fields);
            const cl_buffer_region region{fields[CallField::Offset], fields[CallField::Size]};
            return numbered(fields, next(whole, fields[CallField::Flags], type, &region, status));
        });
}

void editImages(Dispatch& table) {
    editEntry<&Dispatch::clCreateImage>(
        table, [](auto next, cl_context context, auto flags, auto format, auto shape, void* data, cl_int* status) {
            return createEditedImage(flags, format, shape, data,
                                     [&](auto... edited) { return next(context, edited..., data, status); });
        });
    editEntry<&Dispatch::clCreateImageWithProperties>(table, [](auto next, cl_context context, auto properties,
                                                                auto flags, auto format, auto shape, void* data,
                                                                cl_int* status) {
        return createEditedImage(flags, format, shape, data,
                                 [&](auto... edited) { return next(context, properties, edited..., data, status); });
    });
    editEntry<&Dispatch::clCreateImage2D>(table, [](auto, cl_context context, auto flags, auto format, size_t width,
                                                    size_t height, size_t pitch, void* data, cl_int* status) {
        const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, pitch};
        return createEditedImage(flags, format, &shape, data, [&](auto... edited) {
            return editing().below.clCreateImage(context, edited..., data, status);
        });
    });
}

void editSharedMemory(Dispatch& table) {
    editEntry<&Dispatch::clSVMAlloc>(table, [](auto next, cl_context context, auto flags, size_t size, auto alignment) {
        fix::CallFields fields;
        fields[CallField::Flags] = flags;
        fields[CallField::Size] = size;
        fields = editedFields(CallKind::AllocateShared, fields);
        void* block = next(context, fields[CallField::Flags], fields[CallField::Size], alignment);
        if (block != nullptr && fields[CallField::IsMappedBetweenLaunches] != 0) {
            withQueueOf(context, [&](cl_command_queue queue) {
                editing().below.clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, block,
                                                fields[CallField::Size], 0, nullptr, nullptr);
            });
            const std::lock_guard lock(editing().mutex);
            editing().mappedBlocks[block] = fields[CallField::Size];
        }
        return block;
    });
    editEntry<&Dispatch::clSVMFree>(table, [](auto next, cl_context context, void* block) {
        std::unique_lock lock(editing().mutex);
        const bool isMapped = editing().mappedBlocks.erase(block) != 0;
        lock.unlock();
        if (isMapped) {
            withQueueOf(context, [&](cl_command_queue queue) {
                editing().below.clEnqueueSVMUnmap(queue, block, 0, nullptr, nullptr);
                editing().below.clFinish(queue);
            });
        }
        next(context, block);
    });
}

}  // namespace

void editMemory(Dispatch& table) {
    editBuffers(table);
    editImages(table);
    editSharedMemory(table);
    editEntry<&Dispatch::clRetainMemObject>(table, [](auto next, cl_mem memory) {
        countReference(memory, 1);
        return next(memory);
    });
    editEntry<&Dispatch::clReleaseMemObject>(table, [](auto next, cl_mem memory) {
        countReference(memory, -1);
        return next(memory);
    });
}

}  // namespace clcheck::layer
