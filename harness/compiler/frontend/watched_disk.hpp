#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <string>

namespace clcheck {

/// The disk, as the preprocessor sees it. It notes each look-up, since a header that appears later can shadow another.
class WatchedDisk : public llvm::vfs::ProxyFileSystem {
public:
    /// With `hidesFiles` only folders are seen.
    explicit WatchedDisk(bool hidesFiles);

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

    /// As in InstrumentResponse.
    [[nodiscard]] const std::map<std::string, std::string>& dependencies() const { return dependencies_; }
    /// The text of each file that was found, even if only by __has_include.
    [[nodiscard]] const std::map<std::string, std::string>& found() const { return found_; }

private:
    bool hidesFiles_;
    std::map<std::string, std::string> dependencies_;
    std::map<std::string, std::string> found_;
};

}  // namespace clcheck
