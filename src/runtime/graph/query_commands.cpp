// Occlusion queries and timestamps. Each writes its result to a range, as a transfer does.

#include <algorithm>
#include <tuple>

#include "halyard/capability.hpp"
#include "runtime/graph/command_builder.hpp"
#include "runtime/graph/commands.hpp"

namespace halyard::detail {
namespace {

constexpr std::uint32_t kQueryResultSize = sizeof(std::uint64_t);

Result<HalyardRange> add_query_result(CommandBuilder& builder, const Range& result) {
  const auto at = builder.locate(result, Access::write);
  HALYARD_TRY(at);
  if (result.size() != kQueryResultSize) {
    return fail(ErrorCode::invalid_argument,
                {"its result takes ", kQueryResultSize, " bytes, and is given ", result.size(),
                 " of ", at->name});
  }
  HALYARD_TRY(CommandBuilder::align(*at, kQueryResultSize, "the size of a query's result"));
  builder.use_and_list(*at, HALYARD_USAGE_TRANSFER, Access::write);
  return at->range;
}

Failure result_overlaps(const GraphState& graph, std::uint64_t resource, std::string_view other) {
  return fail(ErrorCode::overlap,
              {"an occlusion query in ", graph.pass.name(), " writes bytes of ",
               graph.memory_names()[resource], " that ", other, " in the pass also uses"});
}

}  // namespace

Result<> add_timestamp(GraphState& graph, const Range& result) {
  CommandBuilder builder(graph, HALYARD_COMMAND_TIMESTAMP);
  HALYARD_TRY(add_query_result(builder, result));
  HALYARD_TRY(builder.require(capability::timestamp_queries));
  HALYARD_TRY(builder.finish());
  // Only now, as it is ordered against every command but reaches no other memory.
  builder.command.touches_everything = true;
  graph.work.graphics.timestamps.push_back(builder.command.number);
  return {};
}

Result<> add_begin_occlusion_query(GraphState& graph, const Range& result, bool precise) {
  OpenPass& pass = graph.pass;
  if (std::exchange(pass.in_query, true)) {
    return fail(ErrorCode::invalid_argument, {"the occlusion query before it has not ended"});
  }
  if (pass.targets.views != 0) {
    return fail(ErrorCode::unsupported, {pass.name(), " has views, and so cannot have a query"});
  }
  CommandBuilder builder(graph, HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY);
  const auto range = add_query_result(builder, result);
  HALYARD_TRY(range);
  HALYARD_TRY(builder.require(capability::occlusion_queries));
  if (precise) HALYARD_TRY(builder.require(capability::precise_occlusion_queries));
  builder.command.detail = precise ? 1 : 0;
  pass.query_results.push_back({range->resource, range->offset, range->offset + range->size});
  ++graph.work.graphics.passes.back().occlusion_queries;
  return builder.finish();
}

Result<> add_end_occlusion_query(GraphState& graph) {
  if (!std::exchange(graph.pass.in_query, false)) {
    return fail(ErrorCode::invalid_argument, {"no occlusion query has begun"});
  }
  return CommandBuilder(graph, HALYARD_COMMAND_END_OCCLUSION_QUERY).finish();
}

Result<> check_occlusion_queries(GraphState& graph, std::span<const plan::Use> uses) {
  OpenPass& pass = graph.pass;
  if (pass.in_query) {
    return fail(ErrorCode::invalid_argument,
                {"an occlusion query began in ", pass.name(), ", and has not ended"});
  }
  std::vector<plan::Extent>& results = pass.query_results;
  if (results.empty()) return {};
  std::ranges::sort(results, {}, [](const auto& it) { return std::tie(it.buffer, it.begin); });
  if (const auto twice = std::ranges::adjacent_find(results); twice != results.end()) {
    return result_overlaps(graph, twice->buffer, "another query");
  }
  for (const plan::Use& use : uses) {
    if (use.usage == HALYARD_USAGE_TRANSFER) continue;
    const plan::Extent used{use.resource, use.begin, use.end};
    const auto next = std::ranges::upper_bound(
        results, std::pair(used.buffer, used.begin), {},
        [](const plan::Extent& it) { return std::pair(it.buffer, it.end); });
    if (next != results.end() && next->overlaps(used))
      return result_overlaps(graph, use.resource, "a draw");
  }
  return {};
}

}  // namespace halyard::detail
