#pragma once

#include <gmock/gmock.h>

#include "tests/support/solve.h"

namespace berth::test {

struct TableRow {
  std::string_view name;
  std::string manifests;
  std::string_view in_answers;  ///< A part of the answers, each of which ends in a semicolon.
};

/// Through the solver, the CUDA kernels and the plain evaluator.
inline void expect_answers(const std::vector<TableRow>& rows) {
  for (const auto& [name, manifests, in_answers] : rows) {
    SCOPED_TRACE(name);
    const Cluster cluster = cluster_from(manifests);
    const Answers answers = Engine{}.place(cluster, {});
    std::string all;
    for (const std::string& answer : answers) all += answer + "; ";
    EXPECT_THAT(all, testing::HasSubstr(in_answers));
    EXPECT_EQ(Engine{.uses_cuda = can_run_kernels()}.place(cluster, {}), answers);
    EXPECT_EQ(evaluate_plainly(cluster, {}), answers);
  }
}

}  // namespace berth::test
