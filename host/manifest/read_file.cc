#include "host/manifest/read_file.h"

#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>

#include "host/manifest/decode/decode_object.h"
#include "host/manifest/decode/spelling.h"
#include "host/manifest/parse/json_splitter.h"
#include "host/manifest/parse/piece_parser.h"
#include "host/manifest/parse/resemblance.h"
#include "host/manifest/parse/yaml_splitter.h"

namespace berth {
namespace {

/// What a file has shown itself to hold. Each outranks those before it.
enum class Content : std::uint8_t { kNothing, kOtherData, kUnparsedText, kObjects };

Content content_of(const Field& document) {
  if (!document) return Content::kNothing;
  if (resembles_object(document) || is_array_of_objects(document)) return Content::kObjects;
  // YAML takes most text for one long string.
  return document.is_text() ? Content::kUnparsedText : Content::kOtherData;
}

struct Decoded {
  std::vector<Object> objects;
  std::vector<std::string> problems;
  std::vector<std::string> slips;
  Content content = Content::kNothing;
};

/// A file's chunks. Its content decides the format: JSON for as long as it is JSON, then YAML.
class ChunkStream {
 public:
  ChunkStream(const std::string& path, std::size_t block_bytes)
      : source_(path), block_bytes_(block_bytes), json_(source_, read_start(source_, block_bytes), block_bytes) {}

  std::optional<Chunk> next() {
    if (!yaml_) {
      if (std::optional<Chunk> chunk = json_.next()) return chunk;
      yaml_ = split_yaml(json_.take_rest(), block_bytes_ / 8);
    }
    if (next_yaml_ == yaml_->size()) return std::nullopt;
    return std::move((*yaml_)[next_yaml_++]);
  }

  double progress() const {
    if (!yaml_ && source_.file_bytes() == 0) return 0;
    return yaml_ ? static_cast<double>(next_yaml_) / static_cast<double>(yaml_->size())
                 : static_cast<double>(source_.bytes_read()) / static_cast<double>(source_.file_bytes());
  }

  const std::string& name() const { return source_.name(); }

 private:
  ByteSource source_;
  std::size_t block_bytes_;
  JsonSplitter json_;
  std::optional<std::vector<Chunk>> yaml_;
  std::size_t next_yaml_ = 0;
};

class ChunkDecoder {
 public:
  ChunkDecoder(Symbol file, const ReadOptions& options, PodPools& pools)
      : parser_(file, ManifestYaml()),
        list_parser_(file, ManifestYaml()),
        specs_(pools.specs),
        templates_(pools.templates),
        context_{{}, options.default_namespace, options.keep, specs_, templates_} {}

  Decoded decode(const Chunk& chunk) {
    context_.list_api_version = context_.list_kind = {};
    if (chunk.list) read_list_type(chunk);
    decoded_.objects.reserve(chunk.pieces.size());
    for (const Piece& piece : chunk.pieces) {
      try {
        const Field root = parser_.parse(piece);
        context_.origin = parser_.origin();
        const std::size_t earlier = decoded_.objects.size();
        decode_object_or_list(root, context_);
        if (decoded_.objects.size() > earlier && !parser_.repeated_key().empty())
          decoded_.slips.push_back(parser_.repeated_key() + ", and only the last counts");
      } catch (const InputError& error) {
        decoded_.content = std::max(decoded_.content, Content::kUnparsedText);
        decoded_.problems.emplace_back(error.what());
      }
    }
    return std::exchange(decoded_, {});
  }

 private:
  void read_list_type(const Chunk& chunk) {
    const bool is_json = chunk.pieces.front().form == Piece::Form::kJson;
    try {
      const Field list = list_parser_.parse({*chunk.list, is_json ? Piece::Form::kJson : Piece::Form::kYaml});
      context_.list_api_version = list["apiVersion"].text();
      context_.list_kind = list["kind"].text();
    } catch (const std::runtime_error&) {
      // The list is a piece of its own too, and its fault is reported there, once.
    }
  }

  void decode_object_or_list(const Field& root, const DecodeContext& context) {
    if (!root) return;
    if (decoded_.content != Content::kObjects) decoded_.content = std::max(decoded_.content, content_of(root));
    if (is_array_of_objects(root))
      return root.for_each([&](const Field& item) { decode_object_or_list(item, context); });
    try {
      const Field items = root["items"];
      if (items.is_list()) {
        DecodeContext within = context;
        within.list_api_version = root["apiVersion"].text();
        within.list_kind = root["kind"].text();
        items.for_each([&](const Field& item) { decode_object_or_list(item, within); });
      } else if (!context.list_kind.empty() && context.list_api_version.empty() && !root["apiVersion"]) {
        // Or it would pass for a kind of the core group that has no bearing on placement.
        root["apiVersion"].fail("is required, here or in the list");
      } else if (std::optional<Object> object = decode_object(root, context)) {
        note_slips(decoded_.objects.emplace_back(std::move(*object)), root, context);
      }
    } catch (const FieldError& error) {
      decoded_.problems.push_back(locate(error, root, context));
    }
  }

  void note_slips(const Object& object, const Field& root, const DecodeContext& context) {
    if (decoded_.slips.size() >= Inventory::kMostSlips) return;
    for (const FieldError& slip : find_slips(object, root)) {
      if (decoded_.slips.size() < Inventory::kMostSlips) decoded_.slips.push_back(locate(slip, root, context));
    }
  }

  std::string locate(const FieldError& error, const Field& root, const DecodeContext& context) const {
    const std::string object = describe_object(root, context);
    return fmt::format("{}: {}{}{}", parser_.origin_of(error).to_string(), object, object.empty() ? "" : ": ",
                       error.what());
  }

  PieceParser parser_;
  PieceParser list_parser_;
  Pool<PodSpec>::Door specs_;
  Pool<PodTemplate>::Door templates_;
  DecodeContext context_;
  Decoded decoded_;
};

/// Holds back the exception of a serial stage, which then does no more work. Any thread may ask whether there is one.
class FirstFailure {
 public:
  template <typename Work>
  void attempt(const Work& work) {
    try {
      if (!has_happened_) work();
    } catch (...) {
      error_ = std::current_exception();
      has_happened_ = true;
    }
  }

  bool has_happened() const { return has_happened_; }

  void rethrow() const {
    if (has_happened_) std::rethrow_exception(error_);
  }

 private:
  std::exception_ptr error_;
  std::atomic<bool> has_happened_ = false;
};

/// Splits on one thread and decodes on all. `gather` gets the results in order. Throws InputError.
void decode_file(const std::string& path, const ReadOptions& options, PodPools& pools,
                 const std::function<void(Decoded)>& gather) {
  using tbb::filter_mode;
  ChunkStream stream(path, options.block_bytes);
  const Symbol file(stream.name());

  // An exception would cancel the pipeline, which then leaks the results that wait for their turn.
  FirstFailure splitting, gathering;
  const auto split = [&](tbb::flow_control& control) {
    std::optional<Chunk> chunk;
    if (!gathering.has_happened()) splitting.attempt([&] { chunk = stream.next(); });
    if (!chunk) {
      control.stop();
      return Chunk{};
    }
    if (options.on_progress) options.on_progress(stream.progress());
    return std::move(*chunk);
  };
  tbb::enumerable_thread_specific<ChunkDecoder> decoders(file, std::cref(options), std::ref(pools));
  const auto decode = [&](const Chunk& chunk) { return decoders.local().decode(chunk); };
  const auto collect = [&](Decoded decoded) { gathering.attempt([&] { gather(std::move(decoded)); }); };
  tbb::parallel_pipeline(std::size_t{4} * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, Chunk>(filter_mode::serial_in_order, split) &
                             tbb::make_filter<Chunk, Decoded>(filter_mode::parallel, decode) &
                             tbb::make_filter<Decoded, void>(filter_mode::serial_in_order, collect));
  gathering.rethrow();  // Its cause lies earlier in the file.
  splitting.rethrow();
}

}  // namespace

bool read_file(const std::string& path, const ReadOptions& options, PodPools& pools, Inventory& inventory,
               Problems& problems) {
  Content content = Content::kNothing;
  const auto is_reported = [&] { return !options.skips_other_content || content == Content::kObjects; };
  std::vector<std::string> held_problems;
  const auto report_held = [&] {
    for (const std::string& problem : std::exchange(held_problems, {})) problems.add(problem);
  };
  try {
    decode_file(path, options, pools, [&](Decoded decoded) {
      content = std::max(content, decoded.content);
      inventory.add(std::move(decoded.objects));
      inventory.note_slips(decoded.slips);
      // Other data may have a problem on each of a million lines, and the first chunk's are enough to refuse a file.
      if (held_problems.empty()) held_problems = std::move(decoded.problems);
      if (is_reported()) report_held();
    });
  } catch (const InputError&) {
    if (is_reported() || text_resembles_object(path)) throw;
    return false;
  }
  if (!is_reported() && (content != Content::kUnparsedText || !text_resembles_object(path))) return false;
  report_held();
  // As a failed kubectl or helm leaves it.
  if (content == Content::kNothing) inventory.note_slips(std::array{ByteSource::name_of(path) + ": is empty"});
  return true;
}

}  // namespace berth
