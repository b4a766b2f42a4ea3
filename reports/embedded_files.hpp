#pragma once

#include <span>
#include <string_view>

namespace clcheck {

struct EmbeddedFile {
    std::string_view name;
    std::string_view contents;
};

/// The files of reports/page/.
std::span<const EmbeddedFile> pageFiles();

/// The files of docs/kinds/.
std::span<const EmbeddedFile> kindPages();

}  // namespace clcheck
