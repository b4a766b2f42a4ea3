#include "compiler/frontend/watched_disk.hpp"

#include <filesystem>

#include "core/support/cache.hpp"

namespace clcheck {

WatchedDisk::WatchedDisk(bool hidesFiles) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), hidesFiles_(hidesFiles) {}

llvm::ErrorOr<llvm::vfs::Status> WatchedDisk::status(const llvm::Twine& path) {
    auto entry = ProxyFileSystem::status(path);
    if (entry && entry->isDirectory()) {
        return entry;
    }
    if (hidesFiles_) {
        return std::make_error_code(std::errc::no_such_file_or_directory);
    }
    const std::string absolute = std::filesystem::absolute(path.str()).string();
    if (!entry) {
        dependencies_[absolute] = "";
    } else if (entry->isRegularFile() && !found_.contains(absolute)) {
        if (const auto contents = getUnderlyingFS().getBufferForFile(path)) {
            found_[absolute] = (*contents)->getBuffer().str();
            dependencies_[absolute] = contentHash(found_[absolute]);
        }
    }
    return entry;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> WatchedDisk::openFileForRead(const llvm::Twine& path) {
    if (const auto entry = status(path); !entry) {
        return entry.getError();
    }
    return ProxyFileSystem::openFileForRead(path);
}

}  // namespace clcheck
