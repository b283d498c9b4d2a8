//go:build native

#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <c10/util/Exception.h>

#include <mutex>

#include "thread.h"

namespace {

// Packing weights warns that it is deprecated, which a user can do nothing about.
struct Silence : c10::WarningHandler {
  void process(const c10::Warning &) override {}
};

} // namespace

struct flangeway_thread {
  Silence silence;
  c10::WarningUtils::WarningHandlerGuard warnings{&silence};
  c10::InferenceMode inference;
};

flangeway_thread *flangeway_enter_thread(void) {
  static std::once_flag once;
  std::call_once(once, at::set_num_threads, 1);
  at::get_num_threads(); // a thread takes up the setting when it first asks
  return new flangeway_thread;
}

void flangeway_leave_thread(flangeway_thread *thread) { delete thread; }

int flangeway_has_cuda(void) { return c10::impl::hasDeviceGuardImpl(c10::DeviceType::CUDA); }
