//go:build native

#include <c10/util/intrusive_ptr.h>

#include <torch/version.h>

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "pack.h"

static_assert(TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR == 1, "the structures below are those of libtorch 2.1");

namespace {

// The fields of FBGEMM's packed float16 matrix, which libtorch 2.1 holds and has no header for.
// The inputs are cut into blocks, and the outputs into panels.
struct Matrix {
  int inputs, outputs;
  int block, last_block, panel;
  int blocks, panels;
  uint64_t size;
  int registers;
  uint16_t *elements;

  bool is_one_element() const {
    return inputs == 1 && outputs == 1 && last_block == 1 && blocks == 1 && panels == 1 && block > 0 && panel > 0 &&
           size == uint64_t(block) * panel;
  }
};

// The start of libtorch's PackedLinearWeightFp16. A packed tensor's data is a pointer to one.
struct Holder : c10::intrusive_ptr_target {
  Matrix *matrix;
};

// The kernels want their panels aligned, and read a little ahead.
constexpr size_t alignment = 64, spare = 1024;

// Writes, for each of depth inputs, its weights for the outputs of one panel.
void fill_panel(uint16_t *to, int panel, const uint16_t *from, int outputs, int64_t stride, int depth) {
  if (outputs < panel) {
    std::fill_n(to, panel * depth, 0);
  }
  for (int output = 0; output < outputs; output++) {
    for (int input = 0; input < depth; input++) {
      to[input * panel + output] = from[output * stride + input];
    }
  }
}

// Huge pages are quicker to get, and a pass reads through all of them.
void ask_for_huge_pages([[maybe_unused]] void *memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  const uintptr_t page = 4096, into_page = reinterpret_cast<uintptr_t>(memory) % page;
  madvise(static_cast<char *>(memory) - into_page, into_page + bytes, MADV_HUGEPAGE);
#endif
}

} // namespace

flangeway_status flangeway_repack(void *packed, const uint16_t *halves, int outputs, int inputs) {
  Matrix &m = *(*static_cast<Holder **>(packed))->matrix;
  if (!m.is_one_element()) {
    return flangeway_unknown_layout;
  }
  const int blocks = (inputs + m.block - 1) / m.block, panels = (outputs + m.panel - 1) / m.panel;
  const uint64_t size = uint64_t(inputs) * panels * m.panel;
  void *memory;
  if (posix_memalign(&memory, alignment, sizeof *halves * (size + spare)) != 0) {
    return flangeway_no_memory;
  }
  ask_for_huge_pages(memory, sizeof *halves * size);
  auto *to = static_cast<uint16_t *>(memory);
  std::free(m.elements);
  m = {inputs, outputs, m.block, inputs - (blocks - 1) * m.block, m.panel, blocks, panels, size, m.registers, to};

  for (int input = 0; input < inputs; input += m.block) {
    const int depth = std::min(inputs - input, m.block);
    for (int output = 0; output < outputs; output += m.panel, to += m.panel * depth) {
      fill_panel(to, m.panel, halves + int64_t(output) * inputs + input, std::min(outputs - output, m.panel), inputs, depth);
    }
  }
  std::fill_n(to, spare, 0);
  return flangeway_done;
}
