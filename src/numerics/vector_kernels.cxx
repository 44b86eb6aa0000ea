#include "numerics/vector_kernels.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/vector_kernels.cxx"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vesseltubes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Calls step(d, i) with whole vectors, then with single lanes, so that nothing past `count` is touched.
template <class Step>
HWY_INLINE void forEachVector(std::int64_t first, std::int64_t count, const Step& step) {
  const hn::ScalableTag<float> d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  std::int64_t i = first;
  for (; i + lanes <= count; i += lanes) {
    step(d, i);
  }
  for (; i < count; ++i) {
    step(hn::CappedTag<float, 1>(), i);
  }
}

void applyTapsKernel(const float* in, const std::vector<Tap>& taps, std::int64_t count, float* out) {
  const hn::ScalableTag<float> d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  std::int64_t i = 0;
  // Four sums at a time hide the latency of the additions.
  for (; i + 4 * lanes <= count; i += 4 * lanes) {
    auto a = hn::Zero(d), b = a, c = a, e = a;
    for (const Tap& tap : taps) {
      const auto weight = hn::Set(d, tap.weight);
      const float* at = in + i + tap.offset;
      a = hn::MulAdd(weight, hn::LoadU(d, at), a);
      b = hn::MulAdd(weight, hn::LoadU(d, at + lanes), b);
      c = hn::MulAdd(weight, hn::LoadU(d, at + 2 * lanes), c);
      e = hn::MulAdd(weight, hn::LoadU(d, at + 3 * lanes), e);
    }
    hn::StoreU(a, d, out + i);
    hn::StoreU(b, d, out + i + lanes);
    hn::StoreU(c, d, out + i + 2 * lanes);
    hn::StoreU(e, d, out + i + 3 * lanes);
  }
  forEachVector(i, count, [&](auto tag, std::int64_t at) HWY_ATTR {
    auto sum = hn::Zero(tag);
    for (const Tap& tap : taps) {
      sum = hn::MulAdd(hn::Set(tag, tap.weight), hn::LoadU(tag, in + at + tap.offset), sum);
    }
    hn::StoreU(sum, tag, out + at);
  });
}

void keepBestKernel(const float* values, float label, std::int64_t count, float* sum, float* best,
                    float* bestLabel) {
  forEachVector(0, count, [=](auto d, std::int64_t i) HWY_ATTR {
    const auto value = hn::LoadU(d, values + i);
    const auto previous = hn::LoadU(d, best + i);
    hn::StoreU(hn::Add(value, hn::LoadU(d, sum + i)), d, sum + i);
    hn::StoreU(hn::Max(value, previous), d, best + i);
    hn::StoreU(hn::IfThenElse(hn::Gt(value, previous), hn::Set(d, label), hn::LoadU(d, bestLabel + i)), d,
               bestLabel + i);
  });
}

// Halving the range of values needs only comparisons and counts, which suit vectors better than sorting does.
template <class D>
HWY_INLINE void quantileOfLanes(D d, const float* in, const std::vector<std::ptrdiff_t>& offsets,
                                float quantile, float* out) {
  constexpr int kHalvings = 9;
  const hn::RebindToSigned<D> di;
  auto low = hn::Set(d, std::numeric_limits<float>::infinity());
  auto high = hn::Neg(low);
  auto known = hn::Zero(di);
  for (const std::ptrdiff_t offset : offsets) {
    const auto value = hn::LoadU(d, in + offset);
    low = hn::IfThenElse(hn::Lt(value, low), value, low);
    high = hn::IfThenElse(hn::Gt(value, high), value, high);
    known = hn::Sub(known, hn::BitCast(di, hn::VecFromMask(d, hn::Eq(value, value))));
  }
  const auto rank = hn::Mul(hn::ConvertTo(d, known), hn::Set(d, quantile));
  const auto half = hn::Set(d, 0.5F);
  for (int halving = 0; halving < kHalvings; ++halving) {
    const auto middle = hn::Mul(hn::Add(low, high), half);
    auto below = hn::Zero(di);
    for (const std::ptrdiff_t offset : offsets) {
      below = hn::Sub(below, hn::BitCast(di, hn::VecFromMask(d, hn::Le(hn::LoadU(d, in + offset), middle))));
    }
    const auto tooLow = hn::Lt(hn::ConvertTo(d, below), rank);
    low = hn::IfThenElse(tooLow, middle, low);
    high = hn::IfThenElse(tooLow, high, middle);
  }
  hn::StoreU(hn::Mul(hn::Add(low, high), half), d, out);
}

void windowQuantileKernel(const float* in, const std::vector<std::ptrdiff_t>& offsets, float quantile,
                          int count, float* out) {
  const hn::ScalableTag<float> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  if (count < lanes) {
    for (int i = 0; i < count; ++i) {
      quantileOfLanes(hn::CappedTag<float, 1>(), in + i, offsets, quantile, out + i);
    }
    return;
  }
  for (int next = 0; next < count; next += lanes) {
    const int i = std::min(next, count - lanes);
    quantileOfLanes(d, in + i, offsets, quantile, out + i);
  }
}

template <bool kVolume>
HWY_INLINE void sampleLinesIn(FloatView image, const SampleLine* lines, int lineCount, float* out) {
  const hn::CappedTag<float, kSamplesPerLine> d;
  const hn::RebindToSigned<decltype(d)> di;
  using Floats = hn::Vec<decltype(d)>;
  const Vec3 perUnit{1 / image.spacing.x, 1 / image.spacing.y, 1 / image.spacing.z};
  const Index3 stride{1, image.size.x, kVolume ? image.size.x * image.size.y : 0};
  const Index3 next{image.size.x > 1 ? 1 : 0, image.size.y > 1 ? stride.y : 0, stride.z};
  const auto mix = [](Floats a, Floats b, Floats t) HWY_ATTR { return hn::MulAdd(hn::Sub(b, a), t, a); };

  for (int line = 0; line < lineCount; ++line) {
    for (int lane = 0; lane < kSamplesPerLine; lane += static_cast<int>(hn::Lanes(d))) {
      const Floats counter = hn::Iota(d, static_cast<float>(lane));
      auto index = hn::Zero(di);
      const auto fractionAlong = [&](int axis) HWY_ATTR {
        const Floats at = hn::Clamp(hn::MulAdd(counter, hn::Set(d, lines[line].step[axis] * perUnit[axis]),
                                               hn::Set(d, lines[line].first[axis] * perUnit[axis])),
                                    hn::Zero(d), hn::Set(d, static_cast<float>(image.size[axis] - 1)));
        const auto cell = hn::Min(hn::ConvertTo(di, at), hn::Set(di, std::max(0, image.size[axis] - 2)));
        index = hn::Add(index, hn::Mul(cell, hn::Set(di, stride[axis])));
        return hn::Sub(at, hn::ConvertTo(d, cell));
      };
      const Floats tx = fractionAlong(0), ty = fractionAlong(1),
                   tz = kVolume ? fractionAlong(2) : hn::Zero(d);
      const auto inRow = [&](const float* row) HWY_ATTR {
        return mix(hn::GatherIndex(d, row, index), hn::GatherIndex(d, row + next.x, index), tx);
      };
      const auto inSlice = [&](const float* slice)
                               HWY_ATTR { return mix(inRow(slice), inRow(slice + next.y), ty); };
      const Floats value = inSlice(image.data);
      hn::StoreU(kVolume ? mix(value, inSlice(image.data + next.z), tz) : value, d,
                 out + line * kSamplesPerLine + lane);
    }
  }
}

void sampleLinesKernel(FloatView image, const SampleLine* lines, int lineCount, float* out) {
  if (isVolume(image.size)) {
    sampleLinesIn<true>(image, lines, lineCount, out);
  } else {
    sampleLinesIn<false>(image, lines, lineCount, out);
  }
}

}  // namespace vesseltubes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vesseltubes {

HWY_EXPORT(applyTapsKernel);
HWY_EXPORT(keepBestKernel);
HWY_EXPORT(windowQuantileKernel);
HWY_EXPORT(sampleLinesKernel);

void applyTaps(const float* in, const std::vector<Tap>& taps, std::int64_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(applyTapsKernel)(in, taps, count, out);
}

void keepBest(const float* values, float label, std::int64_t count, float* sum, float* best,
              float* bestLabel) {
  HWY_DYNAMIC_DISPATCH(keepBestKernel)(values, label, count, sum, best, bestLabel);
}

void windowQuantile(const float* in, const std::vector<std::ptrdiff_t>& offsets, float quantile, int count,
                    float* out) {
  HWY_DYNAMIC_DISPATCH(windowQuantileKernel)(in, offsets, quantile, count, out);
}

void sampleLines(FloatView image, const SampleLine* lines, int lineCount, float* out) {
  HWY_DYNAMIC_DISPATCH(sampleLinesKernel)(image, lines, lineCount, out);
}

}  // namespace vesseltubes
#endif
