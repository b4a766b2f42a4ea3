#include "compiler/analysis/value_types.hpp"

#include <algorithm>

#include "compiler/analysis/ast_queries.hpp"

namespace clcheck {
namespace {

constexpr std::size_t mostFields = 4096;
constexpr std::size_t mostPaddingGaps = 64;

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
    const std::string spelling =
        (type->isImageType() ? type.getCanonicalType() : type).getUnqualifiedType().getAsString(policy);
    return type->isImageType() ? spelling.substr(spelling.rfind(' ') + 1) : spelling;
}

unsigned smallestPartOf(const clang::ASTContext& context, clang::QualType type) {
    type = context.getBaseElementType(type);
    const auto element = elementTypeOf(context, type);
    std::uint64_t bits = (element ? sizeOf(element->scalar) : sizeOf(context, type)) | 8;
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (record != nullptr && !type->isIncompleteType() && !record->isInvalidDecl()) {
        for (const clang::FieldDecl* field : record->fields()) {
            bits |= smallestPartOf(context, field->getType()) | context.getFieldOffset(field) / 8;
        }
    }
    return static_cast<unsigned>(bits & -bits);
}

std::vector<std::pair<std::size_t, std::size_t>> paddingOf(const clang::ASTContext& context, clang::QualType type) {
    std::vector<Field> fields;
    addFields(context, type, "", 0, fields);
    std::vector<bool> isData(sizeOf(context, type));
    for (const Field& field : fields) {
        const std::size_t data = field.type.lanes * sizeOf(field.type.scalar);
        for (std::size_t byte = 0; byte < field.count * field.type.size(); ++byte) {
            isData[field.offset + byte] = isData[field.offset + byte] || byte % field.type.size() < data;
        }
    }
    std::vector<std::pair<std::size_t, std::size_t>> gaps;
    for (auto gap = std::ranges::find(isData, false); gap != isData.end();) {
        const auto end = std::find(gap, isData.end(), true);
        gaps.emplace_back(gap - isData.begin(), end - gap);
        gap = std::find(end, isData.end(), false);
    }
    gaps.resize(gaps.size() <= mostPaddingGaps ? gaps.size() : 0);
    return gaps;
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
