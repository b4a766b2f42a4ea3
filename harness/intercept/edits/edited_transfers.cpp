// Edits of the commands that move data.

#include "intercept/edits/editing.hpp"

namespace clcheck::layer {
namespace {

fix::Fields fieldsOfTransfer(cl_mem memory, cl_bool blocks, size_t offset = 0, size_t size = 0) {
    fix::Fields fields;
    fields[Field::Memory] = numberOfMemory(memory);
    fields[Field::Blocks] = blocks;
    fields[Field::Offset] = offset;
    fields[Field::Size] = size;
    return fields;
}

cl_bool blocksIn(const fix::Fields& fields) {
    return fields[Field::Blocks] == 0 ? CL_FALSE : CL_TRUE;
}

template <CallKind Kind>
constexpr auto editHostTransfer = [](auto, cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                     size_t size, const void* data, auto... events) {
    const fix::Fields fields = editedFields(Kind, fieldsOfTransfer(buffer, blocks, offset, size));
    const auto transfer = [&](auto function) {
        return function(queue, memoryWithNumber(fields[Field::Memory], buffer), blocksIn(fields), fields[Field::Offset],
                        fields[Field::Size], const_cast<void*>(data), events...);
    };
    return withWaits(fields, queue, [&] {
        const bool reads = (Kind == CallKind::Read) == (fields[Field::IsReversed] == 0);
        return reads ? transfer(editing().below.clEnqueueReadBuffer) : transfer(editing().below.clEnqueueWriteBuffer);
    });
};

constexpr auto editImageTransfer = [](auto next, cl_command_queue queue, cl_mem image, cl_bool blocks,
                                      const size_t* origin, const size_t* region, size_t pitch, auto... rest) {
    fix::Fields fields = fieldsOfTransfer(image, blocks);
    fields.setAxes(Field::Extent0, region);
    fields[Field::HostRowPitch] = pitch;
    fields = editedFields(CallKind::ImageTransfer, fields);
    return withWaits(fields, queue, [&] {
        return next(queue, memoryWithNumber(fields[Field::Memory], image), blocksIn(fields), origin,
                    fields.triple(Field::Extent0).data(), fields[Field::HostRowPitch], rest...);
    });
};

constexpr auto editRectTransfer = [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                     const size_t* origin, const size_t* hostOrigin, const size_t* region, size_t pitch,
                                     size_t slicePitch, size_t hostPitch, auto... rest) {
    fix::Fields fields = fieldsOfTransfer(buffer, blocks);
    fields.setAxes(Field::Origin0, origin);
    fields.setAxes(Field::Extent0, region);
    fields[Field::RowPitch] = pitch;
    fields[Field::HostRowPitch] = hostPitch;
    fields = editedFields(CallKind::RectTransfer, fields);
    return withWaits(fields, queue, [&] {
        return next(queue, memoryWithNumber(fields[Field::Memory], buffer), blocksIn(fields),
                    fields.triple(Field::Origin0).data(), hostOrigin, fields.triple(Field::Extent0).data(),
                    fields[Field::RowPitch], slicePitch, fields[Field::HostRowPitch], rest...);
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
        fix::Fields fields = fieldsOfTransfer(from, CL_FALSE, offset, size);
        fields[Field::Target] = numberOfMemory(to);
        fields[Field::TargetOffset] = toOffset;
        fields = editedFields(CallKind::Copy, fields);
        return withWaits(fields, queue, [&] {
            return next(queue, memoryWithNumber(fields[Field::Memory], from), memoryWithNumber(fields[Field::Target], to),
                        fields[Field::Offset], fields[Field::TargetOffset], fields[Field::Size], events...);
        });
    });
    editEntry<&Dispatch::clEnqueueFillBuffer>(table, [](auto next, cl_command_queue queue, cl_mem buffer, auto pattern,
                                                        size_t length, size_t offset, size_t size, auto... events) {
        const fix::Fields fields = editedFields(CallKind::Fill, fieldsOfTransfer(buffer, CL_FALSE, offset, size));
        return withWaits(fields, queue, [&] {
            return next(queue, memoryWithNumber(fields[Field::Memory], buffer), pattern, length, fields[Field::Offset],
                        fields[Field::Size], events...);
        });
    });
    editEntry<&Dispatch::clEnqueueMapBuffer>(table, [](auto next, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                                       cl_map_flags flags, size_t offset, size_t size, auto... rest) {
        fix::Fields fields = fieldsOfTransfer(buffer, blocks, offset, size);
        fields[Field::Flags] = flags;
        fields = editedFields(CallKind::Map, fields);
        return withWaits(fields, queue, [&] {
            return next(queue, buffer, blocksIn(fields), fields[Field::Flags], fields[Field::Offset],
                        fields[Field::Size], rest...);
        });
    });
}

}  // namespace clcheck::layer
