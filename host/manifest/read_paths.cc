#include "host/manifest/read_paths.h"

#include <fmt/format.h>

#include <filesystem>

namespace berth {
namespace {

bool has_manifest_extension(std::filesystem::path file) {
  if (file.extension() == ".gz") file.replace_extension();
  return file.extension() == ".yaml" || file.extension() == ".yml" || file.extension() == ".json" ||
         file.extension() == ".jsonl";
}

std::vector<std::string> files_in(const std::string& folder, bool recursive) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  try {
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
      if (!recursive) entry.disable_recursion_pending();
      if (!entry->is_directory() && has_manifest_extension(entry->path())) files.push_back(entry->path());
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", folder, error.code().message()));
  }
  std::ranges::sort(files);
  return files;
}

std::string describe_skipped(std::span<const std::string> files) {
  const auto named = files.first(std::min<std::size_t>(files.size(), 5));
  return fmt::format("skipped, as there is no Kubernetes object in {}{}", fmt::join(named, ", "),
                     files.size() > named.size() ? fmt::format(" and {} more", files.size() - named.size()) : "");
}

}  // namespace

void read_paths(std::span<const std::string> paths, bool recursive, const ReadOptions& options, PodPools& pools,
                Inventory& inventory, Problems& problems) {
  std::vector<std::string> skipped;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string& path = paths[index];
    std::error_code reported_on_opening;
    const bool is_folder = std::filesystem::is_directory(path, reported_on_opening);
    const std::vector<std::string> files = is_folder ? files_in(path, recursive) : std::vector{path};

    double files_done = 0;
    ReadOptions file_options = options;
    file_options.skips_other_content = is_folder;
    if (options.on_progress) {
      file_options.on_progress = [&](double part) {
        options.on_progress((index + (files_done + part) / files.size()) / paths.size());
      };
    }
    const std::size_t skipped_before = skipped.size();
    for (const std::string& file : files) {
      if (!read_file(file, file_options, pools, inventory, problems)) skipped.push_back(file);
      ++files_done;
    }
    if (skipped.size() - skipped_before == files.size()) {
      throw InputError(fmt::format("{}: has no .yaml, .yml, .json or .jsonl file{}{}", path,
                                   files.empty() ? "" : " with a Kubernetes object",
                                   recursive ? "" : "; -R looks in subfolders"));
    }
  }
  if (!skipped.empty()) inventory.skipped_files.push_back(describe_skipped(skipped));
}

}  // namespace berth
