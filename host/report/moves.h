// The answers of the verbs that plan moves. Each refers to its result.
#pragma once

#include "host/plan/moves/consolidate.h"
#include "host/plan/moves/make_room.h"
#include "host/plan/moves/upgrade.h"
#include "host/report/answer.h"
#include "host/report/kubectl.h"

namespace berth {

Answer answer_consolidation(const plan::Consolidation& consolidation, const Kubectl& kubectl);
Answer answer_room(const plan::Room& room, const Kubectl& kubectl);
Answer answer_upgrade(const plan::Upgrade& upgrade, const Kubectl& kubectl);

Section list_moves(const plan::MovePlan& plan);
/// All or none, since a part would leave nodes cordoned.
Section list_commands(std::vector<std::string> commands, bool is_wide);

}  // namespace berth
