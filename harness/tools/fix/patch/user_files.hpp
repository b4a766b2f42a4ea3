#pragma once

#include <filesystem>

#include "tools/fix/patch/patch.hpp"

namespace clcheck::fix {

/// The files that a patch changes, as they lie on the user's disk.
class UserFiles {
public:
    /// `folder` is the case's. Throws Error when a file is no longer what the patch was made for.
    UserFiles(const Patch& patch, const Files& originals, const std::filesystem::path& folder);

    /// What the diff's paths are relative to: the working folder if it holds all files, else the nearest that does.
    [[nodiscard]] const std::filesystem::path& root() const { return root_; }
    [[nodiscard]] std::string diff() const;
    /// Each file keeps its owner and links. If one cannot be written, all are restored, and Error is thrown.
    void write() const;

private:
    struct Entry {
        std::filesystem::path path;
        std::string contents;
        std::vector<TextEdit> edits;
    };

    std::vector<Entry> entries_;
    std::filesystem::path root_;
};

std::string withoutByteOrderMark(std::string text);

}  // namespace clcheck::fix
