#include "host/manifest/decode/decode_node.h"

#include "host/manifest/decode/decode_eviction_mark.h"
#include "host/manifest/decode/decode_rules.h"
#include "host/model/rules.h"

namespace berth {

NodePtr decode_node(const ObjectFields& object) {
  const Field allocatable = object.status[object.status["allocatable"] ? "allocatable" : "capacity"];
  Node node{.name = object.name(),
            .labels = object.metadata["labels"].labels(),
            .taints = decode_taints(object.spec["taints"]),
            .unschedulable = object.spec["unschedulable"].flag(),
            .allocatable = allocatable.resources(),
            .original = object.original(object.root),
            .mark = decode_node_mark(object.metadata)};
  for (const auto& [resource, quantity] : node.allocatable) {
    if (quantity.amount(resource) > kMaxAllocatable) allocatable[resource.text()].fail("is past the limit of 2^56");
  }
  const Field about = object.status["nodeInfo"];
  node.kubelet_minor = minor_of(about["kubeletVersion"].text());
  object.status["declaredFeatures"].for_each([&](const Field& name) {
    for (std::size_t bit = 0; bit < kNodeFeatureNames.size(); ++bit)
      node.features |= name.text() == kNodeFeatureNames[bit] ? 1U << bit : 0;
  });
  object.status["images"].for_each([&](const Field& image) {
    const std::int64_t bytes = std::max<std::int64_t>(image["sizeBytes"].integer(INT64_MIN, INT64_MAX), 0);
    image["names"].for_each([&](const Field& field) {
      const Symbol name = field.symbol();
      if (std::ranges::find(node.images, name, &NodeImage::name) == node.images.end())
        node.images.push_back({name, bytes});
    });
  });
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace berth
