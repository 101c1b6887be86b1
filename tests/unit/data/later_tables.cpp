// A spec applied to a later table: what is read as in training, what is a broken feed, and what is honest drift.
#include <random>

#include "data/apply/reader.hpp"
#include "reading.hpp"

namespace skewbench::data {
namespace {

struct Payment {
  double amount;  // log-normal, and higher for fraud
  double height;  // narrow, and higher for fraud
  double noise;
  bool abroad;
  bool fraud;
};
using Spell = std::function<std::string(const Payment&)>;

std::string plainly(const Payment& p) {
  return fmt::format("{:.2f},{:.1f},{:.3f},{}", p.amount, p.height, p.noise, p.abroad ? "True" : "False");
}

// `change` alters each payment before it is spelt.
std::string payments(int rows, unsigned seed, const std::function<void(Payment&)>& change = {},
                     const Spell& spell = plainly) {
  std::mt19937 engine(seed);
  const auto uniform = [&] { return static_cast<double>(engine()) / 4294967296.0; };
  const auto bell = [&] { return 2 * (uniform() + uniform() + uniform() - 1.5); };
  std::string text = "amount,height,noise,abroad,class\n";
  for (int row = 0; row < rows; ++row) {
    const bool fraud = row % 5 == 0;
    Payment p{std::exp(6 + bell() + fraud), 170 + 8 * (bell() + fraud), 1 + row / 5 % 7 / 7.0,
              uniform() < 0.2 + 0.4 * fraud, fraud};
    if (change) change(p);
    text += fmt::format("{},{}\n", spell(p), p.fraud ? "yes" : "no");
  }
  return text;
}

Loaded load_text(const std::string& training, const Flags& flags = {}, const std::string& holdout = "") {
  const testing::Scratch scratch;
  Options options;
  options.for_model = true;
  for (const auto& [key, value] : flags) set_option(options, key, value);
  if (!holdout.empty()) options.holdout = scratch.write("later.csv", holdout).string();
  return read_table(scratch.write("t.csv", training), options);
}

const TableSpec& payment_spec() {
  static const TableSpec spec = load_text(payments(400, 1)).origin.spec;
  return spec;
}

std::vector<double> applied(const std::string& later, const TableSpec& spec = payment_spec()) {
  const testing::Scratch scratch;
  SpecReader reader(scratch.write("later.csv", later), spec, {});
  std::vector<double> values;
  while (reader.next())
    for (const double value : reader.values()) values.push_back(std::isnan(value) ? HUGE_VAL : value);
  return values;
}

doctest::String stop(const std::string& later) {
  try {
    applied(later);
  } catch (const core::Refusal& refusal) {
    return refusal.what();
  }
  return "";
}

Texts doubted(const core::Dataset& dataset, const std::string& code) {
  for (const core::Finding& finding : dataset.findings)
    if (finding.code == code && finding.level == core::Level::doubt) return finding.columns;
  return {};
}

TEST_CASE("a column that matters and is blank, zero, rescaled or respelt stops a later table") {
  CHECK(stop(payments(60, 2, [](Payment& p) { p.amount = NAN; })) == Has("\"amount\" is blank in 60 of 60"));
  CHECK(stop(payments(60, 2, [](Payment& p) { p.amount = 0; })) == Has("\"amount\" is 0 or blank"));
  CHECK(stop(payments(60, 2, [](Payment& p) { p.amount /= 100; })) == Has("\"amount\" is far smaller"));
  CHECK(stop(payments(60, 2, [](Payment& p) { p.amount *= 100; })) == Has("\"amount\" is far larger"));
  CHECK(stop(payments(60, 2, [](Payment& p) { p.height /= 2.54; })) == Has("\"height\" is well outside"));
  CHECK(stop(payments(60, 2, [](Payment& p) { p.amount = -p.amount; })) == Has("\"amount\" is well outside"));
  CHECK(stop(payments(6, 2, [](Payment& p) { p.amount *= 1000; })) == Has("\"amount\" is well outside"));
  const auto one_respelt = [](const Payment& p) {
    return fmt::format("{},{},1,{}", p.amount, p.height, p.abroad ? "Ja" : "False");
  };
  CHECK(stop(payments(100, 2, {}, one_respelt)) == Has("in place of a common one"));
  CHECK(stop(payments(60, 2, [](Payment& p) { p.noise *= 100; })) == Has("--allow shift"));
  const auto respelt = [](const Payment& p) {
    return fmt::format("{},{},1,{}", p.amount, p.height, p.abroad ? "away" : "home");
  };
  CHECK(stop(payments(60, 2, {}, respelt)) == Has("\"abroad\" has categories that training lacks"));
}

TEST_CASE("drift, one class alone, a few odd rows and a useless blank column are read") {
  for (unsigned seed = 2; seed < 12; ++seed) {
    for (const int rows : {12, 100}) {
      CHECK(stop(payments(rows, seed, [](Payment& p) { p.amount *= 2; })) == "");
      CHECK(stop(payments(rows, seed, [](Payment& p) { p.amount = p.abroad ? NAN : p.amount; })) == "");
    }
  }
  CHECK(stop(payments(60, 2, [](Payment& p) { p.amount *= p.fraud ? 1 : std::exp(1); })) == "");  // all like fraud
  CHECK(stop(payments(3, 2, [](Payment& p) { p.amount = NAN; })) == "");
  CHECK(stop(payments(60, 2, [](Payment& p) { p.noise = NAN; })) == "");
}

TEST_CASE("columns that tell the label only together matter, and one beside them that tells nothing does not") {
  std::string text = "main,a,b,idle,class\n";
  for (int row = 0; row < 320; ++row) {
    const bool positive = row % 5 == 0;
    const int a = row / 5 % 2;
    text += fmt::format("{}.5,{},{},{},{:d}\n", row / 5 % 4 + 2 * positive, a, positive ? 1 - a : a, row / 40 % 2,
                        positive);
  }
  std::vector<bool> matters;
  const Loaded loaded = load_text(text);
  matters.reserve(loaded.origin.spec.features.size());
  for (const FeatureSpec& feature : loaded.origin.spec.features)
    matters.push_back(feature.usual && feature.usual->matters);
  CHECK(matters == std::vector{true, true, true, false});
}

TEST_CASE("a batch of the lowest counts is no rescaling, and a flag may be spelt in words but not as 1 and 2") {
  std::string text = "day,flag,class\n";
  for (int row = 0; row < 310; ++row)
    text += fmt::format("{},{},{:d}\n", row % 31 + 1, row % 2, row % 31 > 20 && row % 2 == 1);
  const TableSpec spec = load_text(text).origin.spec;
  const auto batch = [](const char* rows) { return "day,flag\n" + core::join(Texts(20, rows), ""); };
  CHECK(applied(batch("1,True\n2,False\n"), spec) == applied(batch("1,1\n2,0\n"), spec));
  CHECK_THROWS_WITH(applied(batch("1,2\n2,1\n"), spec), Has("\"flag\" is well outside"));
}

TEST_CASE("1.204 beside whole numbers is refused where nothing shows the mark, and is a fraction among its like") {
  CHECK(refusal("a\tclass\n980\tn\n1.204\tp\n75\tn\n") == Has("--decimal"));
  CHECK(read("a\tclass\n9.800\tn\n1.204\tp\n0\tn\n").values[1] == 1.204);
}

TEST_CASE("truth values, a currency, thousands and a new code are read as training would have read them") {
  const auto dressed = [](const Payment& p) {
    std::string amount = fmt::format("{:.2f}", p.amount);
    if (amount.size() > 6) amount.insert(amount.size() - 6, ",");
    return fmt::format("\"${}\",{:.1f},{:.3f},{:d}", amount, p.height, p.noise, p.abroad);
  };
  CHECK(applied(payments(60, 2, {}, dressed)) == applied(payments(60, 2)));
  const std::string names = "amount,height,noise,abroad\n";
  CHECK(applied(names + "\"1,204.5\",-999,1,no\n") == applied(names + "1204.5,,1,False\n"));
  CHECK(applied(names + "5,(999),1,no\n")[1] == HUGE_VAL);
  CHECK(applied(names + "999,170,1,no\n")[0] == 999);
  CHECK(stop(names + "$5.00,170,1,no\n\u20ac5.00,170,1,no\n") == Has("is not in \"$\""));
  CHECK(stop(names + "15%,170,1,no\n") == Has("\"15%\""));
  CHECK(applied(names + "-,-,-,-\n5,170,1,no\n6,171,1,no\n").size() == 8);
}

TEST_CASE("LIBSVM indices from 0 are those from 1 of training, and the reverse is a doubt") {
  const auto sparse = [](int first) {
    std::string text;
    for (int row = 0; row < 30; ++row)
      text += fmt::format("{:d} {}:{} {}:{}\n", row % 4 == 0, first, row % 7 + 1, first + 1, row % 5 + 11);
    return text;
  };
  const TableSpec from_one = load_text(sparse(1)).origin.spec;
  CHECK(applied(sparse(0), from_one) == applied(sparse(1), from_one));
  CHECK_THROWS_WITH(applied(sparse(1), load_text(sparse(0)).origin.spec), Has("one too high"));
  CHECK_THROWS_WITH(applied(sparse(2), from_one), Has("one too high"));
}

TEST_CASE("a holdout, in a file or a column, decides neither the positive class nor the levels, and may be a doubt") {
  const std::string training = payments(100, 1);
  const auto both = [&](const std::string& later) {
    std::string whole = "part,amount,height,noise,abroad,class\n";
    for (const auto& [part, text] : {std::pair{"b,", later}, {"a,", training}})
      for (const std::string& line : core::split(text, '\n'))
        if (!line.empty() && !line.starts_with("amount")) whole += part + line + '\n';
    return std::array{load_text(training, {}, later), load_text(whole, {{"holdout", "part=b"}})};
  };
  for (const Loaded& loaded : both(payments(200, 2, [](Payment& p) { p.fraud = !p.fraud; }) + "5,170,1,Maybe,no\n")) {
    CHECK(loaded.dataset.classes[1] == "yes");
    CHECK(loaded.origin.spec.features[3].levels.size() == 2);
    CHECK(doubted(loaded.dataset, "shift").empty());
  }
  for (const Loaded& loaded : both(payments(50, 2, [](Payment& p) { p.amount *= 1000; })))
    CHECK(doubted(loaded.dataset, "shift") == Texts{"amount"});
}

TEST_CASE("--negative makes all others positive, or with --positive leaves them out, in training and later") {
  const std::string table = "a,class\n1,ok\n2,dos\n4,ok\n8,worm\n3,open\n5,ok\n6,ok\n7,ok\n";
  const std::string later = "a,class\n1,OK\n2,dos\n3,new\n";
  const Loaded alone = load_text(table, {{"negative", "ok"}}, later);
  CHECK(alone.dataset.labels == core::Labels{0, 1, 0, 1, 1, 0, 0, 0, 0, 1, 1});
  CHECK(alone.dataset.classes[1] == "not ok");
  const Loaded both = load_text(table, {{"negative", "ok"}, {"positive", "dos"}, {"positive", "worm"}}, later);
  CHECK(both.dataset.labels == core::Labels{0, 1, 0, 1, 0, 0, 0, 0, 1});
  CHECK(both.dataset.row_numbers == core::Rows{1, 2, 3, 4, 6, 7, 8, 9, 10});
  CHECK(refusal(table) == Has("--negative ok to make"));
  CHECK(refusal(table, {{"negative", "ok"}, {"positive", "OK"}}) == Has("both name"));
}

TEST_CASE("--missing for one column spares the others, and one for all spares a label of 0 and 1") {
  const std::string table = "a,b,flag,out\n0,0,1,0\n2,5,0,1\n4,0,0,0\n3,7,1,0\n";
  const Loaded one = load_text(table, {{"missing", "b=0"}});
  CHECK(applied("a,b,flag\n0,0,0\n", one.origin.spec) == std::vector<double>{0, HUGE_VAL, 0});
  const Loaded all = load_text(table, {{"missing", "0"}});
  CHECK(all.dataset.labels == core::Labels{0, 1, 0, 0});
  CHECK(std::isnan(all.dataset.row(0)[0]));
  CHECK(applied(table, all.origin.spec)[5] == all.dataset.row(1)[2]);
  CHECK(refusal(table, {{"missing", "c=0"}}) == Has("no column \"c\""));
}

TEST_CASE("the class is a doubt where sizes cannot tell and names do not agree") {
  const auto with = [](const char* rare, int rares, const char* common, int commons) {
    std::string text = "a,class\n";
    for (int row = 0; row < rares + commons; ++row)
      text += fmt::format("{}.5,{}\n", row * 7 % 11, row < rares ? rare : common);
    const core::Dataset dataset = read(text);
    return doubted(dataset, "label").empty() ? dataset.classes[1] : "doubt";
  };
  CHECK(with("no", 9, "yes", 11) == "doubt");
  CHECK(with("cat", 10, "dog", 10) == "doubt");
  CHECK(with("legit", 10, "fraud", 10) == "fraud");
  CHECK(with("cat", 9, "dog", 11) == "cat");
  CHECK(with("0", 3, "1", 17) == "0");
}

TEST_CASE("another column is a doubt only where its name speaks for it as much") {
  const auto rivals = [](const char* names) {
    std::string text = fmt::format("{}\n", names);
    for (int row = 0; row < 40; ++row)
      text += fmt::format("{:d},{}.5,{:d}\n", row % 5 == 0, row * 7 % 41, row % 4 == 0);
    return doubted(read(text), "label");
  };
  CHECK(rivals("is_fraud,x,weekend") == Texts{"weekend", "is_fraud"});
  CHECK(rivals("class,x,churn") == Texts{"class", "churn"});
  for (const char* names : {"sex,x,churn", "default,x,y", "target,x,weekend", "smoker,x,stroke"})
    CHECK(rivals(names).empty());
}

}  // namespace
}  // namespace skewbench::data
