// Edits of the commands that move data.

#include "intercept/edits/editing.hpp"

namespace clcheck::layer {
namespace {

fix::CallFields fieldsOfTransfer(cl_mem memory, cl_bool blocks, size_t offset = 0, size_t size = 0) {
    fix::CallFields fields;
    fields[CallField::Memory] = numberOfMemory(memory);
    fields[CallField::Blocks] = blocks;
    fields[CallField::Offset] = offset;
    fields[CallField::Size] = size;
    return fields;
}

cl_bool blocksIn(const fix::CallFields& fields) {
    return fields[CallField::Blocks] == 0 ? CL_FALSE : CL_TRUE;
}

template <CallKind Kind>
constexpr auto editHostTransfer = [](auto, cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                     size_t size, const void* data, auto... events) {
    const fix::CallFields fields = editedFields(Kind, fieldsOfTransfer(buffer, blocks, offset, size));
    const auto transfer = [&](auto function) {
        return function(queue, memoryWithNumber(fields[CallField::Memory], buffer), blocksIn(fields),
                        fields[CallField::Offset], fields[CallField::Size], const_cast<void*>(data), events...);
    };
    return withWaits(fields, queue, [&] {
        const bool reads = (Kind == CallKind::Read) == (fields[CallField::IsReversed] == 0);
        return reads ? transfer(editing().below.clEnqueueReadBuffer) : transfer(editing().below.clEnqueueWriteBuffer);
    });
};

constexpr auto editImageTransfer = [](auto next, cl_command_queue queue, cl_mem image, cl_bool blocks,
                                      const size_t* origin, const size_t* region, size_t pitch, auto... rest) {
    fix::CallFields fields = fieldsOfTransfer(image, blocks);
    fields.setAxes(CallField::Extent0, region);
    fields[CallField::HostRowPitch] = pitch;
    fields = editedFields(CallKind::ImageTransfer, fields);
    return withWaits(fields, queue, [&] {
        return next(queue, memoryWithNumber(fields[CallField::Memory], image), blocksIn(fields), origin,
                    fields.triple(CallField::Extent0).data(), fields[CallField::HostRowPitch], rest...);
    });
};

constexpr auto editRectTransfer = [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                     const size_t* origin, const size_t* hostOrigin, const size_t* region, size_t pitch,
                                     size_t slicePitch, size_t hostPitch, auto... rest) {
    fix::CallFields fields = fieldsOfTransfer(buffer, blocks);
    fields.setAxes(CallField::Origin0, origin);
    fields.setAxes(CallField::Extent0, region);
    fields[CallField::RowPitch] = pitch;
    fields[CallField::HostRowPitch] = hostPitch;
    fields = editedFields(CallKind::RectTransfer, fields);
    return withWaits(fields, queue, [&] {
        return next(queue, memoryWithNumber(fields[CallField::Memory], buffer), blocksIn(fields),
                    fields.triple(CallField::Origin0).data(), hostOrigin, fields.triple(CallField::Extent0).data(),
                    fields[CallField::RowPitch], slicePitch, fields[CallField::HostRowPitch], rest...);
    });
};

}  // namespace

void editTransfers(Dispatch& table) {
    editEntry<&Dispatch::clEnqueueReadBuffer>(table, editHostTransfer<CallKind::Read>);
    editEntry<&Dispatch::clEnqueueWriteBuffer>(table, editHostTransfer<CallKind::Write>);
    editEntry<&Dispatch::clEnqueueReadImage>(table, editImageTransfer);
    editEntry<&Dispatch::clEnqueueWriteImage>(table, editImageTransfer);
    editEntry<&Dispatch::clEnqueueReadBufferRect>(table, editRectTransfer);
    editEntry<&Dispatch::clEnqueueWriteBufferRect>(table, editRectTransfer);
    editEntry<&Dispatch::clEnqueueCopyBuffer>(table, [](auto next, cl_command_queue queue, cl_mem from, cl_mem to,
                                                        size_t offset, size_t toOffset, size_t size, auto... events) {
        fix::CallFields fields = fieldsOfTransfer(from, CL_FALSE, offset, size);
        fields[CallField::Target] = numberOfMemory(to);
        fields[CallField::TargetOffset] = toOffset;
        fields = editedFields(CallKind::Copy, fields);
        return withWaits(fields, queue, [&] {
            return next(queue, memoryWithNumber(fields[CallField::Memory], from),
                        memoryWithNumber(fields[CallField::Target], to), fields[CallField::Offset],
                        fields[CallField::TargetOffset], fields[CallField::Size], events...);
        });
    });
    editEntry<&Dispatch::clEnqueueFillBuffer>(table, [](auto next, cl_command_queue queue, cl_mem buffer, auto pattern,
                                                        size_t length, size_t offset, size_t size, auto... events) {
        const fix::CallFields fields = editedFields(CallKind::Fill, fieldsOfTransfer(buffer, CL_FALSE, offset, size));
        return withWaits(fields, queue, [&] {
            return next(queue, memoryWithNumber(fields[CallField::Memory], buffer), pattern, length,
                        fields[CallField::Offset], fields[CallField::Size], events...);
        });
    });
    editEntry<&Dispatch::clEnqueueMapBuffer>(table, [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                                       cl_map_flags flags, size_t offset, size_t size, auto... rest) {
        fix::CallFields fields = fieldsOfTransfer(buffer, blocks, offset, size);
        fields[CallField::Flags] = flags;
        fields = editedFields(CallKind::Map, fields);
        return withWaits(fields, queue, [&] {
            return next(queue, buffer, blocksIn(fields), fields[CallField::Flags], fields[CallField::Offset],
                        fields[CallField::Size], rest...);
        });
    });
}

}  // namespace clcheck::layer
