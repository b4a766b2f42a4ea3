#pragma once

#include <filesystem>

#include "cases/write/infer/other_contents.hpp"
#include "cases/write/infer/row_strides.hpp"

namespace clcheck {

/// What kernels may rely on in a buffer's contents.
struct Reliance {
    bool onValues = false;         ///< Others could make a correct kernel fail, as indices, offsets and counts do.
    bool onOrder = false;          ///< They decide where the kernel goes, so their being sorted may be no chance.
    std::set<std::string> faults;  ///< What other values may cause by no fault of the kernel's, such as an overflow.

    bool operator==(const Reliance&) const = default;
};

/// A buffer or an image of a case that is being written, with its data files. It learns what it is from its uses.
class BufferEntry {
public:
    /// The type, shape and role of `buffer` hold, unless they are bytes, flat and `in`.
    BufferEntry(std::filesystem::path folder, std::string name, RecordedBuffer buffer);

    /// Keeps the type that all users agree on, or else bytes: any other would be found as a reinterpretation.
    void addUser(const Parameter& parameter, const std::vector<RowStrides>& layouts);
    /// One that is passed or copied, and so must be whole elements.
    void addPart(std::size_t offset, std::size_t size);
    /// Values from `source` may end up in this.
    void addSource(BufferEntry& source);
    /// It holds for the sources too.
    void addReliance(const Reliance& more);

    /// Brings the type, the shape and the files up to date, and frees the contents. True if the type has changed.
    bool save();

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::size_t size() const { return buffer_.byteCount; }
    [[nodiscard]] std::size_t elementSize() const { return element_.size; }
    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] bool isImage() const { return buffer_.image.has_value(); }
    [[nodiscard]] bool startsWritten() const { return !isUninitialized_ && !hasMask_; }
    /// Whether the case can give it contents in other sizes.
    [[nodiscard]] bool canResize() const;

    /// The table that declares it. `shapeText` takes the place of its shape's numbers.
    [[nodiscard]] std::string declaration(const std::string& shapeText) const;
    /// The table that passes it, or a part of it, to a parameter.
    [[nodiscard]] std::string alias(const BufferBinding& part) const;

    bool isOutput = false;
    bool isWhollyWritten = false;        ///< By the commands so far.
    const BufferEntry* model = nullptr;  ///< The other end of a copy, for one that no kernel uses. It is saved first.
    std::string remark;

private:
    [[nodiscard]] ElementLayout chooseElement() const;
    [[nodiscard]] Shape chooseShape() const;
    void saveArray(const std::string& suffix, std::vector<std::byte> bytes) const;
    [[nodiscard]] std::string role() const;
    [[nodiscard]] std::string refill() const;

    std::filesystem::path folder_;
    std::string name_;
    RecordedBuffer buffer_;
    bool isUninitialized_;
    bool hasMask_;
    bool hasExpected_;
    std::size_t granule_;           ///< It divides the offsets and sizes of all parts.
    std::vector<Parameter> users_;  ///< One for each way in which it is used.
    std::vector<RowStrides> layouts_;
    std::set<BufferEntry*> sources_;
    Reliance reliance_;

    ElementLayout element_;
    Shape shape_;
    ContentsSummary summary_;
};

}  // namespace clcheck
