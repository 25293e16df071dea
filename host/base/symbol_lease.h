// For a process that runs for months, in which every Job brings texts that are never seen again.
#pragma once

#include <vector>

#include "host/base/symbol.h"

namespace berth {

/// Until it is called, every symbol lasts for good, and leases do nothing. Call it before any thread starts.
void start_reclaiming_symbols();
/// Frees the later symbols that no lease holds. Other threads may make symbols meanwhile only within a Scope.
void reclaim_symbols();
Symbol keep_for_good(Symbol symbol);

/// Keeps some symbols from being reclaimed.
class SymbolLease {
 public:
  /// While it lasts, the lease takes every symbol that this thread makes.
  class Scope {
   public:
    explicit Scope(SymbolLease& lease);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();
  };

  SymbolLease() = default;
  SymbolLease(const SymbolLease& other);
  SymbolLease(SymbolLease&& other) noexcept = default;
  SymbolLease& operator=(SymbolLease other) noexcept {
    held_.swap(other.held_);
    return *this;
  }
  ~SymbolLease();

  /// The symbol must not have been reclaimed.
  void hold(Symbol symbol) { hold(symbol.fields()); }
  void hold(const Symbol::Entry* entry);

 private:
  std::vector<const Symbol::Entry*> held_;
};

}  // namespace berth
