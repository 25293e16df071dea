#pragma once

namespace thrust {

template <class Policy, class Input, class Places, class Output>
void scatter(Policy policy, Input first, Input last, Places places, Output into);

}  // namespace thrust
