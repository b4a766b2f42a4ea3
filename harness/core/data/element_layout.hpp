#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/protocol/program.hpp"

namespace clcheck {

/// One number within an element.
struct NumberSlot {
    std::size_t offset = 0;
    Scalar scalar = Scalar::UChar;
    std::string field;  ///< Empty outside structs.
};

/// Where the numbers of a scalar, a vector or a struct lie.
struct ElementLayout {
    std::string name;
    std::optional<ElementType> type;  ///< Empty for a struct.
    std::vector<Field> fields;
    std::size_t size = 0;
    std::vector<NumberSlot> slots;

    static ElementLayout of(ElementType type);
    /// What `void` points to counts as bytes.
    static ElementLayout of(const ValueType& type);

    /// Throws Error, with the nearest name, when the struct has no such field.
    void requireField(const std::string& field) const;
};

/// Elements in a row, with a shape where their source has one.
struct Elements {
    std::vector<std::size_t> shape;
    std::vector<std::byte> bytes;
};

}  // namespace clcheck
