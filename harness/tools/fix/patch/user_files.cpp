#include "tools/fix/patch/user_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/write_signals.hpp"
#include "tools/fix/patch/unified_diff.hpp"

namespace clcheck::fix {
namespace {

/// In place, since a new file would lose the old one's owner, hard links and access lists.
void replaceContents(const std::filesystem::path& path, std::string_view contents) {
    const NoWriteSignals quiet;
    // Without truncating first, so that a full disk cannot leave the file empty.
    std::FILE* file = std::fopen(path.c_str(), "r+be");
    const bool isWritten = file != nullptr &&
                           std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                           std::fflush(file) == 0 && ftruncate(fileno(file), static_cast<off_t>(contents.size())) == 0;
    const int reason = errno;
    if (file == nullptr || std::fclose(file) != 0 || !isWritten) {
        throw Error("cannot write " + path.string() + ": " + std::strerror(isWritten ? errno : reason));
    }
}

}  // namespace

std::string withoutByteOrderMark(std::string text) {
    return text.erase(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

UserFiles::UserFiles(const Patch& patch, const Files& originals, const std::filesystem::path& folder)
    : root_(std::filesystem::current_path()) {
    for (const auto& [name, patched] : patch.files()) {
        Entry& entry = entries_.emplace_back();
        entry.path = std::filesystem::weakly_canonical(folder / name);
        entry.contents = readFile(entry.path);
        if (withoutByteOrderMark(entry.contents) != originals.at(name)) {
            throw Error(entry.path.string() + " has changed since the search began");
        }
        entry.edits = patch.editsOf(name);
        for (TextEdit& edit : entry.edits) {
            edit.offset += entry.contents.size() - originals.at(name).size();
        }
    }
    const auto isOutside = [&](const Entry& entry) { return *entry.path.lexically_relative(root_).begin() == ".."; };
    if (std::ranges::any_of(entries_, isOutside)) {
        for (root_ = folder; std::ranges::any_of(entries_, isOutside);) {
            root_ = root_.parent_path();
        }
    }
}

std::string UserFiles::diff() const {
    std::string text;
    for (const Entry& entry : entries_) {
        text += unifiedDiff(entry.path.lexically_relative(root_), entry.contents, entry.edits);
    }
    return text;
}

void UserFiles::write() const {
    for (const Entry& entry : entries_) {
        if (access(entry.path.c_str(), W_OK) != 0) {
            throw Error("cannot write " + entry.path.string() + ": it is read-only");
        }
        if (readFile(entry.path) != entry.contents) {
            throw Error(entry.path.string() + " has changed since the search began");
        }
    }
    auto entry = entries_.begin();
    try {
        for (; entry != entries_.end(); ++entry) {
            replaceContents(entry->path, withEdits(entry->contents, entry->edits));
        }
    } catch (const Error&) {
        std::for_each(entries_.begin(), std::next(entry),
                      [](const Entry& done) { replaceContents(done.path, done.contents); });
        throw;
    }
}

}  // namespace clcheck::fix
