#include <gtest/gtest.h>

#include "host/base/symbol_lease.h"

namespace berth {
namespace {

/// Exits with 0 if only a leased symbol's entry lasts.
void lease_and_reclaim() {
  const Symbol early("made before");
  start_reclaiming_symbols();
  std::optional<SymbolLease> first(std::in_place);
  const Symbol held = [&] {
    const SymbolLease::Scope scope(*first);
    return Symbol("held");
  }();
  const SymbolLease copy = *first;
  first.reset();
  const Symbol kept = keep_for_good(Symbol("kept"));
  const Symbol loose("loose");
  const bool was_counted = held.fields()->leases == 1 && loose.fields()->leases == 0 && !loose.fields()->is_permanent;
  reclaim_symbols();
  std::_Exit(was_counted && held == Symbol("held") && kept == Symbol("kept") && early == Symbol("made before") ? 0 : 1);
}

// In a process of its own, since other tests keep symbols without leases.
TEST(SymbolDeathTest, LeasesKeepSymbolsFromBeingReclaimed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(lease_and_reclaim(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace berth
