// What a verb has to say, before it is written as text, JSON or HTML.
#pragma once

#include <cstdio>

#include "host/base/json.h"
#include "host/base/text.h"
#include "host/model/decision.h"
#include "host/plan/node_loads.h"

namespace berth {

using TextRow = std::vector<std::string>;

struct Section {
  std::string text;
  TextRow heading;
  std::size_t row_count = 0;
  /// Rows are made on demand, as most are never shown.
  std::function<TextRow(std::size_t)> row;
  bool is_never_cut = false;  ///< A part of it would mislead.

  template <class Item, class ToRow>
  static Section listing(std::string text, TextRow heading, std::vector<Item> items, ToRow to_row) {
    const std::size_t count = items.size();
    return {std::move(text), std::move(heading), count,
            [items = std::move(items), to_row](std::size_t index) { return to_row(items[index]); }};
  }
};

/// Pods placed against some cost. Only HTML shows it.
struct Plot {
  struct Point {
    double cost;
    std::int64_t fewest_placed;
    std::int64_t most_placed;
    bool fits;
    std::string label;
  };

  std::string cost_name;
  std::vector<Point> points;
};

/// Values over some steps, as lines or as bars. Only HTML shows it.
struct Chart {
  struct Line {
    std::string name;
    std::vector<double> values;
  };

  std::string title;
  std::vector<std::string> steps;
  std::vector<Line> lines;
  bool has_bars = false;
};

/// What people read.
struct Page {
  std::string headline;
  std::vector<Section> sections;
  Plot plot;
  std::vector<Chart> charts;  ///< They take the place of the nodes and the pods.

  /// Leaves out a table with no rows.
  void add(Section section) {
    if (section.heading.empty() || section.row_count > 0) sections.push_back(std::move(section));
  }
};

/// A JSON list that may have millions of items, which are appended as text.
struct LongList {
  std::string_view key;
  std::size_t size = 0;
  std::function<void(std::string&, std::size_t)> append;
};

struct Answer {
  using ScoresOf = std::function<std::optional<ScoreTable>(const Decision&)>;

  bool is_good;
  const plan::PlayResult& played;
  /// Told whether to list every pod.
  std::function<Page(bool)> page;
  /// An object with the verb's own JSON members.
  std::function<Json()> json;
  /// If set, it is called once for each placement, in order. Tables are too large to keep.
  ScoresOf scores_of;
  std::optional<LongList> long_list;
};

/// How an answer came about.
struct Provenance {
  std::string_view verb;
  std::string_view backend;
  std::vector<std::string> profiles;
  std::vector<std::pair<std::string_view, double>> seconds;
  std::vector<std::string> warnings;
  std::string rules;
};

struct TextStyle {
  bool is_wide;
  bool has_colour;
};

/// The two sides of the heat map.
struct Panels {
  std::array<std::string, 2> titles{"Before", "After"};
  std::array<std::vector<plan::NodeLoad>, 2> loads;
};

void write_text(const Answer& answer, const Provenance& provenance, TextStyle style, std::FILE* out);
void write_json(const Answer& answer, const Provenance& provenance, std::FILE* out);
void write_html(const Answer& answer, const Provenance& provenance, const Cluster& cluster, const Panels& panels,
                std::FILE* out);

/// The members `reason` and `message`, each after a comma.
void append_failure(std::string& json, const Failure& failure);

/// A JSON list of what `to_json` gives for each item.
template <class Items, class ToJson>
Json json_list(const Items& items, const ToJson& to_json) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(std::invoke(to_json, item));
  return list;
}

}  // namespace berth
