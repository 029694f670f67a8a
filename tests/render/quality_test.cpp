// The adaptive controller on simulated machines.
#include "billow/quality.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

using namespace billow;

namespace {

struct Machine {
  double rate;      // Hz
  double capacity;  // particles that just fill a frame
  bool measured;
  double slowdown = 1;
  std::mt19937 random{7};

  struct Record {
    int changes = 0;
    double missed_share = 0;
    int usual = 0;           // the count held longest
    double usual_share = 0;  // of the time
  };

  Record run(QualityController& controller, double seconds) {
    Record record;
    std::map<int, double> time_at;
    std::uniform_real_distribution<double> noise(0.95, 1.05);
    for (double time = 0; time < seconds;) {
      const int count = controller.count();
      const double load = (0.1 + 0.9 * count / capacity) * slowdown * noise(random);
      const double frame = std::ceil(load) / rate;
      const double jitter = 1 + (noise(random) - 1) / 2;
      record.changes += controller.observe(frame * jitter, measured ? load / rate : 0) != count;
      if (load > 1) record.missed_share += frame / seconds;
      time_at[count] += frame / seconds;
      time += frame;
    }
    for (const auto& [count, share] : time_at) {
      if (share < record.usual_share) continue;
      record.usual = count;
      record.usual_share = share;
    }
    return record;
  }
};

template <class Check>
void on_every_machine(Check check) {
  for (const double rate : {30, 60, 144, 240}) {
    for (const double capacity : {9e3, 6e4, 3.3e5, 1e6, 2e7}) {
      for (const int mode : {0, 1, 2, 3}) {
        INFO("rate ", rate, ", capacity ", capacity, ", mode ", mode);
        Machine machine{rate, capacity, (mode & 1) != 0};
        QualityController controller(10'000, 100'000'000);
        if ((mode & 2) != 0) controller.set_display_rate(rate);
        // A display's rate can be learned only from frames that keep up with it.
        if ((mode & 2) == 0 && capacity < 1e4) continue;
        machine.run(controller, 20);
        check(machine, controller);
      }
    }
  }
}

}  // namespace

TEST_CASE("the count settles near what the machine can do, and does not oscillate") {
  on_every_machine([](Machine& machine, QualityController& controller) {
    const auto record = machine.run(controller, 600);
    CHECK(record.usual > 0.4 * machine.capacity);
    CHECK(record.usual < machine.capacity);
    CHECK(record.usual_share > 0.9);
    CHECK(record.missed_share < 0.01);
    CHECK(record.changes <= (machine.measured ? 0 : 12));
  });
}

TEST_CASE("one long frame changes nothing") {
  on_every_machine([](Machine& machine, QualityController& controller) {
    machine.run(controller, 60);
    const int before = controller.count();
    controller.observe(30, machine.measured ? 30 : 0);
    CHECK(machine.run(controller, 2).changes == 0);
    CHECK(controller.count() == before);
  });
}

TEST_CASE("the count gives way in a stall and recovers after it") {
  on_every_machine([](Machine& machine, QualityController& controller) {
    const int before = controller.count();
    machine.slowdown = 4;
    machine.run(controller, 5);
    CHECK(controller.count() < before / 2 + least_automatic_count);
    machine.slowdown = 1;
    machine.run(controller, 20);
    CHECK(machine.run(controller, 20).usual > 0.4 * machine.capacity);
  });
}

TEST_CASE("the count stays between 2,500 and the cap, and the tier follows it") {
  QualityController controller(10, 1'000'000);
  controller.set_display_rate(60);
  CHECK(controller.count() == 2'500);
  CHECK(tier_name(controller.tier()) == "low");
  Machine{60, 1e9, false}.run(controller, 20);
  CHECK(controller.count() == 1'000'000);
  CHECK(tier_name(controller.tier()) == "high");
  Machine{60, 1e5, true}.run(controller, 20);
  CHECK(tier_name(controller.tier()) == "medium");
  controller.set_cap(20'000);
  CHECK(controller.count() == 20'000);
  Machine{60, 100, false}.run(controller, 60);
  CHECK(controller.count() == 2'500);
}
