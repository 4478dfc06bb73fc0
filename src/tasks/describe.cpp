#include "tasks/describe.hpp"

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/file.hpp"
#include "formats/granny/container.hpp"
#include "formats/granny/tree_text.hpp"
#include "kinds/codes.hpp"
#include "kinds/table/describe_number.hpp"
#include "tasks/numbers.hpp"
#include "tasks/outputs.hpp"
#include "tasks/table_cache.hpp"

namespace granary::tasks {
namespace {

class Describer {
 public:
  Describer(Opener& opener, const DescribeRequest& request, kinds::Description& out, Diagnostics& warnings)
      : opener_(opener), request_(request), out_(out), warnings_(warnings) {}

  Result<> run() {
    // No client is opened for a file on the disk, unless its kind asks.
    if (client::is_file_on_disk(request_.input)) {
      GRANARY_TRY(Bytes bytes, read_file(request_.input));
      return describe_file(package_name(to_text(request_.input)), std::move(bytes));
    }
    GRANARY_TRY(const client::Input* input, locate());
    if (const std::optional<kinds::Number> number = number_of(*input)) {
      if (wants_granny()) return only_for_granny();
      GRANARY_TRY(const auto tables, opener_.tables().around(*input, warnings_));
      return kinds::describe_number(out_, *input->files, *tables, *number, warnings_);
    }
    if (!input->is_folder) {
      GRANARY_TRY(Bytes bytes, input->files->read(input->package));
      return describe_file(input->package, std::move(bytes));
    }
    GRANARY_TRY(const Identified folder, opener_.identify(*input));
    if (folder.kind == nullptr) return fail(kinds::kUnknownInput, "it is a folder, but not a map's folder");
    if (wants_granny()) return only_for_granny();
    return describe_as(folder.kind, {});
  }

 private:
  bool wants_granny() const { return request_.tree || !request_.dump_folder.empty(); }
  static Failure only_for_granny() { return fail(kUsage, "--tree and --dump-sections are for Granny files"); }

  Result<const client::Input*> locate() {
    if (!input_) {
      GRANARY_TRY(input_, opener_.locate(request_.input, warnings_));
    }
    return &*input_;
  }

  Result<> describe_file(std::string_view package, Bytes bytes) {
    const kinds::Kind* kind = opener_.kinds().claiming(package);
    if (wants_granny()) {
      // What can be told by its bytes may be a Granny file, and the reader says if it is not.
      if (kind != nullptr && kind->sniffs == nullptr) return only_for_granny();
      GRANARY_CHECK(describe_container(bytes));
      if (request_.tree && request_.on_tree_line) return {};
    }
    if (cooked::is_cooked(bytes) || kinds::is_cooked_name(package)) return describe_cooked(std::move(bytes));
    return describe_as(kind != nullptr ? kind : opener_.kinds().sniffing(bytes), bytes);
  }

  Result<> describe_as(const kinds::Kind* kind, ByteView bytes) {
    if (kind == nullptr || kind->describe == nullptr) return kinds::unknown_input();
    const auto locate_file = [&]() -> Result<kinds::LibraryFile> {
      GRANARY_TRY(const client::Input* input, locate());
      return opener_.file_of(*input);
    };
    const auto open = [&]() -> Result<kinds::Opened> {
      GRANARY_TRY(const client::Input* input, locate());
      return opener_.open(*input, request_.outfit, {.decode_textures = false}, warnings_);
    };
    return kind->describe(out_, {.bytes = bytes, .locate = locate_file, .open = open, .warnings = warnings_});
  }

  Result<> describe_cooked(Bytes bytes) {
    GRANARY_TRY(const cooked::File file, cooked::open_file(std::move(bytes)));
    const std::string_view name = cooked::to_string(file.view.kind);
    out_.json.field("kind", name);
    out_.json.field("cooked_version", file.view.version);
    out_.lines.push_back(fmt::format("Cooked {}, version {}; {} bytes", name, file.view.version, file.bytes->size()));
    const kinds::Kind* kind = opener_.kinds().cooked_as(file.view.kind);
    if (kind != nullptr && kind->describe_cooked != nullptr) kind->describe_cooked(out_, file);
    return {};
  }

  Result<> describe_container(ByteView file) {
    if (!request_.dump_folder.empty()) GRANARY_CHECK(dump_sections(file));
    if (!request_.tree) return {};
    if (request_.on_tree_line) return granny::print_tree(file, request_.on_tree_line);
    Result<> status;
    const auto add_line = [&](std::string_view line) { out_.json.value(line); };
    out_.json.key("tree").array([&] { status = granny::print_tree(file, add_line); });
    return status;
  }

  Result<> dump_sections(ByteView file) const {
    GRANARY_TRY(const granny::Container container, granny::read_container(file));
    Outputs outputs;
    outputs.protect(request_.input);
    for (size_t i = 0; i < container.sections.size(); ++i) {
      GRANARY_CHECK(outputs.write(request_.dump_folder / fmt::format("{}.bin", i), container.sections[i].bytes));
    }
    return {};
  }

  Opener& opener_;
  const DescribeRequest& request_;
  kinds::Description& out_;
  Diagnostics& warnings_;
  std::optional<client::Input> input_;
};

}  // namespace

Result<kinds::Description> describe(Opener& opener, const DescribeRequest& request, Diagnostics& warnings) {
  kinds::Description description;
  Diagnostics found;
  Result<> status;
  description.json.object([&] { status = Describer(opener, request, description, found).run(); });
  const std::string file = to_text(request.input);
  append(warnings, std::move(found), file);
  GRANARY_CHECK(in_file(file, opener.explained(std::move(status), warnings)));
  return description;
}

}  // namespace granary::tasks
