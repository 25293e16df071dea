#include "host/manifest/decode/decode_devices.h"

#include <fmt/format.h>

#include "host/manifest/decode/decode_rules.h"

namespace berth {
namespace {

/// The first of these fields that is set to something.
Symbol first_in_use(const Field& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const Field field = object[key];
    if (const std::string json = field.json(); field && json != "false" && json != "[]" && json != "{}")
      return Symbol(key);
  }
  return {};
}

void require_at_most(std::size_t most, const Field& list) {
  if (list.size() > most) list.fail(fmt::format("must have at most {} items", most));
}

Symbol qualified(std::string_view name, Symbol driver) {
  return name.find('/') != std::string_view::npos ? Symbol(name) : Symbol(fmt::format("{}/{}", driver.text(), name));
}

DeviceAttribute decode_attribute(const Field& field, Device& device) {
  if (const Field text = field["string"]) return text.symbol();
  if (const Field number = field["int"]) return number.integer(INT64_MIN, INT64_MAX);
  if (const Field truth = field["bool"]) return truth.flag();
  if (const Field version = field["version"]) return DeviceVersion{version.symbol()};
  if (first_in_use(field, {"strings", "ints", "bools", "versions"}).empty())
    field.fail("must have one of string, int, bool and version");
  device.unmodelled_field = Symbol("a list as an attribute");
  return false;
}

Device decode_device(const Field& item, Symbol driver) {
  const Field basic = item["basic"];  // As v1beta1 has it.
  const Field& fields = basic ? basic : item;
  Device device{
      item["name"].required_symbol(),
      {driver},
      first_in_use(fields, {"taints", "consumesCounters", "allowMultipleAllocations", "bindingConditions",
                            "bindsToNode", "nodeName", "nodeSelector", "allNodes", "nodeAllocatableResourceMappings"})};
  fields["attributes"].for_each_member([&](std::string_view name, const Field& value) {
    device.description.attributes[qualified(name, driver)] = decode_attribute(value, device);
  });
  fields["capacity"].for_each_member([&](std::string_view name, const Field& capacity) {
    const Field value = capacity["value"];
    if (!value) value.fail("is required");
    device.description.capacity[qualified(name, driver)] = value.signed_quantity();
    if (value.is_text() && (value.text().ends_with('n') || value.text().ends_with('u')))
      device.unmodelled_field = Symbol("a capacity finer than 1m");
  });
  return device;
}

SlicePtr decode_slice(const ObjectFields& object) {
  const Field& spec = object.spec;
  const Field pool = spec["pool"];
  ResourceSlice slice{.name = object.name(),
                      .driver = spec["driver"].required_symbol(),
                      .pool = pool["name"].required_symbol(),
                      .generation = pool["generation"].integer(0, INT64_MAX),
                      .slices_in_pool = pool["resourceSliceCount"].integer(1, INT64_MAX),
                      .node = spec["nodeName"].symbol()};
  if (const Field selector = spec["nodeSelector"]) {
    slice.node_selector = decode_node_terms(selector);
    if (slice.node_selector->size() != 1) selector["nodeSelectorTerms"].fail("must have exactly one term");
  }
  const std::array choices{!slice.node.empty(), slice.node_selector.has_value(), spec["allNodes"].flag(),
                           spec["perDeviceNodeSelection"].flag()};
  if (std::ranges::count(choices, true) != 1) spec.fail("must have exactly one of nodeName, nodeSelector and allNodes");
  slice.devices = spec["devices"].list([&](const Field& item) { return decode_device(item, slice.driver); });
  return std::make_shared<const ResourceSlice>(std::move(slice));
}

std::vector<Symbol> decode_device_selectors(const Field& selectors) {
  require_at_most(32, selectors);
  return selectors.list([](const Field& item) {
    const Field cel = item["cel"];
    return cel["expression"].required_symbol();
  });
}

DeviceClass decode_device_class(const ObjectFields& object) {
  return {object.name(), decode_device_selectors(object.spec["selectors"]), object.spec["config"].list(&Field::json),
          object.spec["extendedResourceName"].symbol(), decode_time(object.metadata["creationTimestamp"])};
}

DeviceAsk decode_ask(const Field& field, Symbol name, Symbol full_name, ClaimSpec& spec) {
  // A misspelt count would ask for one device, and a misspelt selector for any.
  field.allow_only({"name", "deviceClassName", "selectors", "allocationMode", "count", "adminAccess", "tolerations",
                    "capacity", "derivedAttributes"});
  if (const Symbol key = first_in_use(field, {"capacity", "derivedAttributes"}); !key.empty())
    spec.unmodelled_field = key;
  const bool wants_all = field["allocationMode"].one_of<bool>({{"", false}, {"ExactCount", false}, {"All", true}});
  const std::int64_t count = field["count"].integer(0, INT32_MAX);
  if (wants_all && count != 0) field["count"].fail("must not be given with allocationMode All");
  return {name,
          full_name,
          field["deviceClassName"].required_symbol(),
          decode_device_selectors(field["selectors"]),
          wants_all ? DeviceAsk::kAll : std::max<std::int64_t>(count, 1),
          field["adminAccess"].flag()};
}

DeviceRequest decode_device_request(const Field& item, ClaimSpec& spec) {
  DeviceRequest request{item["name"].required_symbol()};
  const Field alternatives = item["firstAvailable"];
  const Field exactly = item["exactly"];
  request.has_alternatives = alternatives.size() > 0;
  if (exactly) item.allow_only({"name", "exactly"});
  if (!request.has_alternatives)
    request.asks = {decode_ask(exactly ? exactly : item, request.name, request.name, spec)};
  require_at_most(8, alternatives);
  alternatives.for_each([&](const Field& each) {
    const Symbol name = each["name"].required_symbol();
    request.asks.push_back(
        decode_ask(each, name, Symbol(fmt::format("{}/{}", request.name.text(), name.text())), spec));
  });
  return request;
}

ClaimSpecPtr decode_claim_spec(const Field& field) {
  const Field devices = field["devices"];
  field.allow_only({"devices"});
  devices.allow_only({"requests", "constraints", "config"});
  require_at_most(32, devices["requests"]);
  require_at_most(32, devices["constraints"]);
  ClaimSpec spec;
  spec.requests = devices["requests"].list([&](const Field& item) { return decode_device_request(item, spec); });
  devices["constraints"].for_each([&](const Field& item) {
    if (item["distinctAttribute"]) {
      spec.unmodelled_field = Symbol("distinctAttribute");
      return;
    }
    const Field attribute = item["matchAttribute"];
    if (attribute.required_text().find('/') == std::string_view::npos) attribute.fail("must be DOMAIN/NAME");
    spec.constraints.push_back({item["requests"].symbols(), attribute.symbol()});
  });
  spec.configs = devices["config"].list([](const Field& item) {
    return ClaimSpec::Config{item["requests"].symbols(), item.json()};
  });
  return std::make_shared<const ClaimSpec>(std::move(spec));
}

Allocation decode_allocation(const Field& field) {
  const Field devices = field["devices"];
  Allocation allocation{devices["results"].list([](const Field& item) {
    return Allocation::Result{
        item["request"].symbol(),
        {item["driver"].required_symbol(), item["pool"].required_symbol(), item["device"].required_symbol()},
        item["adminAccess"].flag()};
  })};
  if (const Field selector = field["nodeSelector"]) allocation.node_selector = decode_node_terms(selector);
  return allocation;
}

ClaimUser decode_claim_user(const Field& reference) {
  return {std::string(reference["name"].text()), digest_uid(reference["uid"].text())};
}

ClaimPtr decode_resource_claim(const ObjectFields& object) {
  ResourceClaim claim{.key = {object.name_space(), std::string(object.metadata["name"].required_text())},
                      .reserved_for = object.status["reservedFor"].list(decode_claim_user),
                      .is_from_server = object.is_from_server(),
                      .terminating = static_cast<bool>(object.metadata["deletionTimestamp"])};
  if (claim.key.second.find('/') != std::string::npos) object.metadata["name"].fail("must not have a slash");
  try {
    claim.spec = decode_claim_spec(object.spec);
  } catch (const FieldError& error) {
    // The API server has accepted it, and its devices must count whatever it asks for.
    if (!claim.is_from_server) throw;
    claim.spec = std::make_shared<const ClaimSpec>(
        ClaimSpec{.unmodelled_field = Symbol(fmt::format("a field that berth cannot read ({})", error.what()))});
  }
  if (const Field allocation = object.status["allocation"]) claim.allocation = decode_allocation(allocation);
  object.metadata["ownerReferences"].for_each([&](const Field& each) {
    if (each["controller"].flag() && each["kind"].text() == "Pod") claim.owner = decode_claim_user(each);
  });
  object.metadata["finalizers"].for_each(
      [&](const Field& each) { claim.is_protected |= each.text() == kClaimFinalizer; });
  return std::make_shared<const ResourceClaim>(std::move(claim));
}

DeviceTaintRule decode_taint_rule(const ObjectFields& object) {
  const Field selector = object.spec["deviceSelector"];
  const Field taint = object.spec["taint"];
  if (!selector || taint["effect"].text() == "None") return {object.name(), {Symbol("(no driver)")}};
  return {object.name(), {selector["driver"].symbol(), selector["pool"].symbol(), selector["device"].symbol()}};
}

}  // namespace

std::optional<Object> decode_device_object(const ObjectFields& object, std::string_view kind) {
  const auto boxed = [](DeviceObject value) { return std::make_unique<DeviceObject>(std::move(value)); };
  if (kind == "ResourceClaim") return decode_resource_claim(object);
  if (kind == "ResourceSlice") return boxed(decode_slice(object));
  if (kind == "DeviceClass") return boxed(decode_device_class(object));
  if (kind == "DeviceTaintRule") return boxed(decode_taint_rule(object));
  if (kind != "ResourceClaimTemplate") return std::nullopt;
  return boxed(ClaimTemplate{object.name_space(), object.name(), decode_claim_spec(object.spec["spec"])});
}

std::vector<PodClaim> decode_pod_claims(const Field& resource_claims) {
  return resource_claims.list([](const Field& item) {
    const Field claim = item["resourceClaimName"];
    const Field from_template = item["resourceClaimTemplateName"];
    if (!claim == !from_template) item.fail("must have one of resourceClaimName and resourceClaimTemplateName");
    return PodClaim{item["name"].required_symbol(), claim ? PodClaim::Source::kClaim : PodClaim::Source::kTemplate,
                    (claim ? claim : from_template).required_symbol()};
  });
}

std::shared_ptr<const Labels> decode_claim_names(const Field& pod_status) {
  Labels found;
  pod_status["resourceClaimStatuses"].for_each(
      [&](const Field& each) { found[each["name"].symbol()] = each["resourceClaimName"].symbol(); });
  if (const Field extended = pod_status["extendedResourceClaimStatus"])
    found[names::kExtendedResources] = extended["resourceClaimName"].symbol();
  return found.empty() ? nullptr : std::make_shared<const Labels>(std::move(found));
}

}  // namespace berth
