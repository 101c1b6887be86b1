// The column of --weights, in training and in later tables.
#include "reading.hpp"

namespace skewbench::data {
namespace {

using Weights = std::vector<double>;

const Flags weighted{{"weights", "w"}};

std::string with_weight(const std::string& third) {
  return "x,w,class\n1,2,no\n2,0.5,yes\n3," + third + ",no\n4,1,no\n";
}

TEST_CASE("weights are no feature, and a row of weight 0 is left out before the classes are counted") {
  const core::Dataset dataset = read("x,w,class\n1,2,no\n2,0,maybe\n3,0.5,yes\n4,,\n5,3,no\n", weighted);
  CHECK(dataset.columns.size() == 1);
  CHECK(dataset.values == Weights{1, 3, 5});
  CHECK(dataset.weights == Weights{2, 0.5, 3});
  CHECK(dataset.row_numbers == core::Rows{1, 3, 5});
  CHECK(notices(dataset) == Has("1 row of weight 0, the first on line 3"));
  CHECK(read("x,w,class\n1,1,no\n2,1.0,yes\n3,1,no\n", weighted).weights.empty());
  CHECK(read("x,w,class\n1,\"$1,200.50\",no\n2,$0,no\n3,$3,yes\n4,$4,no\n", weighted).weights == Weights{1200.5, 3, 4});
}

TEST_CASE("what is no weight is refused at its line") {
  CHECK(refusal(with_weight("-1"), weighted) == Has("t.csv:4: column \"w\": the weight \"-1\" is negative"));
  for (const char* blank : {"", "NaN", "NA"})
    CHECK(refusal(with_weight(blank), weighted) == Has("t.csv:4: column \"w\": the weight is missing"));
  for (const char* word : {"inf", "1e999", "heavy"}) CHECK(refusal(with_weight(word), weighted) == Has("t.csv:4:"));
  CHECK(refusal("x,w,class\n1,0,no\n2,0,yes\n", weighted) == Has("every weight is 0"));
  CHECK(refusal(with_weight("1"), {{"weights", "w"}, {"target", "w"}}) == Has("already named"));
}

TEST_CASE("weights decide which class is rare where rows cannot, and never against the rows alone") {
  CHECK(read("x,w,class\n1,90,b\n1,2,a\n2,70,b\n2,5,a\n", weighted).classes[1] == "a");
  CHECK(read("x,w,class\n1,90,a\n1,2,b\n2,70,a\n2,5,b\n", weighted).classes[1] == "b");
  CHECK(notices(read("x,w,class\n1,90,a\n2,2,b\n3,5,b\n", weighted)) == Has("Either class could be the positive one"));
  CHECK(read("x,w,class\n1,90,fraud\n2,2,b\n3,5,b\n", weighted).classes[1] == "fraud");
}

TEST_CASE("a holdout's file is weighted as the training rows are, and shares are scaled to a mean of 1") {
  const testing::Scratch scratch;
  const auto flags = [&](const std::string& later) {
    return Flags{{"weights", "2"}, {"holdout", scratch.write("later.csv", later).string()}};
  };
  CHECK(read(with_weight("3"), flags("class,x,W\nyes,1,7\nno,2,0\nno,3,8\n")).weights == Weights{2, 0.5, 3, 1, 7, 8});
  CHECK(read("x,w,class\n1,0.125,no\n2,0.0625,yes\n3,0.1875,no\n", flags("x,w,class\n1,0.5,yes\n")).weights ==
        Weights{1, 0.5, 1.5, 4});
  CHECK(refusal(with_weight("3"), flags("x,class\n1,yes\n")) == Has("the holdout lacks \"w\""));
  CHECK(refusal(with_weight("3"), flags("x,w,class\n1,-2,yes\n")) == Has("later.csv:2: column \"w\""));
}

}  // namespace
}  // namespace skewbench::data
