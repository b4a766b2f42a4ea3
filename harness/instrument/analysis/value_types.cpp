#include "instrument/analysis/value_types.hpp"

#include "instrument/analysis/ast_queries.hpp"

namespace clcheck {
namespace {

constexpr std::size_t mostFields = 4096;

void addFields(const clang::ASTContext& context, clang::QualType type, const std::string& name, std::size_t offset,
               std::vector<Field>& fields) {
    const bool hasRoom = fields.size() <= mostFields;
    if (const auto element = elementTypeOf(context, context.getBaseElementType(type))) {
        fields.push_back({name, *element, offset, sizeOf(context, type) / element->size()});
    } else if (const auto* array = context.getAsConstantArrayType(type); array != nullptr && hasRoom) {
        const std::size_t stride = sizeOf(context, array->getElementType());
        for (std::size_t index = 0; index < array->getSize().getZExtValue(); ++index) {
            addFields(context, array->getElementType(), fmt::format("{}[{}]", name, index), offset + index * stride,
                      fields);
        }
    } else if (const clang::RecordDecl* record = type->getAsRecordDecl(); record != nullptr && hasRoom) {
        for (const clang::FieldDecl* field : record->fields()) {
            const std::string own = field->getNameAsString();
            addFields(context, field->getType(),
                      fmt::format("{}{}{}", name, name.empty() || own.empty() ? "" : ".", own),
                      offset + context.getFieldOffset(field) / 8, fields);
        }
    } else {
        // A bool, a pointer or what is past the limit: bytes to the host.
        fields.push_back({name, {}, offset, sizeOf(context, type)});
    }
}

}  // namespace

std::string spellingOf(const clang::ASTContext& context, clang::QualType type) {
    const auto element = elementTypeOf(context, type);
    if (element && type->getAs<clang::TypedefType>() == nullptr && !type->isEnumeralType()) {
        return element->name();
    }
    clang::PrintingPolicy policy = context.getPrintingPolicy();
    policy.AnonymousTagLocations = false;
    const std::string spelling = type.getUnqualifiedType().getAsString(policy);
    return type->isImageType() ? spelling.substr(spelling.rfind(' ') + 1) : spelling;
}

ValueType describeType(const clang::ASTContext& context, clang::QualType type) {
    ValueType described{.spelling = spellingOf(context, type)};
    if (const auto* atomic = type->getAs<clang::AtomicType>()) {
        type = atomic->getValueType();
    }
    if (type->isIncompleteType() || type->isOpenCLSpecificType()) {
        return described;
    }
    described.size = sizeOf(context, type);
    described.element = elementTypeOf(context, type);
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (!described.element && (record == nullptr || !record->isInvalidDecl())) {
        addFields(context, type, "", 0, described.fields);
    }
    return described;
}

}  // namespace clcheck
