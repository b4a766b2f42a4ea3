#pragma once

#include <filesystem>

#include "engine/recording/recording.hpp"

namespace clcheck {

/// A buffer or an image of a case that is being written, with its data files.
class BufferEntry {
public:
    /// Writes the files. `written` is as that of `buffer`, whose own contents are not used.
    BufferEntry(std::filesystem::path folder, std::string name, const RecordedBuffer& buffer,
                std::vector<std::byte> bytes, const std::vector<std::uint8_t>& written);

    /// Keeps the type that all users agree on, or else bytes: any other would be found as a reinterpretation.
    void addUser(const Parameter& parameter, const BufferBinding& part);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] ElementType type() const { return type_; }
    /// The table that declares it.
    [[nodiscard]] std::string declaration() const;
    /// The table that passes it, or a part of it, to a parameter.
    [[nodiscard]] std::string alias(const BufferBinding& part) const;

    bool isOutput = false;
    std::string remark;

private:
    void writeContents(std::vector<std::byte> bytes) const;

    std::filesystem::path folder_;
    std::string name_;
    ElementType type_;
    std::size_t size_;
    std::vector<std::size_t> imageShape_;
    std::string furtherKeys_;
    bool isUninitialized_;
    bool hasUser_ = false;
};

}  // namespace clcheck
