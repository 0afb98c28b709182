#include "conformance/expected_failures.hpp"

#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace halyard::test {
namespace {

std::string name_without_device(const testing::TestInfo& test) {
  const std::string name = test.name();
  return test.test_suite_name() + ('.' + name.substr(0, name.find('/')));
}

std::set<std::string> names_of_all_tests() {
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  std::set<std::string> names;
  for (int index = 0; index < all.total_test_suite_count(); ++index) {
    const testing::TestSuite& suite = *all.GetTestSuite(index);
    for (int test = 0; test < suite.total_test_count(); ++test) {
      names.insert(name_without_device(*suite.GetTestInfo(test)));
    }
  }
  return names;
}

/// The lines between blank ones, without comments or space at their ends.
std::vector<std::vector<std::string>> paragraphs_of(const std::string& text) {
  std::vector<std::vector<std::string>> paragraphs(1);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    line.erase(0, line.find_first_not_of(" \t"));
    if (line.empty()) {
      paragraphs.emplace_back();
    } else if (!line.starts_with('#')) {
      paragraphs.back().push_back(line);
    }
  }
  std::erase_if(paragraphs, [](const auto& paragraph) { return paragraph.empty(); });
  return paragraphs;
}

}  // namespace

std::vector<ExpectedFailure> parse_expected_failures(const std::string& table) {
  const std::set<std::string> tests = names_of_all_tests();
  std::vector<ExpectedFailure> entries;
  for (const std::vector<std::string>& lines : paragraphs_of(table)) {
    const std::string entry = "the expected failure for \"" + lines[0] + '"';
    if (lines.size() < 3) throw std::invalid_argument(entry + " needs a test and a reason");
    if (!tests.contains(lines[1])) {
      throw std::invalid_argument(entry + " names " + lines[1] + ", and there is no such test");
    }
    entries.push_back({lines[0], lines[1], lines[2]});
    for (const std::string& more : std::span(lines).subspan(3)) {
      entries.back().reason.append(" ").append(more);
    }
  }
  return entries;
}

std::unique_ptr<FailureTrap> FailureTrap::set_if_expected(std::span<const ExpectedFailure> table,
                                                          const std::string& driver) {
  const std::string test =
      name_without_device(*testing::UnitTest::GetInstance()->current_test_info());
  for (const ExpectedFailure& entry : table) {
    if (entry.test == test && driver.starts_with(entry.driver)) {
      return std::make_unique<FailureTrap>(entry);
    }
  }
  return nullptr;
}

FailureTrap::FailureTrap(ExpectedFailure expected)
    : expected_(std::move(expected)),
      reporter_(std::make_unique<testing::ScopedFakeTestPartResultReporter>(
          testing::ScopedFakeTestPartResultReporter::INTERCEPT_ALL_THREADS, &caught_)) {}

FailureTrap::~FailureTrap() {
  reporter_.reset();
  give_verdict();
}

void FailureTrap::give_verdict() const {
  for (int index = 0; index < caught_.size(); ++index) {
    const testing::TestPartResult& result = caught_.GetTestPartResult(index);
    if (result.failed()) GTEST_SKIP() << "expected failure: " << expected_.reason;
    if (result.skipped()) GTEST_SKIP() << result.message();
  }
  ADD_FAILURE() << "it passes, but is listed as an expected failure for \"" << expected_.driver
                << "\": " << expected_.reason;
}

}  // namespace halyard::test
