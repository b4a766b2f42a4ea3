#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "runtime/layout.h"

// The device's own code for a race cell and for a ledger, compiled for the host.
namespace clcheck::oracle {

struct Report {
    unsigned conflict = 0;
    unsigned otherSite = 0;
    unsigned otherItem = 0;
};

// NOLINTBEGIN: this is OpenCL C, with its names.
using uint = std::uint32_t;
using ulong = std::uint64_t;

#define __private
#define CLC_INLINE inline
#define CLC_COLD inline
#define CLC_CELL_CHECK inline
#define CLC_SCREEN 0
#define CLC_LONG_ATOMICS 1
#define CLC_HANDSHAKES 0
#define CLC_LOAD *
#define CLC_SET_BITS(flags, bits) std::exchange(*const_cast<uint*>(flags), *(flags) | (bits))
#define CLC_SITE_BITS 4
#define CLC_LOG std::optional<Report>&log, uint stripe, uint item
#define CLC_CELLS
#define CLC_REPLACE(cell, old, next) (*(cell) = (next), (old))
#define CLC_EXCHANGE(old, witness, value) ((old) = std::exchange(*const_cast<uint*>(witness), value))
#define CLC_PUBLISH (void)0
#define CLC_RECORD_RACE clc_record_race

#include "runtime/race_clock.h"
// The clock comes first.
#include "runtime/race_cell.h"

inline uint clc_classify(uint found, uint, uint) {
    return found & ((1U << CLC_CLASH_SHIFT) - 1);
}

inline void clc_record_race(std::optional<Report>& log, uint, uint, uint conflict, ulong, uint otherSite, uint other,
                            uint, uint) {
    log = Report{conflict, otherSite, other};
}

#define CLC_TOUCH_CELL touchLocalCell
#define CLC_IS_LOCAL true
#include "runtime/race_touch.h"
#undef CLC_TOUCH_CELL
#undef CLC_IS_LOCAL

#define CLC_TOUCH_CELL touchGlobalCell
#define CLC_IS_LOCAL false
#include "runtime/race_touch.h"

#include "runtime/order.h"
// The order comes first.
#include "runtime/ledger.h"

#define CLC_TOUCH_LEDGER touchLedger
#define CLC_LOAD_ENTRY loadEntry
#define CLC_STORE_ENTRY storeEntry
#include "runtime/ledger_touch.h"
// NOLINTEND

}  // namespace clcheck::oracle
