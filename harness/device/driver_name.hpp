#pragma once

#include <string>

namespace clcheck {

/// Such as "PoCL 3.1". Two drivers for one processor give it much the same name, so reports tell them apart by this.
inline std::string driverName(const std::string& platform, const std::string& version) {
    return (platform == "Portable Computing Language" ? "PoCL" : platform) + " " + version;
}

}  // namespace clcheck
